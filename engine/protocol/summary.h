#pragma once

#include "protocol/step_statistics.h"

namespace kindling {

/// Medians after warm-up. `measured` is always the time of `measuredOn`; `estimated` is for the run's GPU model.
struct StepSeconds
{
    std::optional<double> measured;
    std::optional<std::string> measuredOn;
    std::optional<double> estimated;
    std::optional<double> lowerQuartile;
    std::optional<double> upperQuartile;

    static void fields(auto &self, auto &&field)
    {
        field("measured", self.measured);
        field("measured_on", self.measuredOn);
        field("estimated", self.estimated);
        field("measured_lower_quartile", self.lowerQuartile);
        field("measured_upper_quartile", self.upperQuartile);
    }
};

struct RankPeaks
{
    int rank = 0;
    std::int64_t allocatedBytes = 0;
    std::optional<std::int64_t> reservedBytes;

    static void fields(auto &self, auto &&field)
    {
        field("rank", self.rank);
        field("peak_allocated_bytes", self.allocatedBytes);
        field("peak_reserved_bytes", self.reservedBytes);
    }
};

/// The results of a run, on any target. A value that was not observed is empty.
struct Summary
{
    Status status = Status::Queued;
    std::optional<Cause> cause;
    std::optional<std::string> message;
    std::vector<std::string> notes;
    std::optional<DeviceInfo> device;
    std::int64_t steps = 0;
    std::optional<std::int64_t> totalSteps;
    std::optional<std::int64_t> skippedSteps;
    std::optional<std::int64_t> resumedAfterStep; ///< the last time that it continued from a checkpoint
    std::optional<std::int64_t> parameters;
    std::optional<double> testAccuracy;
    std::optional<double> finalLoss;
    std::optional<std::int64_t> capacityBytes;
    std::optional<std::int64_t> peakAllocatedBytes;
    std::optional<std::int64_t> peakReservedBytes;
    std::optional<std::int64_t> peakDeviceUsedBytes;
    std::optional<BytesByKind> atPeak;
    std::optional<std::vector<RankPeaks>> ranks; ///< in their order. The peaks above are the largest of these
    StepSeconds stepSeconds;
    std::optional<double> gpuUtilization; ///< the mean of the samples, or on a virtual GPU an estimate from the steps
    std::optional<TimedStep> typicalStep; ///< on a GPU
    std::optional<Bottleneck> bottleneck;
    std::optional<std::int64_t> peakHostBytes;
    std::optional<std::int64_t> elapsedSeconds; ///< the total over its latest jobs
    std::optional<std::map<std::string, Json>> facts;

    bool isActive() const { return status == Status::Queued || status == Status::Running; }
    bool ranOutOfGpuMemory() const { return cause && cause->isGpuOutOfMemory(); }

    static void fields(auto &self, auto &&field)
    {
        field("status", self.status);
        field("cause", self.cause);
        field("message", self.message);
        field("notes", self.notes);
        field("device", self.device);
        field("steps", self.steps);
        field("total_steps", self.totalSteps);
        field("skipped_steps", self.skippedSteps);
        field("resumed_after_step", self.resumedAfterStep);
        field("parameters", self.parameters);
        field("test_accuracy", self.testAccuracy);
        field("final_loss", self.finalLoss);
        field("capacity_bytes", self.capacityBytes);
        field("peak_allocated_bytes", self.peakAllocatedBytes);
        field("peak_reserved_bytes", self.peakReservedBytes);
        field("peak_device_used_bytes", self.peakDeviceUsedBytes);
        field("at_peak", self.atPeak);
        field("ranks", self.ranks);
        field("step_seconds", self.stepSeconds);
        field("gpu_utilization", self.gpuUtilization);
        field("typical_step", self.typicalStep);
        field("bottleneck", self.bottleneck);
        field("peak_host_bytes", self.peakHostBytes);
        field("elapsed_seconds", self.elapsedSeconds);
        field("facts", self.facts);
    }
};

/// Folds events into a Summary.
class SummaryFold
{
public:
    void apply(const Event &event);
    Summary summary() const;

private:
    void apply(const StartedEvent &event);
    void apply(const StepEvent &event);
    void apply(const MemoryEvent &event);

    void apply(const UsageEvent &event);

    Summary m_summary;
    int m_utilizationSamples = 0;
    std::vector<StepEvent> m_steps;
};

} // namespace kindling
