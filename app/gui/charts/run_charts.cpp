#include "app/gui/charts/run_charts.h"

#include "app/core/analysis/run_settings.h"
#include "app/gui/charts/ticks.h"
#include "app/gui/theme/theme.h"
#include "base/units.h"
#include "protocol/card.h"

namespace kindling::gui::charts {
namespace {

using Style = ChartSpec::Style;

/// For ranks, tasks and many runs: the colour-blind-safe Okabe-Ito palette.
constexpr std::array<QRgb, 7> manyColours{0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0xD55E00, 0x999999};

/// Where each phase begins on the chart of a step, and where the last ends.
constexpr std::array phaseEdges{0.0, 0.0, 0.4, 0.8, 1.0};

double positionOf(const MemoryEvent &event)
{
    const auto phase = std::to_underlying(event.phase);
    return std::lerp(phaseEdges.at(phase), phaseEdges.at(phase + 1), event.progress);
}

std::pair<double, double> rangeOf(const ChartSpec &spec, qreal (QPointF::*coordinate)() const)
{
    std::optional<std::pair<double, double>> range;
    for (const ChartSpec::Series &series : spec.series) {
        for (const QPointF &point : series.points) {
            const double value = (point.*coordinate)();
            range = range ? std::pair(std::min(range->first, value), std::max(range->second, value))
                          : std::pair(value, value);
        }
    }
    return range.value_or(std::pair(0.0, 1.0));
}

/// In a small script, the workspace of cuBLAS is so much larger than the tensors that they could not be seen beside it.
std::optional<qint64> overwhelmingOther(const RunSnapshot &run)
{
    const MemoryEvent &peak = *std::ranges::max_element(run.curves.trace, {}, &MemoryEvent::allocated);
    const qint64 other = peak.bytes.value_or(BytesByKind()).other;
    const qint64 rest = peak.allocated - other;
    return run.record.spec.script() && rest > 0 && other > 5 * rest && other < 100 * mebibyte ? std::optional(other)
                                                                                              : std::nullopt;
}

/// Of two runs, the first is solid and the second dashed on top of it.
ChartSpec::Series seriesOf(const Curve &curve, const QString &name, qsizetype position, qsizetype count,
                           double (*transform)(double) = nullptr)
{
    const auto transformed = [transform](QList<QPointF> points) {
        for (QPointF &point : points)
            point.setY(transform ? transform(point.y()) : point.y());
        points.removeIf([](const QPointF &point) { return !std::isfinite(point.y()); });
        return points;
    };
    return {name, colourOf(position, count), count == 2 && position == 1 ? Style::Dashed : Style::Line,
            transformed(curve.points()),
            [=](double first, double last) { return transformed(curve.pointsBetween(first, last)); }};
}

/// Adds one curve of each run that has it.
void addCurves(ChartSpec &spec, const Runs &runs, Curve RunCurves::*curve,
               const std::function<QString(const RunSnapshot &)> &name, double (*transform)(double) = nullptr)
{
    for (const auto &[position, run] : std::views::enumerate(runs)) {
        ChartSpec::Series series = seriesOf(run->curves.*curve, runs.size() > 2 ? legendName(*run, runs) : name(*run),
                                            position, runs.size(), transform);
        if (!series.points.isEmpty())
            spec.series << std::move(series);
    }
}

/// Adds the curve of the first run that has it, with the name, colour and style of `appearance`.
void addSideCurve(ChartSpec &spec, const Runs &runs, Curve RunCurves::*curve, ChartSpec::Series appearance,
                  double (*transform)(double) = nullptr)
{
    ChartSpec scratch;
    addCurves(scratch, runs, curve, [](const RunSnapshot &) { return QString(); }, transform);
    if (scratch.series.isEmpty())
        return;
    appearance.points = scratch.series.first().points;
    appearance.detail = scratch.series.first().detail;
    spec.series << appearance;
}

/// An active run's axis already reaches its last step, so that the curve grows and is not rescaled.
Axis stepAxis(const ChartSpec &spec, const Runs &runs)
{
    double last = rangeOf(spec, &QPointF::x).second;
    for (const RunSnapshot *run : runs) {
        if (const Summary &state = run->record.summary; state.isActive())
            last = std::max(last, std::min(static_cast<double>(state.totalSteps.value_or(0)), 20 * last));
    }
    return axes::steps(last);
}

QString emptyTextFor(const Runs &runs, const QString &beforeAnyRun, const QString &ofDryRun)
{
    if (runs.isEmpty())
        return beforeAnyRun;
    if (runs.first()->record.summary.isActive())
        return Tr::tr("Waiting for the first step.");
    return runs.first()->record.spec.dry ? ofDryRun : Tr::tr("This run reported no data for this chart.");
}

/// One or two settings, if those tell the runs apart.
std::optional<QString> describeDifferences(qsizetype position, const Runs &runs)
{
    const QList<SettingDifference> differences = differingSettings(recordsOf(runs));
    QStringList names;
    for (qsizetype index = 0; index < runs.size(); ++index) {
        QStringList parts;
        for (const auto &[name, values] : differences) {
            const QString value = values[index].isEmpty() ? Tr::tr("not given") : values[index];
            parts << (name == Tr::tr("target")
                          ? value
                          : (name.startsWith('-') ? name : QString(name).replace('_', ' ')) + ' ' + value);
        }
        names << parts.join(", ");
    }
    return differences.size() <= 2 && names.removeDuplicates() == 0 ? std::optional(names[position]) : std::nullopt;
}

void markRefusal(ChartSpec &spec, const OutOfMemoryEvent &refusal, const MemoryEvent &last)
{
    // The request is drawn above all reserved memory, because each free block in that memory was too small.
    const auto held = static_cast<double>(last.reserved.value_or(last.allocated));
    const auto capacity = spec.limit ? spec.limit->y : held;
    spec.refusal = {.x = std::min(positionOf(last), 0.96),
                    .from = held,
                    .to = refusal.requestedBytes ? held + static_cast<double>(*refusal.requestedBytes) : capacity,
                    .label = refusal.requestedBytes
                                 ? Tr::tr("Out of memory:\nasked for %1 more").arg(formatBytes(*refusal.requestedBytes))
                                 : Tr::tr("Out of memory")};
}

} // namespace

ChartSpec memoryInStep(const RunSnapshot *run)
{
    ChartSpec spec{.emptyText = emptyTextFor(run ? Runs{run} : Runs(),
                                             Tr::tr("Run it to see how memory is used during a step."), {})};
    if (!run || run->curves.trace.isEmpty())
        return spec;
    const QList<MemoryEvent> &trace = run->curves.trace;
    std::optional<OutOfMemoryEvent> outOfMemory = run->curves.outOfMemory;
    if (outOfMemory && outOfMemory->step > trace.last().step + 1) // a script's steps are not all traced
        outOfMemory.reset();
    spec.title = trace.first().step == 0 ? Tr::tr("Moving the model to the GPU")
                                         : Tr::tr("Inside step %1").arg(formatCount(trace.first().step));
    spec.x = {.ticks = {{phaseEdges[2], Tr::tr("forward")},
                        {phaseEdges[3], Tr::tr("backward")},
                        {phaseEdges[4], Tr::tr("optimizer")}},
              .labelsBetweenTicks = true};

    QList<QPointF> edge;
    for (const MemoryEvent &event : trace)
        edge << QPointF(positionOf(event), 0);
    if (!outOfMemory)
        edge << QPointF(1, 0);
    const std::optional<qint64> unshown = outOfMemory ? std::nullopt : overwhelmingOther(*run);
    if (unshown)
        spec.title += Tr::tr(", without %1 of other memory").arg(formatBytes(*unshown));
    for (const MemoryKind &kind : memoryKinds()) {
        if (unshown && kind.bytes == &BytesByKind::other)
            continue;
        for (qsizetype index = 0; index < edge.size(); ++index)
            edge[index].ry() +=
                static_cast<double>(trace[std::min(index, trace.size() - 1)].bytes.value_or(BytesByKind()).*kind.bytes);
        spec.series << ChartSpec::Series{kind.label, kind.colour, Style::Stacked, edge};
    }

    if (outOfMemory) {
        ChartSpec::Series &reserved =
            spec.series.emplace_back(Tr::tr("Reserved"), Theme::colours().text, Style::Dotted);
        for (const MemoryEvent &event : trace)
            reserved.points << QPointF(positionOf(event), static_cast<double>(event.reserved.value_or(0)));
    }

    // The capacity line is left out for a nearly empty GPU, or the stack would be too thin to read.
    double highest = rangeOf(spec, &QPointF::y).second;
    const Summary &state = run->record.summary;
    if (const auto capacity = static_cast<double>(state.capacityBytes.value_or(0));
        state.device && capacity > 0 && (outOfMemory || 8 * highest > capacity)) {
        spec.limit = {capacity, QString("%1, %2").arg(qt(state.device->name), formatBytes(qRound64(capacity)))};
        highest = std::max(highest, capacity);
    }
    if (outOfMemory)
        markRefusal(spec, *outOfMemory, trace.last());
    spec.y = axes::bytes(1.14 * highest);
    return spec;
}

ChartSpec memoryOverRun(const Runs &runs)
{
    ChartSpec spec{.title = Tr::tr("Peak memory of each step")};
    addCurves(spec, runs, &RunCurves::peakBytes,
              [&](const RunSnapshot &run) { return Tr::tr("Allocated, %1").arg(legendName(run, runs)); });
    for (const RunSnapshot *run : runs) {
        for (const auto &[rank, curve] : run->curves.otherRanks)
            spec.series << ChartSpec::Series{Tr::tr("Rank %1").arg(rank), manyColours.at(rank % manyColours.size()),
                                             Style::Dashed, curve.points()};
    }
    addSideCurve(spec, runs, &RunCurves::reservedBytes, {Tr::tr("Reserved"), Theme::colours().quiet, Style::Dotted});
    spec.x = stepAxis(spec, runs);
    spec.y = axes::bytes(1.15 * rangeOf(spec, &QPointF::y).second);
    return spec;
}

ChartSpec speed(const Runs &runs)
{
    ChartSpec spec{.title = Tr::tr("Time for each step"),
                   .emptyText = emptyTextFor(runs, Tr::tr("Run it to see how long each step takes."),
                                             Tr::tr("No step was finished."))};
    const auto logarithm = [](double seconds) { return std::log10(seconds); };
    addCurves(
        spec, runs, &RunCurves::seconds,
        [&](const RunSnapshot &run) {
            const bool onGpu = run.record.summary.device && run.record.summary.device->kind == DeviceKind::Cuda;
            return (onGpu ? Tr::tr("Measured on the GPU, %1") : Tr::tr("Measured on the CPU, %1"))
                .arg(legendName(run, runs));
        },
        logarithm);
    // With nothing measured, the estimates are the chart's subject.
    const auto estimateOf = [](const RunSnapshot &run) {
        return Tr::tr("Estimated for a real %1").arg(qt(run.record.summary.device.value_or(DeviceInfo()).name));
    };
    if (spec.series.isEmpty()) {
        addCurves(
            spec, runs, &RunCurves::estimatedSeconds,
            [&](const RunSnapshot &run) {
                return runs.size() > 1 ? estimateOf(run) + ", " + legendName(run, runs) : estimateOf(run);
            },
            logarithm);
        if (!spec.series.isEmpty())
            spec.title = Tr::tr("Estimated time for each step");
    } else {
        for (const RunSnapshot *run : runs) {
            if (!std::ranges::contains(spec.series, estimateOf(*run), &ChartSpec::Series::name))
                addSideCurve(spec, {run}, &RunCurves::estimatedSeconds,
                             {estimateOf(*run), Theme::colours().accent, Style::Dotted}, logarithm);
        }
    }
    const auto [lowest, highest] = rangeOf(spec, &QPointF::y);
    spec.x = stepAxis(spec, runs);
    spec.y = axes::logSeconds(lowest, highest);
    return spec;
}

ChartSpec loss(const Runs &runs)
{
    ChartSpec spec{.title = Tr::tr("Loss at each step"),
                   .emptyText = emptyTextFor(runs, Tr::tr("Run it to see whether it learns."),
                                             Tr::tr("A dry run does no arithmetic, so it has no loss."))};
    addCurves(spec, runs, &RunCurves::loss,
              [&](const RunSnapshot &run) { return Tr::tr("Loss, %1").arg(legendName(run, runs)); });
    const auto [lowest, highest] = rangeOf(spec, &QPointF::y);
    spec.x = stepAxis(spec, runs);
    spec.y = axes::numbers(lowest, highest);
    return spec;
}

ChartSpec taskLosses(const RunSnapshot &run, std::optional<int> chosen)
{
    QList<Task> tasks = run.record.tasks;
    tasks.removeIf([&](const Task &task) {
        return !run.tasks.contains(task.index) || run.tasks.at(task.index)->curves.loss.points().isEmpty();
    });
    const bool areMany = tasks.size() > 2 * std::ssize(manyColours);
    if (areMany) {
        std::ranges::stable_sort(tasks, {}, [&](const Task &task) {
            return std::tuple(task.index != chosen, !task.finalLoss, task.finalLoss);
        });
        tasks.resize(2 * manyColours.size());
    }
    ChartSpec spec{.title = areMany ? Tr::tr("Loss of the best tasks") : Tr::tr("Loss of each task"),
                   .emptyText = Tr::tr("No task has reported a loss.")};
    for (const auto &[position, task] : std::views::enumerate(tasks)) {
        ChartSpec::Series &series =
            spec.series.emplace_back(seriesOf(run.tasks.at(task.index)->curves.loss, task.title(), 0, 1));
        series.colour = manyColours.at(position % manyColours.size());
        series.style = position < std::ssize(manyColours) ? Style::Line : Style::Dashed;
    }
    const auto [lowest, highest] = rangeOf(spec, &QPointF::y);
    spec.x = axes::steps(rangeOf(spec, &QPointF::x).second);
    double highestStart = lowest;
    for (const ChartSpec::Series &series : std::as_const(spec.series))
        highestStart = std::max(highestStart, series.points.first().y());
    // A task that diverges must not flatten the others.
    spec.y = axes::numbers(lowest,
                           highestStart > lowest ? std::min(highest, highestStart + (highestStart - lowest)) : highest);
    return spec;
}

ChartSpec gradientScale(const Runs &runs)
{
    ChartSpec spec{.title = Tr::tr("The gradient scaler")};
    const auto logarithm = [](double scale) { return std::log2(scale); };
    addCurves(
        spec, runs, &RunCurves::scale,
        [&](const RunSnapshot &run) { return Tr::tr("Scale, %1").arg(legendName(run, runs)); }, logarithm);
    addSideCurve(spec, runs, &RunCurves::skipped,
                 {Tr::tr("Step skipped: a gradient overflowed"), Theme::colours().bad, Style::Dots}, logarithm);
    const auto [lowest, highest] = rangeOf(spec, &QPointF::y);
    spec.x = stepAxis(spec, runs);
    spec.y = axes::powersOfTwo(lowest, highest);
    return spec;
}

ChartSpec metric(const Runs &runs, const QString &name)
{
    ChartSpec spec;
    Metric::Counter counter = Metric::Counter::Step;
    for (const auto &[position, run] : std::views::enumerate(runs)) {
        if (const auto found = run->metrics.find(name); found != run->metrics.end()) {
            counter = found->second.counter;
            spec.series << seriesOf(found->second.curve, runs.size() > 1 ? legendName(*run, runs) : name, position,
                                    runs.size());
        }
    }
    const std::array titles{Tr::tr("%1, by step"), Tr::tr("%1, by epoch"), Tr::tr("%1, each time that it was printed")};
    const std::array counted{QString(), Tr::tr("Epoch"), Tr::tr("Number")};
    const auto [lowest, highest] = rangeOf(spec, &QPointF::y);
    spec.title = titles.at(std::to_underlying(counter)).arg(name);
    spec.x = axes::steps(rangeOf(spec, &QPointF::x).second);
    spec.x.counted = counted.at(std::to_underlying(counter));
    spec.y = axes::numbers(lowest, highest);
    return spec;
}

QColor colourOf(qsizetype position, qsizetype count)
{
    const Colours &colours = Theme::colours();
    if (count <= 2)
        return position == 0 ? colours.firstRun : colours.secondRun;
    return position < std::ssize(manyColours) ? QColor(manyColours.at(position)) : colours.text;
}

QList<const Run *> recordsOf(const Runs &runs)
{
    QList<const Run *> records;
    for (const RunSnapshot *run : runs)
        records << &run->record;
    return records;
}

QString legendName(const RunSnapshot &run, const Runs &runs)
{
    if (run.isRecording)
        return Tr::tr("recorded");
    const Run &record = run.record;
    const auto countOf = [&](auto property) {
        return std::ranges::count_if(
            runs, [&](const RunSnapshot *other) { return property(other->record) == property(record); });
    };
    if (runs.size() <= 2 && countOf([](const Run &each) { return each.spec.isOnCluster(); }) == 1)
        return record.spec.isOnCluster() ? Tr::tr("on the cluster") : Tr::tr("here");
    if (const std::optional<QString> differences = describeDifferences(runs.indexOf(&run), runs))
        return *differences;
    if (countOf([](const Run &each) { return each.spec.title; }) == 1)
        return record.spec.title;
    if (runs.size() > 2)
        return record.spec.title + " (" + record.id.section('-', -1) + ')';
    return record.created < (runs.first() == &run ? runs.last() : runs.first())->record.created
               ? Tr::tr("the earlier run")
               : Tr::tr("the later run");
}

} // namespace kindling::gui::charts
