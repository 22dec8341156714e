#include "app/core/analysis/summary.h"

#include "base/units.h"
#include "remote/sites/site.h"

namespace kindling::summary {
namespace {

double shareOf(qint64 part, qint64 whole)
{
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

QString stepsTaken(const Summary &run)
{
    return run.steps == 1 ? Tr::tr("1 step") : Tr::tr("%1 steps").arg(formatCount(run.steps));
}

QString succeeded(const Run &record)
{
    const Summary &run = record.summary;
    if (record.spec.dry)
        return Tr::tr("It fits on %1.").arg(where(record));
    if (run.steps == 0)
        return Tr::tr("Finished on %1.").arg(where(record));
    const QString loss = run.finalLoss ? QString::number(*run.finalLoss, 'g', 3) : QString();
    if (run.finalLoss && run.testAccuracy)
        return Tr::tr("Finished %1 on %2. Loss: %3. Test accuracy: %4.")
            .arg(stepsTaken(run), where(record), loss, formatShare(*run.testAccuracy, 1));
    if (run.finalLoss)
        return Tr::tr("Finished %1 on %2. Loss: %3.").arg(stepsTaken(run), where(record), loss);
    return Tr::tr("Finished %1 on %2.").arg(stepsTaken(run), where(record));
}

QString running(const Run &record)
{
    const Summary &run = record.summary;
    if (run.steps == 0)
        return record.activity.value_or(run.status == Status::Running ? Tr::tr("Running.") : Tr::tr("Starting."));
    if (run.totalSteps)
        return Tr::tr("Step %1 of %2 on %3.").arg(formatCount(run.steps), formatCount(*run.totalSteps), where(record));
    return Tr::tr("Step %1 on %2.").arg(formatCount(run.steps), where(record));
}

QString afterTasks(const Run &record)
{
    const Summary &run = record.summary;
    if (run.isActive() || run.status == Status::Succeeded)
        return record.activity.value_or("");
    const bool isExplained = !run.message || std::ranges::contains(record.tasks, Status::Failed, &Task::status);
    return isExplained && run.status != Status::Unknown ? Tr::tr("Resuming it runs the others again.")
                                                        : qt(run.message.value_or(""));
}

QString largestKind(const BytesByKind &bytes)
{
    const auto [size, name] = std::max({std::pair{bytes.weights, Tr::tr("weights")},
                                        {bytes.gradients, Tr::tr("gradients")},
                                        {bytes.optimizer, Tr::tr("optimizer state")},
                                        {bytes.activations, Tr::tr("activations")},
                                        {bytes.other, Tr::tr("workspaces and other tensors")}});
    return Tr::tr("%1 of it %2").arg(formatShare(shareOf(size, bytes.total())), name);
}

} // namespace

QString headline(const Run &record)
{
    const Summary &run = record.summary;
    if (!record.tasks.isEmpty() && record.currentAttempt() && !record.wasHeldBack())
        return (tasks(record) + ' ' + afterTasks(record)).trimmed();
    switch (run.status) {
    case Status::Queued:
    case Status::Running: return running(record);
    case Status::Succeeded: return succeeded(record);
    case Status::Stopped:
        if (run.message)
            return Tr::tr("%1 It has taken %2, and can be resumed.").arg(qt(*run.message), stepsTaken(run));
        return (record.spec.experiment() ? Tr::tr("Stopped after %1, as asked. It can be resumed.")
                                         : Tr::tr("Stopped after %1, as asked."))
            .arg(stepsTaken(run));
    case Status::Cancelled: return Tr::tr("Cancelled after %1.").arg(stepsTaken(run));
    case Status::Failed:
        if (record.wasHeldBack())
            return Tr::tr("Not submitted, because a dry run here failed. %1").arg(qt(run.message.value_or("")));
        if (run.ranOutOfGpuMemory())
            return Tr::tr("Out of memory on %1, in step %2.").arg(where(record), formatCount(run.steps + 1));
        if (record.diagnosis && !record.diagnosis->evidence.isEmpty())
            return record.diagnosis->summary();
        [[fallthrough]];
    case Status::Unknown: break;
    }
    return run.message ? qt(*run.message) : Tr::tr("It ended with no error message. The log may show why.");
}

QString memory(const Run &record)
{
    const Summary &run = record.summary;
    if (!run.peakAllocatedBytes || !run.device)
        return {};
    const QString peak = formatBytes(*run.peakAllocatedBytes);
    QString text = run.capacityBytes ? Tr::tr("Peak %1 of %2").arg(peak, formatBytes(*run.capacityBytes))
                                     : Tr::tr("Peak %1 of RAM").arg(peak);
    if (run.ranks && run.ranks->size() > 1)
        text += ' ' + Tr::tr("on the fullest of %1 GPUs").arg(run.ranks->size());
    if (run.atPeak && run.atPeak->total() > 0)
        text += ", " + largestKind(*run.atPeak);
    text += ". "
            + (run.device->kind == DeviceKind::Virtual ? Tr::tr("Predicted by the virtual GPU.") : Tr::tr("Measured."));

    const bool onTheEdge = run.capacityBytes && shareOf(*run.peakAllocatedBytes, *run.capacityBytes) > 0.92;
    if (onTheEdge && run.status == Status::Succeeded && run.device->kind == DeviceKind::Virtual)
        text += ' ' + Tr::tr("That is so close to the limit that the real GPU may run out.");
    return text;
}

QString speed(const Run &record)
{
    const StepSeconds &time = record.summary.stepSeconds;
    QStringList sentences;
    if (time.measured) {
        sentences << Tr::tr("%1 a step, measured on %2; the middle half took %3 to %4.")
                         .arg(formatSeconds(*time.measured), qt(time.measuredOn.value_or("")),
                              formatSeconds(time.lowerQuartile.value_or(0)),
                              formatSeconds(time.upperQuartile.value_or(0)));
    }
    if (time.estimated && record.summary.device)
        sentences << Tr::tr("About %1 a step, estimated for a real %2.")
                         .arg(formatSeconds(*time.estimated), qt(record.summary.device->name));
    const bool onCpu = record.summary.device && record.summary.device->kind != DeviceKind::Cuda;
    if (time.measured && onCpu && record.spec.experiment() && record.spec.experiment()->precision != Precision::Fp32) {
        sentences << Tr::tr(
                         "A CPU can be slower in %1 than in fp32: it has no tensor cores, and converting costs time. "
                         "That says nothing about a GPU.")
                         .arg(qt(nameOf(record.spec.experiment()->precision)));
    }
    return sentences.join(' ');
}

QString tasks(const Run &record)
{
    return Tr::tr("%1 of %2 tasks succeeded.")
        .arg(record.tasks.size() - record.unfinishedTasks().size())
        .arg(record.tasks.size());
}

QStringList taskHeadings()
{
    return {Tr::tr("Task"), Tr::tr("Values"), Tr::tr("Status"), Tr::tr("Cause"), Tr::tr("Loss"), Tr::tr("Accuracy")};
}

QStringList taskCells(const Task &task)
{
    return {QString::number(task.index),
            task.values.empty() ? QString() : task.title(),
            status(task.status),
            qt(task.cause.value_or(Cause()).id()),
            task.finalLoss ? QString::number(*task.finalLoss, 'g', 4) : QString(),
            task.testAccuracy ? formatShare(*task.testAccuracy, 1) : QString()};
}

QString outputsLeft(const Run &record)
{
    if (!record.outputsLeft)
        return {};
    const OutputsLeft left = *record.outputsLeft;
    return Tr::tr("%1 of outputs, in %n file(s), are still on the cluster.", nullptr, static_cast<int>(left.files))
        .arg(formatBytes(left.bytes));
}

QString where(const Run &record)
{
    const QString cluster = record.spec.target.clusterName().startsWith(workshopClusterPrefix)
                                ? Tr::tr("workshop's")
                                : record.spec.target.clusterName();
    if (record.spec.isOnCluster() && !record.summary.device)
        return Tr::tr("the %1 cluster").arg(cluster);
    const auto &device = record.summary.device;
    QString text = Tr::tr("the CPU");
    if (device && device->kind != DeviceKind::Cpu)
        text = (device->kind == DeviceKind::Virtual ? Tr::tr("a virtual %1") : Tr::tr("the %1")).arg(qt(device->name));
    return record.spec.isOnCluster() ? Tr::tr("%1 of the %2 cluster").arg(text, cluster) : text;
}

QString status(Status status)
{
    switch (status) {
    case Status::Queued: return Tr::tr("Queued");
    case Status::Running: return Tr::tr("Running");
    case Status::Succeeded: return Tr::tr("Succeeded");
    case Status::Stopped: return Tr::tr("Stopped");
    case Status::Failed: return Tr::tr("Failed");
    case Status::Cancelled: return Tr::tr("Cancelled");
    case Status::Unknown: break;
    }
    return Tr::tr("Unknown");
}

} // namespace kindling::summary
