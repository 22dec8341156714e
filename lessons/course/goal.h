#pragma once

#include "base/yaml_node.h"
#include "lessons/course/evidence.h"

namespace kindling::course {

struct GoalResult
{
    bool passed = false;
    QString message;             ///< if it failed: what was seen, and what was wanted
    QList<bool> met;             ///< for each of Goal::requirements()
    bool isKnownMistake = false; ///< the message is the author's, about this very mistake
    bool counts = false;         ///< it was one of several runs that are asked for, and others remain

    bool isAccepted() const { return passed || counts; }
};

/// Reads a regular expression that an author wrote. ^ and $ match at each line.
Result<QRegularExpression> readPattern(const YamlNode &node);

/// What a run must have done. It does not matter where or how the run got there.
class Goal
{
public:
    enum class Success : std::uint8_t { Required, Optional };

    /// docs/exercises.md describes the format. A condition on the status or the cause replaces `success`.
    static Result<Goal> read(const YamlNode &node, Success success = Success::Required);

    GoalResult judge(const Evidence &evidence) const;

    /// Each condition in words.
    QStringList requirements() const;

    /// True if no run on the laptop can meet the goal.
    bool needsCluster() const;

    /// For a run that has no other to be compared with.
    Goal withoutRatios() const;

private:
    struct Bounds
    {
        std::optional<double> atLeast;
        std::optional<double> atMost;

        Result<> read(const YamlNode &node);

        /// Such as "at least 3". Empty if there are none.
        QString describe(const QString &field) const;

        /// Describes the bounds, such as "at least 3". Empty if `seen` is within them.
        QString describeIfViolated(std::optional<double> seen, const QString &field) const;
    };

    struct Condition
    {
        QString field;
        QStringList allowed;
        Bounds bounds;
        QString meaning; ///< in the author's words
    };

    struct LogCheck
    {
        QRegularExpression matches;
        QString about;
        qint64 times = 1;
        bool absent = false;
        Bounds bounds;
    };

    static Result<Condition> readCondition(const YamlNode &node);
    static Result<LogCheck> readLogCheck(const YamlNode &node);

    /// Says why the condition is not met. Empty if it is met.
    static QString describeFailure(const Condition &condition, const Evidence &evidence);
    static QString describeFailure(const LogCheck &check, const Evidence &evidence);

    QList<Condition> m_conditions;
    QList<LogCheck> m_logChecks;
};

} // namespace kindling::course
