#pragma once

#include "protocol/event.h"

#include <QString>

namespace kindling::slurm {

/// A job as squeue shows it.
struct JobState
{
    QString id;
    QString state;  ///< such as PENDING
    QString reason; ///< why it waits, such as Resources
    QString token;  ///< the job's comment

    bool operator==(const JobState &) const = default;

    /// Unknown for a state that this code has not heard of.
    Status status() const;

    /// The cause id of a state that is one, such as time-limit for TIMEOUT.
    std::optional<std::string> cause() const;

    /// A sentence for a student.
    QString describe() const;
};

/// How Slurm ended a job, from the lines that it adds to the log. They outlast the controller's memory of the job, and
/// without cgroups they are the only word that it ran out of RAM.
std::optional<JobState> stateInLog(const QString &log);

} // namespace kindling::slurm
