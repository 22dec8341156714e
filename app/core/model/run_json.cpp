// run.json is flat, and has a field for everything that format 1 offered. This file projects a Run onto it and back.

#include "app/core/model/run.h"

namespace kindling {
namespace {

struct FlatSubmission : Submission
{
    qint64 logStart = 0;

    static void fields(auto &self, auto &&field)
    {
        Submission::fields(self, field);
        field("log_start", self.logStart);
    }
};

struct FlatRun
{
    int format = storedFormat;
    Run run; ///< for the fields that are stored as they are

    QString on = "cpu";
    std::optional<QString> jobId;
    QStringList jobIds;
    std::optional<Experiment> experiment;
    std::optional<QString> script;
    bool isBatchScript = false;
    QStringList arguments;
    std::optional<QString> project;
    std::optional<QString> remoteFolder;
    Script start; ///< for the fields that say how it starts
    std::optional<slurm::Resources> resources;
    FlatSubmission submission;
    std::optional<QList<Task>> tasks;

    static void fields(auto &self, auto &&field)
    {
        field("format", self.format);
        field("id", self.run.id);
        field("directory", self.run.directory);
        field("created", self.run.created);
        field("title", self.run.spec.title);
        field("on", self.on);
        field("dry", self.run.spec.dry);
        field("clock", self.run.spec.clock);
        field("job_id", self.jobId);
        field("job_ids", self.jobIds);
        Summary::fields(self.run.summary, field);
        field("tasks", self.tasks);
        field("annotation", self.run.annotation);
        field("local_seconds", self.run.localSeconds);
        field("outputs", self.run.outputs);
        field("metrics", self.run.metrics);
        field("activity", self.run.activity);
        field("diagnosis", self.run.diagnosis);
        field("preflight_report", self.run.preflightReport);
        field("experiment", self.experiment);
        field("script", self.script);
        field("is_batch_script", self.isBatchScript);
        field("arguments", self.arguments);
        field("batch_script", self.run.spec.editedBatchScript);
        field("project", self.project);
        field("remote_folder", self.remoteFolder);
        field("module", self.start.module);
        field("working_folder", self.start.workingFolder);
        field("import_folders", self.start.importFolders);
        field("converted_script", self.start.converted);
        field("sends_data", self.run.spec.sendsData);
        field("checkpoint_folder", self.run.spec.checkpointFolder);
        field("wants_all_outputs", self.run.wantsAllOutputs);
        field("outputs_left", self.run.outputsLeft);
        field("stop_after", self.run.spec.stopAfter);
        field("preflight", self.run.spec.preflight);
        field("resources", self.resources);
        field("sweep", self.run.spec.sweep);
        field("attempts", self.run.attempts);
        field("submission", self.submission);
    }
};

Workload workloadOf(const FlatRun &flat)
{
    if (flat.experiment)
        return *flat.experiment;
    Script script = flat.start;
    script.path = flat.script.value_or("");
    std::tie(script.arguments, script.project, script.remoteFolder) =
        std::tie(flat.arguments, flat.project, flat.remoteFolder);
    return flat.isBatchScript ? Workload(BatchScript{script}) : PythonProgram{script};
}

/// For a file without `attempts`, which knows only its jobs and where the latest one's log begins.
QList<Attempt> attemptsOf(const FlatRun &flat)
{
    QList<Attempt> attempts;
    for (const QString &number : flat.jobIds)
        attempts << Attempt{.job = slurm::JobId{number.toLongLong()}};
    if (!flat.run.spec.isOnCluster() && flat.run.summary.status != Status::Queued)
        attempts.emplace_back();
    if (!attempts.isEmpty())
        attempts.last().log.start = flat.submission.logStart;
    return attempts;
}

} // namespace

void to_json(Json &json, const Run &run)
{
    const RunSpec &spec = run.spec;
    FlatRun flat{.run = run,
                 .on = spec.target.id(),
                 .jobId = run.latestJob().transform(&slurm::JobId::text),
                 .isBatchScript = spec.isBatchScript(),
                 .resources = spec.isOnCluster() || spec.resources != slurm::Resources() ? std::optional(spec.resources)
                                                                                         : std::nullopt,
                 .submission = {run.submission, run.logStart()}};
    if (!run.tasks.isEmpty())
        flat.tasks = run.tasks;
    for (const slurm::JobId &job : run.jobs())
        flat.jobIds << job.text();
    if (const Script *script = spec.script()) {
        flat.script = script->path.isEmpty() ? std::nullopt : std::optional(script->path);
        flat.start = *script;
        flat.arguments = script->arguments;
        flat.project = script->project;
        flat.remoteFolder = script->remoteFolder;
    } else {
        flat.experiment = *spec.experiment();
    }
    json = flat;
}

void from_json(const Json &json, Run &run)
{
    auto flat = json.get<FlatRun>();
    const std::optional<Target> target = Target::fromId(flat.on);
    if (!target)
        throw Json::other_error::create(501, "there is no target \"" + flat.on.toStdString() + '"', &json);
    flat.run.spec.target = *target;
    flat.run.spec.workload = workloadOf(flat);
    flat.run.spec.resources = flat.resources.value_or(slurm::Resources());
    flat.run.tasks = flat.tasks.value_or(QList<Task>());
    flat.run.submission = static_cast<const Submission &>(flat.submission);
    if (!json.contains("attempts"))
        flat.run.attempts = attemptsOf(flat);
    run = std::move(flat.run);
}

} // namespace kindling
