#include "remote/slurm/job_state.h"

#include "base/result.h"

#include <QHash>
#include <QRegularExpression>

namespace kindling::slurm {
namespace {

struct Meaning
{
    Status status = Status::Unknown;
    const char *cause = nullptr;
    const char *description = nullptr;
};

Meaning meaningOf(const QString &state)
{
    using enum Status;
    static const QHash<QString, Meaning> meanings{
        {"PENDING", {Queued}},
        {"CONFIGURING", {Queued, nullptr, QT_TRANSLATE_NOOP("Kindling", "Job %1 is waiting for its node to start.")}},
        {"REQUEUED", {Queued}},
        {"REQUEUE_HOLD", {Queued}},
        {"REQUEUE_FED", {Queued}},
        {"RESV_DEL_HOLD", {Queued}},
        {"RUNNING", {Running, nullptr, QT_TRANSLATE_NOOP("Kindling", "Job %1 is running.")}},
        {"COMPLETING", {Running, nullptr, QT_TRANSLATE_NOOP("Kindling", "Job %1 is finishing.")}},
        {"RESIZING", {Running}},
        {"SIGNALING", {Running}},
        {"STAGE_OUT", {Running}},
        {"STOPPED", {Running}},
        {"SUSPENDED", {Running}},
        {"COMPLETED", {Succeeded, nullptr, QT_TRANSLATE_NOOP("Kindling", "Job %1 has finished.")}},
        {"CANCELLED", {Cancelled, "cancelled", QT_TRANSLATE_NOOP("Kindling", "Job %1 was cancelled.")}},
        {"FAILED", {Failed, nullptr, QT_TRANSLATE_NOOP("Kindling", "Job %1 failed. Its log says why.")}},
        {"TIMEOUT", {Failed, "time-limit", QT_TRANSLATE_NOOP("Kindling", "Job %1 reached its time limit.")}},
        {"DEADLINE", {Failed, "time-limit", QT_TRANSLATE_NOOP("Kindling", "Job %1 reached its deadline.")}},
        {"OUT_OF_MEMORY",
         {Failed, "host-oom", QT_TRANSLATE_NOOP("Kindling", "Job %1 used more RAM than it asked for.")}},
        {"PREEMPTED", {Failed, "preempted", QT_TRANSLATE_NOOP("Kindling", "Job %1 had to give way to another.")}},
        {"NODE_FAIL", {Failed, "node-fail", QT_TRANSLATE_NOOP("Kindling", "The node of job %1 failed.")}},
        {"BOOT_FAIL", {Failed, "node-fail", QT_TRANSLATE_NOOP("Kindling", "The node of job %1 did not start.")}},
    };
    return meanings.value(state.section(' ', 0, 0)); // "CANCELLED by 1000"
}

} // namespace

Status JobState::status() const
{
    return meaningOf(state).status;
}

std::optional<std::string> JobState::cause() const
{
    const char *cause = meaningOf(state).cause;
    return cause ? std::optional<std::string>(cause) : std::nullopt;
}

QString JobState::describe() const
{
    if (const char *description = meaningOf(state).description)
        return Tr::tr(description).arg(id);
    if (status() != Status::Queued)
        return Tr::tr("Slurm says that job %1 is %2.").arg(id, state);
    if (reason == "Resources")
        return Tr::tr("Job %1 is in the queue, until what it asked for is free.").arg(id);
    if (reason == "Priority")
        return Tr::tr("Job %1 is in the queue, behind other jobs.").arg(id);
    if (reason.isEmpty() || reason == "None")
        return Tr::tr("Job %1 is in the queue.").arg(id);
    return Tr::tr("Job %1 is in the queue (%2).").arg(id, reason);
}

std::optional<JobState> stateInLog(const QString &log)
{
    // The most particular first: each of these is also reported as a cancellation.
    static const QList<std::pair<QRegularExpression, QString>> lines{
        {QRegularExpression(
             R"(error: (Exceeded job memory limit|Detected \d+ oom.kill|Job \d+ exceeded memory limit))"),
         "OUT_OF_MEMORY"},
        {QRegularExpression(R"(\*\*\* JOB \d+ .* DUE TO TIME LIMIT)"), "TIMEOUT"},
        {QRegularExpression(R"(\*\*\* JOB \d+ .* DUE TO PREEMPTION)"), "PREEMPTED"},
        {QRegularExpression(R"(\*\*\* JOB \d+ .* DUE TO NODE FAILURE)"), "NODE_FAIL"},
        {QRegularExpression(R"(\*\*\* JOB \d+ .*CANCELLED AT)"), "CANCELLED"},
    };
    for (const auto &[line, state] : lines) {
        if (log.contains(line))
            return JobState{.state = state};
    }
    return std::nullopt;
}

} // namespace kindling::slurm
