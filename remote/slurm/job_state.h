#pragma once

#include "base/qt_json.h"
#include "protocol/event.h"

namespace kindling::slurm {

/// A job as squeue shows it.
struct JobState
{
    QString id;
    QString state;  ///< such as PENDING
    QString reason; ///< why it waits, such as Resources
    QString token;  ///< the job's comment

    QString name;
    QString nodes;                   ///< such as cn[007,035]
    std::optional<qint64> submitted; ///< seconds since 1970
    std::optional<qint64> starts;    ///< or started

    bool operator==(const JobState &) const = default;

    /// 123 for a task such as 123_4, or a part such as 123+1.
    qint64 number() const;

    /// False for a state that this code has not heard of.
    bool hasEnded() const;

    /// Slurm holds a job that was still waiting when its reservation ended.
    bool hasLostItsReservation() const { return state == "RESV_DEL_HOLD"; }

    /// Unknown for a state that this code has not heard of.
    Status status() const;

    /// The cause id of a state that is one, such as time-limit for TIMEOUT.
    std::optional<std::string> cause() const;

    /// A sentence for a student.
    QString describe() const;

    static void fields(auto &self, auto &&field)
    {
        field("id", self.id);
        field("name", self.name);
        field("state", self.state);
        field("reason", self.reason);
        field("nodes", self.nodes);
        field("submitted", self.submitted);
        field("starts", self.starts);
    }
};

/// How Slurm ended a job, from the lines that it adds to the log. They outlast the controller's memory of the job, and
/// without cgroups they are the only word that it ran out of RAM.
std::optional<JobState> stateInLog(const QString &log);

} // namespace kindling::slurm
