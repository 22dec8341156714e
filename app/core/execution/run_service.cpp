#include "app/core/execution/run_service.h"

#include "app/core/analysis/launching.h"
#include "app/core/execution/local/local_backend.h"
#include "app/core/execution/slurm/slurm_backend.h"
#include "app/core/execution/sweep.h"
#include "app/core/store/notebook.h"
#include "base/experiment_settings.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/log.h"

#include <QDateTime>

namespace kindling {
namespace {

Result<> keepWhatWasRun(const RunFolder &folder, const RunSpec &spec)
{
    if (const Experiment *experiment = spec.experiment())
        return writeFile(folder.file("experiment.yaml"), toYaml(*experiment).toUtf8());
    if (spec.runsInRemoteFolder())
        return {};
    KINDLING_ASSIGN(const QByteArray source, readFile(spec.script()->source()));
    return writeFile(folder.copyOf(*spec.script()), source);
}

} // namespace

Result<ClaimedRun> RunService::prepare(const RunSpec &spec) const
{
    KINDLING_TRY(checkSpec(spec));
    KINDLING_ASSIGN(ClaimedRun claimed, m_runs.create());
    const RunFolder &folder = claimed.folder;
    KINDLING_TRY(keepWhatWasRun(folder, spec));
    KINDLING_TRY(folder.save({.id = folder.id(),
                              .directory = folder.path(),
                              .created = QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs),
                              .spec = spec,
                              .tasks = tasksOf(spec.sweep)}));
    // Preflight sees the same, and more surely.
    const RankLayout layout = layoutOf(spec);
    if (std::holds_alternative<PythonProgram>(spec.workload) && !spec.runsInRemoteFolder()
        && !(spec.isOnCluster() && spec.preflight) && layout.allGpus() > 1
        && !launcherOfScript(spec.script()->source()))
        KINDLING_TRY(folder.append(NoteEvent{idleGpusWarning(layout).toStdString()}));
    if (const Script *script = spec.script(); script && script->converted) {
        KINDLING_ASSIGN(const QString skipped, notebook::describeSkippedLines(script->source()));
        if (!skipped.isEmpty())
            KINDLING_TRY(folder.append(NoteEvent{skipped.toStdString()}));
    }
    qCInfo(logRun).noquote() << folder.id() << "queued on" << spec.target.id();
    return claimed;
}

Result<ClaimedRun> RunService::prepareResume(const RunFolder &folder, std::optional<qint64> stopAfter, bool sendsData)
{
    KINDLING_TRY(folder.load()); // marks the run as failed if its driver was killed
    auto claim = folder.claimSoon();
    KINDLING_ASSIGN(Run run, folder.load());
    if (!claim || (run.spec.isOnCluster() && run.needsCollecting())) {
        return fail(Error::Kind::Usage, Tr::tr("Run %1 has not ended.").arg(run.id),
                    Tr::tr("`kindling collect %1` waits for it, and `kindling cancel %1` stops it.").arg(run.id));
    }
    if (run.summary.status == Status::Succeeded) // nothing is left to do, and driving it does nothing
        return ClaimedRun{folder, *std::move(claim)};
    if (stopAfter && *stopAfter <= run.summary.steps) {
        return fail(
            Error::Kind::Usage,
            Tr::tr("--stop-after counts from the run's first step, and this run has taken %1.").arg(run.summary.steps));
    }
    KINDLING_TRY(checkDataFor(run));

    run.spec.sendsData |= sendsData;
    run.spec.preflight = sendsData || (run.spec.preflight && !run.wasHeldBack()); // resuming it means "submit anyway"
    if (Script *script = run.spec.script(); script && script->converted && !run.spec.isOnCluster()) {
        KINDLING_ASSIGN(script->converted, notebook::convert(script->path));
        KINDLING_TRY(keepWhatWasRun(folder, run.spec));
    }
    run.summary.status = Status::Queued;
    run.summary.cause.reset();
    run.summary.message.reset();
    run.preflightReport.reset();
    run.diagnosis.reset();
    run.spec.stopAfter = stopAfter;
    run.submission = {.storage = run.submission.storage, .sentOnce = run.submission.sentOnce};
    folder.clearCancelRequest();
    qCInfo(logRun).noquote() << run.id << "queued again";
    KINDLING_TRY(folder.save(run));
    folder.announceChange();
    return ClaimedRun{folder, *std::move(claim)};
}

Result<Run> RunService::drive(ClaimedRun claimed, const std::stop_token &stop)
{
    const ClaimedRun held = std::move(claimed);
    return driveUntil(Until::Collected, held.folder, stop);
}

Result<Run> RunService::detach(ClaimedRun claimed, const std::stop_token &stop)
{
    const ClaimedRun held = std::move(claimed);
    KINDLING_ASSIGN(Run run, held.folder.load());
    if (run.spec.isOnCluster())
        return driveUntil(Until::Started, held.folder, stop);
    // That process drives the run as soon as this one releases the claim.
    KINDLING_TRY(startDetached({installation::program("kindling"), {"collect", run.id}}, QProcess::nullDevice()));
    return run;
}

Result<Run> RunService::collect(const RunFolder &folder, const std::stop_token &stop)
{
    for (;;) {
        KINDLING_ASSIGN(Run run, folder.load());
        if (!run.needsCollecting())
            return run;
        if (const auto claim = folder.claim())
            return driveUntil(Until::Collected, folder, stop);
        if (!sleepFor(std::chrono::milliseconds(50), stop))
            return run;
    }
}

Result<Run> RunService::fetchAllOutputs(const RunFolder &folder, const std::stop_token &stop)
{
    const auto claim = folder.claimSoon();
    KINDLING_ASSIGN(Run run, folder.load());
    if (!claim || !run.outputsLeft || !run.submission.ending)
        return run;
    run.wantsAllOutputs = true;
    Recorder recorder(folder, run);
    return driveClusterRun(recorder, m_clusters, m_runs, Until::Collected, stop);
}

Result<Run> RunService::cancel(const RunFolder &folder, const std::stop_token &stop)
{
    KINDLING_ASSIGN(Run run, folder.load());
    if (!run.needsCollecting())
        return run;
    qCInfo(logRun).noquote() << run.id << "is to be cancelled";
    KINDLING_TRY(folder.requestCancel());
    return collect(folder, stop);
}

Result<Run> RunService::driveUntil(Until until, const RunFolder &folder, const std::stop_token &stop)
{
    KINDLING_ASSIGN(Run run, folder.load());
    if (!run.needsCollecting())
        return run;
    Recorder recorder(folder, run);
    if (run.spec.isOnCluster())
        return driveClusterRun(recorder, m_clusters, m_runs, until, stop);
    return driveLocalRun(recorder, stop);
}

} // namespace kindling
