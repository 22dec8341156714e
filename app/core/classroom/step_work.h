#pragma once

#include "app/core/execution/run_specs.h"
#include "lessons/course/course.h"

/// Turns a step's exercise into a run. The window and `course check` both use this.
namespace kindling {

/// Copies a script exercise's files to `folder`, with the site's facts filled in, and returns the path of the file to
/// edit. That file is never overwritten once the student has changed it.
Result<QString> layOutFiles(const course::ScriptExercise &exercise, const QString &folder, const Site &site);

/// The copy of the starter that layOutFiles() keeps beside the file to edit.
QString starterCopyOf(const QString &editedFile);

Result<> copyWithSiteFacts(const QString &source, const QString &copy, const Site &site);

/// Lays the files out in a new folder, with the answer in place of the starter. The request has no target yet.
Result<RunSpec> scriptRequest(const course::ScriptExercise &exercise, const course::Answer &answer,
                              const QString &folder, const Site &site);

/// Adds those of the step's resources that a virtual GPU simulates. `request` must already have its target.
void adaptToLaptop(RunSpec &request, const course::RunExercise &exercise);

/// Adds the step's job resources and, for real GPUs, its full size. `request` must already have its target and GPU.
Result<> adaptToCluster(RunSpec &request, const course::Step &step, const Site &site,
                        const std::optional<Card> &laptopCard);

} // namespace kindling
