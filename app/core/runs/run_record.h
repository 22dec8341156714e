#pragma once

#include "app/core/runs/preflight_report.h"
#include "protocol/experiment.h"
#include "protocol/run.h"
#include "remote/slurm/resources.h"

namespace kindling {

/// What it takes to find a run's latest job again, from another process or on another day.
struct Submission
{
    QString token;           ///< stored before sbatch is called, and carried by the job
    qint64 logStart = 0;     ///< where this job's part of output.log begins
    qint64 eventsStart = 0;  ///< the same for events.jsonl
    QString state;           ///< as Slurm last said it
    bool accepted = false;   ///< its id is the last of jobIds
    bool outOfSight = false; ///< the cluster could not be asked about it

    static void fields(auto &self, auto &&field)
    {
        field("token", self.token);
        field("log_start", self.logStart);
        field("events_start", self.eventsStart);
        field("state", self.state);
        field("accepted", self.accepted);
        field("out_of_sight", self.outOfSight);
    }
};

/// run.json: what was asked for, and what came of it.
struct RunRecord
{
    int format = storedFormat;
    QString id;
    QString directory;
    QString created; ///< ISO 8601, in UTC
    QString title;
    QString on;
    bool dry = false;
    std::optional<QString> jobId;
    QStringList jobIds;
    Run run;
    std::optional<QString> activity; ///< a sentence on what an active run is doing

    std::optional<Diagnosis> diagnosis; ///< of a run that failed
    std::optional<PreflightReport> preflightReport;

    std::optional<Experiment> experiment;
    std::optional<QString> script; ///< the student's file, where it lies
    QStringList arguments;
    std::optional<qint64> stopAfter;
    bool preflight = true; ///< check first that it can work
    std::optional<slurm::Resources> resources;
    Submission submission;

    bool isOnCluster() const { return on.startsWith("cluster:"); }

    /// The student's file in which it failed, on this computer; empty if that is not known.
    QString failingFile() const;

    /// Never submitted, because preflight showed that it would fail.
    bool wasHeldBack() const
    {
        return run.status == Status::Failed && !submission.accepted && preflightReport
               && preflightReport->verdict == Verdict::Fail;
    }

    /// Active, or out of sight since the connection to its cluster broke.
    bool needsCollecting() const { return run.isActive() || (run.status == Status::Unknown && submission.outOfSight); }

    static void fields(auto &self, auto &&field)
    {
        field("format", self.format);
        field("id", self.id);
        field("directory", self.directory);
        field("created", self.created);
        field("title", self.title);
        field("on", self.on);
        field("dry", self.dry);
        field("job_id", self.jobId);
        field("job_ids", self.jobIds);
        Run::fields(self.run, field);
        field("activity", self.activity);
        field("diagnosis", self.diagnosis);
        field("preflight_report", self.preflightReport);
        field("experiment", self.experiment);
        field("script", self.script);
        field("arguments", self.arguments);
        field("stop_after", self.stopAfter);
        field("preflight", self.preflight);
        field("resources", self.resources);
        field("submission", self.submission);
    }
};

} // namespace kindling
