#include "protocol/summary.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace kindling {
namespace {

/// Two minutes of them. Fewer are mostly of the job's start.
constexpr int enoughUtilizationSamples = 24;

} // namespace

void SummaryFold::apply(const Event &event)
{
    std::visit(Overloaded{
                   [this](const StartedEvent &started) { apply(started); },
                   [this](const StepEvent &step) { apply(step); },
                   [this](const MemoryEvent &memory) { apply(memory); },
                   [this](const UsageEvent &usage) { apply(usage); },
                   [this](const EvaluationEvent &evaluation) { m_summary.testAccuracy = evaluation.testAccuracy; },
                   [this](const FactsEvent &found) { m_summary.facts = found.facts; },
                   [this](const NoteEvent &note) { m_summary.notes.push_back(note.message); },
                   [this](const FinishedEvent &finished) {
                       m_summary.status = finished.status;
                       m_summary.cause = finished.cause;
                       m_summary.message = finished.message;
                   },
                   [](const auto &) {},
               },
               event);
}

void SummaryFold::apply(const StartedEvent &event)
{
    m_summary.status = Status::Running;
    m_summary.cause.reset();
    m_summary.facts.reset();
    m_summary.message.reset();
    m_summary.device = event.device;
    m_summary.capacityBytes = event.capacityBytes;
    m_summary.stepSeconds.measuredOn = event.measuredOn;
    if (event.parameters)
        m_summary.parameters = event.parameters;
    if (event.totalSteps)
        m_summary.totalSteps = event.totalSteps;

    // A resumed run repeats the steps after its checkpoint.
    m_summary.steps = event.stepsDone;
    m_summary.resumedAfterStep = event.stepsDone > 0 ? std::optional(event.stepsDone) : std::nullopt;
    std::erase_if(m_steps, [&](const StepEvent &step) { return step.step > event.stepsDone; });
}

void SummaryFold::apply(const StepEvent &event)
{
    m_summary.steps = event.step;
    m_steps.push_back(event);
}

void SummaryFold::apply(const MemoryEvent &event)
{
    if (!m_summary.peakAllocatedBytes || event.allocated > *m_summary.peakAllocatedBytes) {
        m_summary.peakAllocatedBytes = event.allocated;
        m_summary.atPeak = event.bytes;
    }
    m_summary.peakReservedBytes = std::max(m_summary.peakReservedBytes, event.reserved);
    m_summary.peakDeviceUsedBytes = std::max(m_summary.peakDeviceUsedBytes, event.deviceUsed);
    if (!event.rank)
        return;
    std::vector<RankPeaks> &ranks = m_summary.ranks ? *m_summary.ranks : m_summary.ranks.emplace();
    auto peaks = std::ranges::lower_bound(ranks, *event.rank, {}, &RankPeaks::rank);
    if (peaks == ranks.end() || peaks->rank != *event.rank)
        peaks = ranks.insert(peaks, {.rank = *event.rank});
    peaks->allocatedBytes = std::max(peaks->allocatedBytes, event.allocated);
    peaks->reservedBytes = std::max(peaks->reservedBytes, event.reserved);
}

void SummaryFold::apply(const UsageEvent &event)
{
    if (event.gpuUtilization)
        m_summary.gpuUtilization =
            std::lerp(m_summary.gpuUtilization.value_or(0), *event.gpuUtilization, 1.0 / ++m_utilizationSamples);
    if (event.gpuUsedBytes > 0)
        m_summary.peakDeviceUsedBytes = std::max(m_summary.peakDeviceUsedBytes, event.gpuUsedBytes);
    m_summary.peakHostBytes = std::max(m_summary.peakHostBytes, event.hostBytes);
    if (event.elapsedSeconds)
        m_summary.elapsedSeconds = event.elapsedSeconds;
}

Summary SummaryFold::summary() const
{
    Summary summary = m_summary;
    // A script need not print its loss at every step.
    const auto newestFirst = m_steps | std::views::reverse;
    const auto last =
        std::ranges::find_if(newestFirst, [](const StepEvent &step) { return step.loss || step.diverged; });
    if (last != newestFirst.end() && last->loss && std::isfinite(*last->loss))
        summary.finalLoss = last->loss;
    if (!m_steps.empty() && m_steps.back().scale)
        summary.skippedSteps = std::ranges::count_if(m_steps, &StepEvent::skipped);

    const std::span<const StepEvent> steps = afterWarmUp(m_steps);
    StepSeconds &time = summary.stepSeconds;
    time.measured = quantile(steps, &StepEvent::seconds, 0.5);
    time.lowerQuartile = quantile(steps, &StepEvent::seconds, 0.25);
    time.upperQuartile = quantile(steps, &StepEvent::seconds, 0.75);
    time.estimated = quantile(steps, &StepEvent::estimatedSeconds, 0.5);
    if (!time.measured)
        time.measuredOn.reset();

    if (const std::optional<TimedStep> typical = typicalEstimatedStep(steps); typical && typical->seconds > 0) {
        summary.typicalStep = typical;
        time.estimated = typical->seconds;
        summary.gpuUtilization = std::min(1.0, typical->gpu.value_or(0) / typical->seconds);
    } else if (summary.device && summary.device->kind == DeviceKind::Cuda) {
        const bool isSampledEnough = m_utilizationSamples >= enoughUtilizationSamples;
        summary.typicalStep = typicalMeasuredStep(steps, isSampledEnough ? summary.gpuUtilization : std::nullopt);
    }
    if (summary.typicalStep)
        summary.bottleneck = bottleneckOf(*summary.typicalStep);
    return summary;
}

} // namespace kindling
