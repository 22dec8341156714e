#include "app/core/work/cluster_run.h"

#include "app/core/cards/cards.h"
#include "app/core/data/catalogue.h"
#include "app/core/preflight/preflight.h"
#include "app/core/render/train_script.h"
#include "app/core/runs/run_feed.h"
#include "app/core/work/local_run.h"
#include "base/files.h"
#include "base/installation.h"
#include "remote/jobs/job_folder.h"
#include "remote/sites/job_script.h"

#include <QFileInfo>
#include <QUuid>

namespace kindling {
namespace {

using namespace std::chrono_literals;

class ClusterRun
{
public:
    ClusterRun(Recorder &recorder, Cluster &cluster, std::stop_token stop)
        : m_recorder(recorder),
          m_record(recorder.record()),
          m_folder(recorder.folder()),
          m_cluster(cluster),
          m_remote(*cluster.connection, "kindling/runs/" + m_folder.id()),
          m_stop(std::move(stop))
    {}

    /// Nothing if the job is to go on without us.
    Result<std::optional<FinishedEvent>> drive(Until until)
    {
        KINDLING_TRY(recoverLostAnswer());
        if (!m_record.submission.accepted) {
            if (m_folder.isCancelRequested())
                return FinishedEvent{.status = Status::Cancelled, .cause = "cancelled"};
            KINDLING_ASSIGN(auto refusal, holdBackIfDoomed());
            if (refusal || (refusal = refuseIfTooLargeForHost()))
                return refusal;
            KINDLING_TRY(submit());
        }
        if (until == Until::Submitted)
            return std::nullopt;
        KINDLING_ASSIGN(const std::optional<slurm::JobState> last, follow());
        KINDLING_TRY(m_recorder.update(Status::Running, Tr::tr("Collecting the outputs of job %1.").arg(jobId())));
        KINDLING_TRY(m_remote.download("outputs", m_folder.outputsFolder(), m_stop));
        return outcome(last);
    }

private:
    QString jobId() const { return m_record.jobId.value_or(""); }
    slurm::Resources resources() const
    {
        return m_record.resources.value_or(slurm::Resources()).withDefaults(m_cluster.site.defaults);
    }

    Result<std::optional<FinishedEvent>> holdBackIfDoomed()
    {
        if (!m_record.preflight || m_record.preflightReport || resources().gpus == 0)
            return std::nullopt;
        KINDLING_TRY(m_recorder.update(Status::Queued, Tr::tr("Checking it with a dry run on this computer.")));
        KINDLING_ASSIGN(const PreflightReport report, preflightFor(m_record, m_cluster.site, m_stop));
        m_record.preflightReport = report;
        for (const QString &warning : report.warnings)
            KINDLING_TRY(m_folder.append(NoteEvent{warning.toStdString()}));
        if (report.verdict != Verdict::Fail)
            return std::nullopt;
        return FinishedEvent{Status::Failed, report.diagnosis.cause.value_or("").toStdString(),
                             report.message.toStdString()};
    }

    /// A virtual GPU's arithmetic is this computer's, even in a job.
    std::optional<FinishedEvent> refuseIfTooLargeForHost() const
    {
        if (!m_cluster.site.virtualGpus)
            return std::nullopt;
        const auto card = findCard(resources().card.value_or(""), {});
        return refuseIfTooLarge(m_record, card && resources().gpus != 0 ? std::optional(*card) : std::nullopt, m_stop);
    }

    /// sbatch may have been called, and Kindling ended before it heard the answer.
    Result<> recoverLostAnswer()
    {
        if (m_record.submission.token.isEmpty() || m_record.submission.accepted)
            return {};
        KINDLING_ASSIGN(auto job, m_cluster.scheduler->find(m_record.submission.token));
        return job ? accept(job->id) : Result<>();
    }

