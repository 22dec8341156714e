#include "remote/slurm/job_state.h"

#include "base/result.h"

#include <QDateTime>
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

QString whyItWaits(const QString &reason)
{
    // The first that matches. Slurm has some two hundred reasons, most of them one of these limits.
    static const QList<std::pair<QRegularExpression, const char *>> reasons{
        {QRegularExpression("^Resources"), QT_TRANSLATE_NOOP("Kindling", "until what it asked for is free")},
        {QRegularExpression("^Priority"), QT_TRANSLATE_NOOP("Kindling", "behind other jobs")},
        {QRegularExpression("^DependencyNever"),
         QT_TRANSLATE_NOOP("Kindling", "for good: a job that it depends on has failed")},
        {QRegularExpression("^Dependency"), QT_TRANSLATE_NOOP("Kindling", "until the job before it has ended")},
        {QRegularExpression("^BeginTime"), QT_TRANSLATE_NOOP("Kindling", "until the time that it was told to begin")},
        {QRegularExpression("^JobHeldUser"), QT_TRANSLATE_NOOP("Kindling", "held until you release it with scontrol")},
        {QRegularExpression("[Hh]eld"), QT_TRANSLATE_NOOP("Kindling", "held by Slurm or an administrator")},
        {QRegularExpression("maintenance"),
         QT_TRANSLATE_NOOP("Kindling", "since it would not end before maintenance: less time may help")},
        {QRegularExpression("^ReqNodeNotAvail|^Nodes required|^NodeDown"),
         QT_TRANSLATE_NOOP("Kindling", "because the nodes that it needs are down or reserved")},
        {QRegularExpression("^Reservation.*([Dd]eleted|[Ii]nvalid)$"),
         QT_TRANSLATE_NOOP("Kindling", "held because its reservation has gone: cancel it, and run it again")},
        {QRegularExpression("^Reservation"), QT_TRANSLATE_NOOP("Kindling", "until its reservation begins")},
        {QRegularExpression("^Partition(Down|Inactive)"),
         QT_TRANSLATE_NOOP("Kindling", "because its partition is closed")},
        {QRegularExpression("^Partition|PerJob|^QOSMin|^BadConstraints|^Invalid|NotAllowed"),
         QT_TRANSLATE_NOOP("Kindling", "for good: it asks for what it may not have, so cancel it and ask for less")},
        {QRegularExpression("Minutes|UsageThreshold"),
         QT_TRANSLATE_NOOP("Kindling", "because your account has used up its hours")},
        {QRegularExpression("^(QOS|Assoc)Grp|PerAccount"),
         QT_TRANSLATE_NOOP("Kindling", "until other jobs of your group have ended")},
        {QRegularExpression("^(QOS|Assoc|Max)|^JobArrayTaskLimit"),
         QT_TRANSLATE_NOOP("Kindling", "until one of your own jobs has ended")},
    };
    for (const auto &[pattern, words] : reasons) {
        if (reason.contains(pattern))
            return Tr::tr(words);
    }
    return Tr::tr("for a reason that Slurm calls %1").arg(reason);
}

} // namespace

qint64 JobState::number() const
{
    return id.first(std::ranges::find_if_not(id, [](QChar next) { return next.isDigit(); }) - id.begin()).toLongLong();
}

bool JobState::hasEnded() const
{
    return status() == Status::Succeeded || status() == Status::Failed || status() == Status::Cancelled;
}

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
    QString text = reason.isEmpty() || reason == "None"
                       ? Tr::tr("Job %1 is in the queue.").arg(id)
                       : Tr::tr("Job %1 is in the queue, %2.").arg(id, whyItWaits(reason));
    const QDateTime start = QDateTime::fromSecsSinceEpoch(starts.value_or(0));
    if (QDateTime::currentDateTime().secsTo(start) > 60 && QDateTime::currentDateTime().daysTo(start) < 300) {
        text += ' '
                + Tr::tr("Slurm expects it to start by %1, and it often starts sooner.")
                      .arg(start.toString(start.date() == QDate::currentDate() ? QString("HH:mm")
                                                                               : QString("d MMM, HH:mm")));
    }
    return text;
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
