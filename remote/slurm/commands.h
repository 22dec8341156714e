#pragma once

#include "base/result.h"
#include "remote/slurm/job_state.h"

#include <QList>

/// Each of Slurm's operations as a pure pair: build the command, parse its answer.
namespace kindling::slurm {

/// The job carries `token`, by which it can be found if the answer is lost.
QString submitCommand(const QString &folder, const QString &script, const QString &token);
std::optional<QString> parseSubmitted(const QString &output);

/// All of the user's jobs that the controller remembers, which includes those that ended in the last few minutes.
QString queueCommand();
QList<JobState> parseQueue(const QString &output);

QString cancelCommand(const QString &jobId);

} // namespace kindling::slurm
