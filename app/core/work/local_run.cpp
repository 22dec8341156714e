#include "app/core/work/local_run.h"

#include "app/core/fit/host_memory.h"
#include "app/core/runs/run_feed.h"
#include "app/core/scripts/python.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/platform.h"
#include "base/programs.h"
#include "base/units.h"
#include "protocol/work_order.h"

#include <QDeadlineTimer>
#include <QFileInfo>

namespace kindling {
namespace {

using namespace std::chrono_literals;

Result<Command> workerCommand(const RunFolder &folder, const RunRecord &record, const Experiment &experiment,
                              const Place &place)
{
    const bool onCuda = place.kind == Place::Kind::Cuda;
    const WorkOrder order{.experiment = experiment,
                          .device = place.card ? DeviceKind::Virtual
                                    : onCuda   ? DeviceKind::Cuda
                                               : DeviceKind::Cpu,
                          .card = place.card,
                          .dry = record.dry,
                          .stopAfter = record.stopAfter,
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

Result<Command> scriptCommand(const RunFolder &folder, const RunRecord &record, const QString &script,
                              const Place &place)
{
    const QStringList arguments =
        QStringList{installation::pythonFile("kindling_probe.py"), folder.eventsFile(), script} + record.arguments;
    KINDLING_ASSIGN(Command command, place.card ? scriptPythonOn(*place.card, record.dry, folder.path(), arguments)
                                     : place.kind == Place::Kind::Cuda ? scriptPythonWithCuda(arguments)
                                                                       : scriptPython(arguments));
    command.workingFolder = QFileInfo(script).path();
    return command;
}

/// For a process that did not say how it ended.
FinishedEvent explainExit(const QProcess &process, const RunFolder &folder)
{
    const int code = process.exitCode();
    if (process.exitStatus() == QProcess::NormalExit && code == 0)
        return {.status = Status::Succeeded};
    QString message;
    if (process.exitStatus() == QProcess::NormalExit) {
        message = Tr::tr("The worker ended with exit status %1. %2")
                      .arg(QString::number(code), readLogTail(folder.logFile(), 2000).trimmed().section('\n', -1));
    } else if (const std::optional<QString> crash = platform::nameOfCrash(code)) {
        message = Tr::tr("The worker crashed (%1).").arg(*crash);
    } else {
        message = Tr::tr("The worker was killed (signal 9), by someone or by the system for want of RAM.");
    }
    return {.status = Status::Failed, .message = message.trimmed().toStdString()};
}

Result<FinishedEvent> supervise(Recorder &recorder, const Command &command, const std::stop_token &stop)
{
    const RunFolder &folder = recorder.folder();
    QProcess process;
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.setStandardOutputFile(folder.logFile(), QIODevice::Append);
    KINDLING_TRY(startChild(process, command));
    const auto leaveNothingRunning = qScopeGuard([&] { killChild(process); });

    for (QDeadlineTimer nextUpdate(100ms); !process.waitForFinished(10) && process.state() != QProcess::NotRunning;) {
        if (stop.stop_requested() || folder.isCancelRequested())
            return FinishedEvent{.status = Status::Cancelled, .cause = "cancelled"};
        if (nextUpdate.hasExpired()) {
            KINDLING_TRY(recorder.update(Status::Running, {}));
            nextUpdate.setRemainingTime(100ms);
            if (isExhaustingRam(process.processId())) {
                return FinishedEvent{
                    Status::Failed, "host-oom",
                    Tr::tr("It was stopped before it took all of this computer's RAM, which holds the virtual "
                           "GPU's tensors too. A dry run (--dry) needs none for them.")
                        .toStdString()};
            }
        }
    }
    return recorder.reportedEnd().value_or(explainExit(process, folder));
}

Result<FinishedEvent> carryOut(Recorder &recorder, const Place &place, const std::stop_token &stop)
{
    const RunRecord &record = recorder.record();
    recorder.forgetReportedEnd();
    recorder.record().submission.logStart = QFileInfo(recorder.folder().logFile()).size();
    KINDLING_TRY(recorder.update(Status::Running, {}));
    if (place.kind != Place::Kind::Cuda || !hasRealGpu()) {
        if (const auto refusal = refuseIfTooLarge(record, place.card, stop))
            return *refusal;
    }
    KINDLING_ASSIGN(const Command command,
                    record.experiment ? workerCommand(recorder.folder(), record, *record.experiment, place)
                                      : scriptCommand(recorder.folder(), record, record.script.value_or(""), place));
    return supervise(recorder, command, stop);
}

} // namespace

Result<RunRecord> driveLocalRun(Recorder &recorder, const Place &place, const std::stop_token &stop)
{
    const Result<FinishedEvent> end = carryOut(recorder, place, stop);
    return recorder.finish(end ? *end
                               : FinishedEvent{.status = Status::Failed, .message = end.error().text().toStdString()});
}

std::optional<FinishedEvent> refuseIfTooLarge(const RunRecord &record, const std::optional<Card> &card,
                                              const std::stop_token &stop)
{
    const auto available = platform::availableMemoryBytes();
    if (record.dry || !record.preflight || !record.experiment || !available)
        return std::nullopt;
    // If the sizing itself fails, the run goes ahead and shows what is wrong.
    const auto needed = hostBytesBeyond(*available, *record.experiment, card, stop).value_or(std::nullopt);
    if (!needed)
        return std::nullopt;
    const QString message =
        Tr::tr("Computing this would take about %1 of this computer's RAM, and %2 is free. A dry run on a "
               "virtual GPU (--dry) gives its memory and speed without the arithmetic.")
            .arg(formatBytes(*needed), formatBytes(*available));
    return FinishedEvent{.status = Status::Failed, .cause = "host-oom", .message = message.toStdString()};
}

} // namespace kindling
