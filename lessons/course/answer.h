#pragma once

#include "lessons/course/goal.h"
#include "lessons/course/source.h"

namespace kindling::course {

/// One way to do an exercise: its solution or its starter, with some changes.
struct Answer
{
    struct Edit
    {
        QString before;
        QString after;

        bool operator==(const Edit &) const = default;
    };

    bool fromStarter = false;
    QString file; ///< in place of either
    QList<Edit> edits;
    QStringList settings; ///< SETTING=VALUE
    std::optional<QString> arguments;
    QString target; ///< empty for the exercise's own
    std::optional<bool> dry;
    std::optional<qint64> gpus;
    std::optional<qint64> stopAfter; ///< it is then resumed
    QStringList commands;            ///< for a terminal

    bool operator==(const Answer &) const = default;

    /// Fails if the text lacks something that is to be replaced.
    Result<QString> applyEdits(QString text) const;
};

/// A typical mistake.
struct WrongAnswer
{
    Answer answer;
    Goal symptoms;
    QString message;
};

/// The answers that an exercise declares besides its solution.
struct OtherAnswers
{
    QList<Answer> right;
    QList<WrongAnswer> wrong;

    /// Reads `right` and `wrong`. `keys` are those that an answer to this kind of exercise can have.
    static Result<OtherAnswers> read(const YamlNode &exercise, const QStringList &keys, const Source &source);

    /// As Goal::judge(), with the message of the first mistake whose symptoms a failure has.
    GoalResult judge(const Goal &goal, const Evidence &evidence) const;
};

/// One of the runs of a task that asks for several.
struct RequiredRun
{
    QString request;
    std::optional<Goal> goal; ///< the exercise's own, if empty
    Answer answer;
};

Result<QList<RequiredRun>> readRequiredRuns(const YamlNode &list, const QStringList &keys, const Source &source);

/// The path of a file of the course.
Result<QString> readFileName(const YamlNode &node, const Source &source);

} // namespace kindling::course
