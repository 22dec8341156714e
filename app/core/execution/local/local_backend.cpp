#include "app/core/execution/local/local_backend.h"

#include "app/core/analysis/fit/host_memory.h"
#include "app/core/analysis/launching.h"
#include "app/core/analysis/train_script.h"
#include "app/core/execution/local/sweep_backend.h"
#include "app/core/store/cards.h"
#include "app/core/store/python_environment.h"
#include "app/core/store/run_feed.h"
#include "app/core/store/run_outputs.h"
#include "app/core/store/targets.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/platform.h"
#include "base/programs.h"
#include "base/units.h"
#include "protocol/work_order.h"

#include <QDir>
#include <QElapsedTimer>

namespace kindling {
namespace {

constexpr std::chrono::milliseconds updateInterval(100);

Result<Command> workerCommand(const RunFolder &folder, const RunSpec &spec, const std::optional<Card> &card)
{
    const bool onCuda = spec.target.is<Cuda>();
    const Experiment &experiment = *spec.experiment();
    const WorkOrder order{.experiment = experiment,
                          .device = card     ? DeviceKind::Virtual
                                    : onCuda ? DeviceKind::Cuda
                                             : DeviceKind::Cpu,
                          .card = card,
                          .cpus = spec.resources.cpus,
                          .dry = spec.dry,
                          .stopAfter = spec.stopAfter,
                          .dataFolder = installation::home("data/" + qt(nameOf(experiment.data))).toStdString(),
                          .checkpointFolder = (folder.outputsFolder() + "/checkpoints").toStdString()};
    KINDLING_TRY(writeJson(folder.file("order.json"), order));

    // Either worker falls back to the CPU by itself, and says why.
    const QString cudaWorker = installation::program("kindling-worker-cuda");
    return Command{.program =
                       onCuda && QFile::exists(cudaWorker) ? cudaWorker : installation::program("kindling-worker"),
                   .arguments = {folder.file("order.json"), folder.eventsFile()},
                   .workingFolder = folder.path()};
}

Result<Command> scriptCommand(const RunFolder &folder, const RunSpec &spec, const Script &script,
                              const std::optional<Card> &card)
{
    const RankLayout layout = layoutOf(spec);
    const QStringList start = layout.isPlain() ? QStringList{installation::pythonFile("kindling_probe.py")}
                                               : QStringList{"-m", "kindling_launch", qt(toText(layout))};
    const QStringList program = script.module ? QStringList{"-m", *script.module} : QStringList{script.source()};
    const QStringList arguments = start + QStringList{folder.eventsFile()} + program + script.arguments;
    const VirtualGpuSettings gpu{card.value_or(Card()), spec.dry, spec.clock == ScriptClock::Virtual,
                                 spec.resources.cpus};
    KINDLING_ASSIGN(Command command, card                     ? scriptPythonOn(gpu, folder.path(), arguments)
                                     : spec.target.is<Cuda>() ? scriptPythonWithCuda(arguments)
                                                              : scriptPython(arguments));
    if (spec.stopAfter && spec.script())
        command.environment.insert("KINDLING_STOP_AFTER", QString::number(*spec.stopAfter));
    QStringList importFolders = QStringList{command.environment.value("PYTHONPATH")} + script.importFolders;
    if (script.converted)
        importFolders << QFileInfo(script.path).path();
    command.environment.insert("PYTHONPATH", importFolders.join(QDir::listSeparator()));
    command.workingFolder = script.folder();
    return command;
}

/// On several GPUs an experiment runs as its train.py, in the run's folder.
Result<Command> commandFor(const RunFolder &folder, const Run &run, const std::optional<Card> &card)
{
    const RunSpec &spec = run.spec;
    if (const Script *script = spec.script())
        return scriptCommand(folder, spec, *script, card);
    const qint64 ranks = spec.resources.allGpus();
    if (ranks == 1)
        return workerCommand(folder, spec, card);
    KINDLING_ASSIGN(const QString source,
                    renderTrainScript(*spec.experiment(),
                                      {.stopAfter = spec.stopAfter, .resumes = run.attempts.size() > 1}, ranks));
    KINDLING_TRY(writeFile(folder.file("train.py"), source.toUtf8()));
    KINDLING_ASSIGN(Command command, scriptCommand(folder, spec, {folder.file("train.py")}, card));
    command.environment.insert("DATA_DIR", installation::home("data"));
    return command;
}

/// For a process that did not report its own outcome.
Outcome explainExit(const QProcess &process, const RunFolder &folder)
{
    const int code = process.exitCode();
    if (process.exitStatus() == QProcess::NormalExit && code == 0)
        return {.status = Status::Succeeded};
    if (process.exitStatus() == QProcess::NormalExit) {
        const QString lastLine = lastLineOfLog(folder.logFile());
        return failedOutcome(
            Tr::tr("The worker ended with exit status %1. %2").arg(QString::number(code), lastLine).trimmed());
    }
    if (const std::optional<QString> crash = platform::describeCrash(code))
        return failedOutcome(Tr::tr("The worker crashed (%1).").arg(*crash));
    return failedOutcome(Tr::tr("The worker was killed (signal 9), by someone or by the system when RAM ran out."));
}

} // namespace

LocalBackend::~LocalBackend()
{
    killChild(m_process);
}

Backend::Progress LocalBackend::start()
{
    const RunFolder &folder = m_recorder.folder();
    const RunSpec &spec = m_recorder.run().spec;
    std::optional<Card> card;
    if (const auto *gpu = std::get_if<VirtualGpu>(&spec.target)) {
        KINDLING_ASSIGN(card, findCard(gpu->card, folder.recordFile()));
    }
    KINDLING_TRY(m_recorder.forgetReportedOutcome());
    m_recorder.run().beginAttempt({.log = {QFileInfo(folder.logFile()).size()}});
    KINDLING_TRY(m_recorder.update(Status::Running, {}));
    if (!spec.target.is<Cuda>() || !hasRealGpu()) {
        if (std::optional<Outcome> refusal = refuseIfTooLarge(spec, card, m_stop))
            return refusal;
    }
    KINDLING_ASSIGN(const Command command, commandFor(folder, m_recorder.run(), card));
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    m_process.setStandardOutputFile(folder.logFile(), QIODevice::Append);
    KINDLING_TRY(startChild(m_process, command));
    m_nextUpdate.setRemainingTime(updateInterval);
    return std::nullopt;
}

Backend::Progress LocalBackend::poll()
{
    if (m_cancelled)
        return cancelledOutcome();
    if (m_process.state() == QProcess::NotRunning || m_process.waitForFinished(1)) {
        KINDLING_ASSIGN(const std::optional<Outcome> reported, m_recorder.reportedOutcome());
        Outcome exit = explainExit(m_process, m_recorder.folder());
        const RunSpec &spec = m_recorder.run().spec;
        if (layoutOf(spec).isPlain() || !reported || reported->status == Status::Failed)
            return reported.value_or(exit);
        if (exit.status != Status::Succeeded) // only rank 0 reports, and another has failed
            return exit;
        return spec.stopsExperimentEarly() ? Outcome{Status::Stopped} : *reported;
    }
    if (!m_nextUpdate.hasExpired())
        return std::nullopt;
    m_nextUpdate.setRemainingTime(updateInterval);
    KINDLING_TRY(m_recorder.update(Status::Running, {}));
    return checkLimits();
}

Result<> LocalBackend::cancel()
{
    m_cancelled = true;
    killChild(m_process);
    return {};
}

Result<> LocalBackend::collect()
{
    killChild(m_process);
    const Script *script = m_recorder.run().spec.script();
    if (!script)
        return {};
    const bool isTask = m_role == Role::Task;
    const Result<QList<Output>> left =
        runOutputs::keepWritten(m_recorder.folder(), *script, m_began, (isTask ? 500 : 50) * mebibyte);
    if (!left)
        return m_recorder.note(Tr::tr("Not all of its files could be kept with the run. %1").arg(left.error().text()));
    m_recorder.run().outputs = *left;
    for (const Output &output : isTask ? *left : QList<Output>())
        KINDLING_TRY(m_recorder.note(
            Tr::tr("%1 was not copied to this task's outputs, and the next task may overwrite it.").arg(output.path)));
    return {};
}

std::optional<Outcome> LocalBackend::checkLimits() const
{
    if (isExhaustingRam(m_process.processId()))
        return failedOutcome(Tr::tr("It was stopped before it took all of this computer's RAM, which holds the virtual "
                                    "GPU's tensors too. A dry run (--dry) needs none for them."),
                             causes::hostOom);
    if (QFileInfo(m_recorder.folder().logFile()).size() - m_recorder.run().logStart() > largestLogBytes)
        return failedOutcome(Tr::tr("It was stopped because it printed more than %1, the limit for a run's log. Print "
                                    "less often, or write to a file of your own.")
                                 .arg(formatBytes(largestLogBytes)));
    return std::nullopt;
}

Result<Run> driveLocalRun(Recorder &recorder, const std::stop_token &stop)
{
    QElapsedTimer timer;
    timer.start();
    const Backend::Progress outcome = [&] {
        const auto run = [&](Backend &&backend) {
            return runBackend(backend, recorder.folder(), Until::Collected, stop);
        };
        return recorder.run().tasks.isEmpty() ? run(LocalBackend(recorder, stop)) : run(SweepBackend(recorder, stop));
    }();
    recorder.run().localSeconds =
        recorder.run().localSeconds.value_or(0) + (static_cast<double>(timer.elapsed()) / 1000);
    if (outcome)
        return recorder.finish(outcome->value());
    const Error &error = outcome.error();
    return recorder.finish(error.kind == Error::Kind::Interrupted ? cancelledOutcome() : failedOutcome(error.text()));
}

std::optional<Outcome> refuseIfTooLarge(const RunSpec &spec, const std::optional<Card> &card,
                                        const std::stop_token &stop)
{
    const auto available = platform::availableMemoryBytes();
    if (spec.dry || !spec.preflight || !spec.experiment() || !available)
        return std::nullopt;
    // If the estimate itself fails, the run starts anyway and shows what is wrong.
    const auto needed = hostBytesBeyond(*available, *spec.experiment(), card, stop).value_or(std::nullopt);
    if (!needed)
        return std::nullopt;
    return failedOutcome(Tr::tr("Computing this would take about %1 of this computer's RAM, and %2 is free. A dry run "
                                "on a virtual GPU (--dry) gives its memory and speed without the arithmetic.")
                             .arg(formatBytes(*needed), formatBytes(*available)),
                         causes::hostOom);
}

} // namespace kindling
