#pragma once

#include "base/qt_json.h"
#include "base/yaml_node.h"

namespace kindling::course {

struct Verdict
{
    bool passed = false;
    QString message; ///< if it failed: what was seen, and what was wanted
};

/// What a run must have done. It is judged on run.json alone, so it does not matter where or how the run got there.
class Goal
{
public:
    /// `FIELD: VALUE` or `FIELD: {at_least: N, at_most: N}`. With no conditions, the run must only succeed.
    static Result<Goal> read(const YamlNode &node);

    Verdict judge(const Json &run) const;

    /// True if no run on the laptop can meet it.
    bool needsCluster() const;

private:
    struct Condition
    {
        QString field;
        std::optional<QString> equals;
        std::optional<double> atLeast;
        std::optional<double> atMost;
    };

    static Result<Condition> readCondition(const YamlNode &node);
    static Verdict judge(const Condition &condition, const Json &run);

    QList<Condition> m_conditions;
};

} // namespace kindling::course
