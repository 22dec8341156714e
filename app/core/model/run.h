#pragma once

#include "app/core/model/attempt.h"
#include "app/core/model/preflight_report.h"
#include "app/core/model/run_spec.h"
#include "app/core/model/submission.h"
#include "protocol/summary.h"

namespace kindling {

/// How a run ended. It is stored as the run's last event.
using Outcome = FinishedEvent;

inline Outcome cancelledOutcome()
{
    return {.status = Status::Cancelled, .cause = causes::cancelled};
}

inline Outcome failedOutcome(const QString &message, std::optional<Cause> cause = {})
{
    return {.status = Status::Failed, .cause = std::move(cause), .message = message.toStdString()};
}

/// Large outputs that are still on the cluster.
struct OutputsLeft
{
    qint64 files = 0;
    qint64 bytes = 0;

    static void fields(auto &self, auto &&field)
    {
        field("files", self.files);
        field("bytes", self.bytes);
    }
};

/// A file that a run wrote.
struct Output
{
    QString path; ///< from the folder in which it ran
    qint64 bytes = 0;
    std::optional<QString> location; ///< if it was too large to copy to the run's outputs folder

    bool operator==(const Output &) const = default;

    static void fields(auto &self, auto &&field)
    {
        field("path", self.path);
        field("bytes", self.bytes);
        field("location", self.location);
    }
};

/// One task of a sweep or of an array. Its log, its events and its own run.json are in the run's folder, under tasks/.
struct Task
{
    int index = 0;
    Json values = Json::object(); ///< by the names of the sweep's axes
    Status status = Status::Queued;
    std::optional<Cause> cause;
    std::optional<double> finalLoss;
    std::optional<double> testAccuracy;
    qint64 steps = 0;

    /// "lr=0.1 batch_size=64", or "task 3" for an array of the user's own.
    QString title() const;
    void take(const Summary &summary);

    static void fields(auto &self, auto &&field)
    {
        field("index", self.index);
        field("values", self.values);
        field("status", self.status);
        field("cause", self.cause);
        field("final_loss", self.finalLoss);
        field("test_accuracy", self.testAccuracy);
        field("steps", self.steps);
    }
};

/// The spec, each attempt to run it, and their results.
struct Run
{
    QString id;
    QString directory;
    QString created; ///< ISO 8601, in UTC

    RunSpec spec;
    QList<Attempt> attempts; ///< the oldest first
    Summary summary;
    QList<Task> tasks; ///< by their indexes. The summary's figures are those of the first

    std::optional<QString> activity;    ///< a sentence on what an active run is doing
    std::optional<Diagnosis> diagnosis; ///< of a run that failed
    std::optional<PreflightReport> preflightReport;

    std::optional<QString> annotation;  ///< the user's own note
    std::optional<double> localSeconds; ///< for how long it has run on this computer

    // These two are known when the run has ended.
    std::optional<QList<Output>> outputs;
    std::optional<std::map<std::string, double>> metrics; ///< the last value of each

    Submission submission;
    bool wantsAllOutputs = false;
    std::optional<OutputsLeft> outputsLeft;

    /// The indexes of the tasks that have not succeeded.
    QList<int> unfinishedTasks() const;

    /// Ends the attempts so far, and adds one.
    void beginAttempt(Attempt attempt);

    /// Closes each log range that is still open.
    void endAttempts(qint64 logEnd);

    /// The latest attempt that is not a task of an array. Null before the first.
    const Attempt *currentAttempt() const;
    Attempt *currentAttempt();

    /// Where the current attempt's part of output.log begins.
    qint64 logStart() const { return currentAttempt() ? currentAttempt()->log.start : 0; }

    /// Every job so far, the oldest first. A job that was requeued is listed once.
    QList<slurm::JobId> jobs() const;
    std::optional<slurm::JobId> latestJob() const { return currentAttempt() ? currentAttempt()->job : std::nullopt; }

    /// True once sbatch has been called, or may have been.
    bool mayHaveJob() const { return submission.accepted || !submission.token.isEmpty(); }

    /// The user's file in which the run failed, on this computer. Empty if that is not known.
    QString failingFile() const;

    /// True if it was never submitted, because preflight showed that it would fail.
    bool wasHeldBack() const
    {
        return summary.status == Status::Failed && !submission.accepted && preflightReport
               && preflightReport->verdict == Verdict::Fail;
    }

    /// True if it was held back for data that the user can choose to send.
    bool awaitsData() const { return wasHeldBack() && preflightReport && !preflightReport->unsentData.isEmpty(); }

    /// True if it is active, or its end is unknown because its cluster could not be reached.
    bool needsCollecting() const
    {
        return summary.isActive() || (summary.status == Status::Unknown && submission.unreachable);
    }
};

/// run.json and `--json`, as docs/formats.md describes them. Reading throws, as the JSON library does.
void to_json(Json &json, const Run &run);
void from_json(const Json &json, Run &run);

} // namespace kindling
