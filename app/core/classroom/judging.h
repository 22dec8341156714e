#pragma once

#include "app/core/store/run_store.h"
#include "lessons/course/course.h"
#include "lessons/course/progress.h"

/// Decides whether a student's runs do what a step asks. The window and `course check` both use this.
namespace kindling {

Result<course::Evidence> evidenceOf(const Run &record);

/// True if the run has ended, and was not cancelled.
bool canBeJudged(const Run &run);

/// True if the step asks for two runs that differ, and does not say which.
bool comparesAnyTwo(const course::RunExercise &exercise);

/// The combined result of a student's runs of one step.
struct Judgement
{
    bool goalIsMet = false; ///< with every other run that the step asks for
    bool awaitsRun = false; ///< a run has not ended

    /// Of the newest run, if that can be judged. `met` is for the step's required runs, and then its goal.
    std::optional<course::GoalResult> latest;
    std::optional<double> result; ///< the number to be guessed
};

/// The oldest run comes first.
Judgement judgeRuns(const course::RunExercise &exercise, const QList<Run> &runs);

/// Reads the runs that `progress` names. A run that cannot be read does not count; opening its step shows why.
Judgement judgeRuns(const course::RunExercise &exercise, const course::StepProgress &progress, const RunStore &store);

} // namespace kindling