    Result<> submit()
    {
        KINDLING_TRY(m_recorder.update(Status::Queued, Tr::tr("Sending the files to %1.").arg(m_cluster.site.name)));
        KINDLING_ASSIGN(const QStringList files, writeJobFiles());
        KINDLING_TRY(uploadData());
        KINDLING_TRY(m_remote.upload(m_folder.path(), files, m_stop));

        m_record.submission = {.token = "kindling-" + QUuid::createUuid().toString(QUuid::Id128),
                               .logStart = QFileInfo(m_folder.logFile()).size(),
                               .eventsStart = QFileInfo(m_folder.eventsFile()).size()};
        KINDLING_TRY(m_folder.save(m_record));
        KINDLING_ASSIGN(const QString id,
                        m_cluster.scheduler->submit(m_remote.path(), "job.sh", m_record.submission.token));
        return accept(id);
    }

    Result<> accept(const QString &id)
    {
        m_record.jobId = id;
        m_record.jobIds << id;
        m_record.submission.accepted = true;
        m_record.submission.state = "PENDING";
        return m_recorder.update(Status::Queued, slurm::JobState{.id = id, .state = "PENDING"}.describe());
    }

    Result<QStringList> writeJobFiles()
    {
        JobDescription job{
            .name = QFileInfo(m_record.title).completeBaseName(), .resources = resources(), .reporting = true};
        const QString script = m_record.script ? QFileInfo(*m_record.script).fileName() : QString("train.py");
        job.pythonArguments = QStringList{script} + m_record.arguments;
        Json gpuOptions = m_record.dry ? Json{{"dry", true}} : Json();
        if (const auto &experiment = m_record.experiment) {
            KINDLING_ASSIGN(const QString text,
                            renderTrainScript(*experiment, m_record.stopAfter, m_record.jobId.has_value()));
            KINDLING_TRY(writeFile(m_folder.file(script), text.toUtf8()));
            job.name = qt(nameOf(experiment->model));
            if (experiment->needsDataFiles())
                job.environment["DATA_DIR"] = "../../data";
            if (experiment->otherProcessMib > 0)
                gpuOptions["other_process_bytes"] = experiment->otherProcessMib * mebibyte;
        }
        if (!gpuOptions.is_null())
            job.environment["KINDLING_VIRTUAL_GPU_OPTIONS"] = qt(toText(gpuOptions));

        KINDLING_ASSIGN(const QString jobScript, renderJobScript(m_cluster.site, job));
        KINDLING_ASSIGN(const QByteArray probe, readFile(installation::pythonFile("kindling_probe.py")));
        KINDLING_TRY(writeFile(m_folder.file("job.sh"), jobScript.toUtf8()));
        KINDLING_TRY(writeFile(m_folder.file("kindling_probe.py"), probe));
        return QStringList{script, "job.sh", "kindling_probe.py"};
    }

    Result<> uploadData()
    {
        if (!m_record.experiment || !m_record.experiment->needsDataFiles())
            return {};
        KINDLING_ASSIGN(const DataSet set, findDataSet(qt(nameOf(m_record.experiment->data))));
        return JobFolder(*m_cluster.connection, "kindling/data/" + set.id)
            .uploadMissing(set.folder(), set.fileNames(), m_stop);
    }

    /// Until the job has ended. Returns its last state, if Slurm still remembers it.
    Result<std::optional<slurm::JobState>> follow()
    {
        for (bool cancelled = false;;) {
            // The state first: if it says that the job has ended, the files read after it are complete.
            KINDLING_ASSIGN(auto job, m_cluster.scheduler->find(m_record.submission.token));
            KINDLING_TRY(
                m_remote.mirror("slurm-" + jobId() + ".out", m_folder.logFile(), m_record.submission.logStart));
            KINDLING_TRY(m_remote.mirror("events-" + jobId() + ".jsonl", m_folder.eventsFile(),
                                         m_record.submission.eventsStart));
            if (!job)
                return job;
            m_record.submission.state = job->state;
            const Status status = job->status();
            if (status != Status::Queued && status != Status::Running && status != Status::Unknown)
                return job;

            KINDLING_TRY(m_recorder.update(status == Status::Queued ? status : Status::Running, job->describe()));
            if (m_folder.isCancelRequested() && !std::exchange(cancelled, true))
                KINDLING_TRY(m_cluster.scheduler->cancel(jobId()));
            if (!sleepFor(150ms, m_stop))
                return fail(Error::Kind::Interrupted, {});
        }
    }

