#pragma once

#include "lessons/course/answer.h"
#include "lessons/course/fenced_divs.h"
#include "protocol/setting.h"
#include "remote/slurm/resources.h"

#include <variant>

namespace kindling::course {

/// What the student guesses before they run: a number, or one of some choices.
struct GuessPrompt
{
    QString question;
    Reading reading;
    QString unit;
    QStringList choices; ///< a guess is then an index into these
    qsizetype rightChoice = 0;
    std::optional<qsizetype> requiredRun; ///< the index of the one that gives the number; otherwise every run does
};

/// The fields shared by the exercises that start a run.
struct RunExercise
{
    QStringList targets; ///< local targets; the first is the default
    bool dry = false;
    QString tab; ///< the one of resultTabs() that is shown first
    Goal goal;
    OtherAnswers answers;
    QList<RequiredRun> requiredRuns; ///< empty if one run is enough
    std::optional<GuessPrompt> prediction;
    bool compares = false;
    slurm::Resources resources;
    QList<qint64> gpuCounts; ///< on offer, if the student chooses
    bool preflight = true;
    QString needs; ///< "gpu" or "network", if it cannot be done without a real one

    bool hasSolution = false;

    /// How the run that meets the goal is made.
    Answer solutionRun() const;
    /// The number of GPUs for the starter or for the solution, if the student chooses it.
    std::optional<qint64> gpusFor(bool isStarter) const;
};

/// An experiment with some settings that the student can change.
struct ExperimentExercise : RunExercise
{
    struct Control
    {
        const Setting *setting = nullptr;
        std::vector<Json> values; ///< the values offered; empty for all that the setting allows
    };

    Json settings;
    QList<Control> controls;
    Json solution;
    QList<std::pair<const Setting *, Json>> fullSize;
};

/// A file to edit and run. The paths point into the course's folder.
struct ScriptExercise : RunExercise
{
    QString file;
    QString solution;
    QStringList companions;
    QStringList checkFiles;     ///< the check, and the modules that it imports
    bool hidesFindings = false; ///< until the first run
    QString runs;               ///< the name of the file to run
    QString arguments;
    std::optional<QString> fullSize;
};

struct Quiz
{
    struct Answer
    {
        QString markdown;
        QString reason;
        bool correct = false;
    };

    QList<Answer> answers;
};

/// A failed job's log, in which to find the line that matters.
struct LogExercise
{
    QString file;
    QStringList lines;
    QRegularExpression rightLine;
    QString cause;
};

/// The part of a terminal task that is on the student's own computer.
struct LaptopTask
{
    QStringList files;
    QString prepare;
    QString inspect;
};

/// Commands to type on a cluster's login node, or on the laptop.
struct TerminalTask
{
    QString prepare;
    QString inspect;
    Goal goal;
    QStringList solution;
    QString note; ///< for a task that differs from what the step's text says
    OtherAnswers answers;
    std::optional<LaptopTask> laptop;
};

/// Runs on the practice cluster. Without one, it runs on the student's own cluster, and `onSite` replaces it if set.
struct TerminalExercise : TerminalTask
{
    std::optional<TerminalTask> onSite;
    std::optional<GuessPrompt> prediction;
};

/// std::monostate for a step without an exercise.
using Exercise = std::variant<std::monostate, Quiz, ExperimentExercise, ScriptExercise, LogExercise, TerminalExercise>;

inline QStringList resultTabs()
{
    return {"memory", "layers", "speed", "timeline", "loss", "code", "log", "metrics", "files", "scaling"};
}

bool isExercise(const Block &block);
Result<Exercise> readExercise(const Block &div, const Source &source);

} // namespace kindling::course
