#include "protocol/run.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace kindling {
namespace {

constexpr std::size_t warmUpSteps = 3;

/// One field of the steps after warm-up. Warm-up never takes more than half of a short run.
std::vector<double> afterWarmUp(const std::vector<StepEvent> &steps, std::optional<double> StepEvent::*field)
{
    std::vector<double> values;
    for (std::size_t index = std::min(warmUpSteps, steps.size() / 2); index < steps.size(); ++index) {
        if (const auto &value = steps[index].*field)
            values.push_back(*value);
    }
    return values;
}

std::optional<double> quantile(std::vector<double> &values, double share)
{
    if (values.empty())
        return std::nullopt;
    const double rank = share * static_cast<double>(values.size() - 1);
    const auto below = values.begin() + static_cast<std::ptrdiff_t>(rank);
    std::ranges::nth_element(values, below);
    const double above = below + 1 == values.end() ? *below : *std::min_element(below + 1, values.end());
    return std::lerp(*below, above, rank - std::floor(rank));
}

} // namespace

void RunFold::apply(const Event &event)
{
    std::visit(Overloaded{
                   [this](const StartedEvent &started) { apply(started); },
                   [this](const StepEvent &step) { apply(step); },
                   [this](const MemoryEvent &memory) { apply(memory); },
                   [this](const UsageEvent &usage) { apply(usage); },
                   [this](const EvaluationEvent &evaluation) { m_run.testAccuracy = evaluation.testAccuracy; },
                   [this](const NoteEvent &note) { m_run.notes.push_back(note.message); },
                   [this](const FinishedEvent &finished) {
                       m_run.status = finished.status;
                       m_run.cause = finished.cause;
                       m_run.message = finished.message;
                   },
                   [](const auto &) {},
               },
               event);
}

void RunFold::apply(const StartedEvent &event)
{
    m_run.status = Status::Running;
    m_run.cause.reset();
    m_run.message.reset();
    m_run.device = event.device;
    m_run.capacityBytes = event.capacityBytes;
    m_run.stepSeconds.measuredOn = event.measuredOn;
    if (event.parameters)
        m_run.parameters = event.parameters;
    if (event.totalSteps)
        m_run.totalSteps = event.totalSteps;

    // Steps after the checkpoint that was resumed from are about to be taken again.
    m_run.steps = event.stepsDone;
    std::erase_if(m_steps, [&](const StepEvent &step) { return step.step > event.stepsDone; });
}

void RunFold::apply(const StepEvent &event)
{
    m_run.steps = event.step;
    m_steps.push_back(event);
}

void RunFold::apply(const MemoryEvent &event)
{
    if (!m_run.peakAllocatedBytes || event.allocated > *m_run.peakAllocatedBytes) {
        m_run.peakAllocatedBytes = event.allocated;
        m_run.atPeak = event.bytes;
    }
    m_run.peakReservedBytes = std::max(m_run.peakReservedBytes, event.reserved);
    m_run.peakDeviceUsedBytes = std::max(m_run.peakDeviceUsedBytes, event.deviceUsed);
}

void RunFold::apply(const UsageEvent &event)
{
    if (event.gpuUtilization)
        m_run.gpuUtilization =
            std::lerp(m_run.gpuUtilization.value_or(0), *event.gpuUtilization, 1.0 / ++m_utilizationSamples);
    if (event.gpuUsedBytes > 0)
        m_run.peakDeviceUsedBytes = std::max(m_run.peakDeviceUsedBytes, event.gpuUsedBytes);
    m_run.peakHostBytes = std::max(m_run.peakHostBytes, event.hostBytes);
    if (event.elapsedSeconds)
        m_run.elapsedSeconds = event.elapsedSeconds;
}

Run RunFold::run() const
{
    Run run = m_run;
    // A script need not print its loss at every step.
    const auto newestFirst = m_steps | std::views::reverse;
    const auto last =
        std::ranges::find_if(newestFirst, [](const StepEvent &step) { return step.loss || step.diverged; });
    if (last != newestFirst.end() && last->loss && std::isfinite(*last->loss))
        run.finalLoss = last->loss;
    if (!m_steps.empty() && m_steps.back().scale)
        run.skippedSteps = std::ranges::count_if(m_steps, &StepEvent::skipped);

    auto measured = afterWarmUp(m_steps, &StepEvent::seconds);
    auto estimated = afterWarmUp(m_steps, &StepEvent::estimatedSeconds);
    run.stepSeconds.measured = quantile(measured, 0.5);
    run.stepSeconds.lowerQuartile = quantile(measured, 0.25);
    run.stepSeconds.upperQuartile = quantile(measured, 0.75);
    run.stepSeconds.estimated = quantile(estimated, 0.5);
    if (measured.empty())
        run.stepSeconds.measuredOn.reset();
    return run;
}

} // namespace kindling