    /// Slurm knows best why it ended a job, and the job why it failed by itself.
    Result<FinishedEvent> outcome(const std::optional<slurm::JobState> &job)
    {
        const bool reported = QFileInfo(m_folder.eventsFile()).size() > m_record.submission.eventsStart;
        const std::optional<FinishedEvent> own = reported ? m_recorder.reportedEnd() : std::nullopt;
        const QString log = readLogTail(m_folder.logFile(), std::min<qint64>(8192, QFileInfo(m_folder.logFile()).size()
                                                                                       - m_record.submission.logStart));
        if (const auto state = slurm::stateInLog(log).or_else([&] { return job; }); state && state->cause())
            return FinishedEvent{state->status(), state->cause(),
                                 slurm::JobState{jobId(), state->state}.describe().toStdString()};
        if (own && own->status == Status::Failed)
            return *own;

        KINDLING_ASSIGN(const std::optional<int> exitCode, m_remote.exitCode(jobId()));
        if (exitCode == 0 || (!exitCode && job && job->status() == Status::Succeeded)) {
            const bool unfinished =
                m_record.stopAfter && m_record.experiment && *m_record.stopAfter < m_record.experiment->totalSteps();
            return FinishedEvent{.status = unfinished ? Status::Stopped : Status::Succeeded};
        }
        if (!exitCode && !job)
            return FinishedEvent{.message = Tr::tr("Slurm has forgotten job %1, and it left no record of how it ended.")
                                                .arg(jobId())
                                                .toStdString()};
        return FinishedEvent{
            .status = Status::Failed,
            .message =
                Tr::tr("Job %1 failed. %2").arg(jobId(), log.trimmed().section('\n', -1)).trimmed().toStdString()};
    }

    Recorder &m_recorder;
    RunRecord &m_record;
    const RunFolder &m_folder;
    Cluster &m_cluster;
    JobFolder m_remote;
    std::stop_token m_stop;
};

} // namespace

Result<RunRecord> driveClusterRun(Recorder &recorder, Clusters &clusters, Until until, const std::stop_token &stop)
{
    RunRecord &record = recorder.record();
    const Status status = record.run.status == Status::Running ? Status::Running : Status::Queued;
    record.submission.outOfSight = false;
    const auto announce = [&](const QString &activity) { std::ignore = recorder.update(status, activity); };
    const auto end = clusters.open(record.on.section(':', 1), announce, stop).and_then([&](const auto &cluster) {
        return ClusterRun(recorder, *cluster, stop).drive(until);
    });
    if (end)
        return *end ? recorder.finish(**end) : record;

    const Error &error = end.error();
    const bool mayHaveJob =
        record.submission.accepted || (!record.submission.token.isEmpty() && error.kind != Error::Kind::Scheduler);
    if (error.kind == Error::Kind::Interrupted)
        return mayHaveJob ? record : recorder.finish({.status = Status::Cancelled, .cause = "cancelled"});
    if (!mayHaveJob)
        return recorder.finish({.status = Status::Failed, .message = error.text().toStdString()});

    // The job may well be running. No event is written, since the rest of the job's own have yet to be appended.
    record.run.status = Status::Unknown;
    record.submission.outOfSight = true;
    record.run.message = Tr::tr("%1 The job may still be running: `kindling collect %2` looks again.")
                             .arg(error.text(), record.id)
                             .toStdString();
    record.activity.reset();
    KINDLING_TRY(recorder.folder().save(record));
    return record;
}

} // namespace kindling
