#pragma once

#include "protocol/cause.h"
#include "protocol/step_parts.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// Events are stored, and docs/formats.md describes them: new fields may be added, but existing ones must not change.

namespace kindling {

enum class Status : std::uint8_t { Unknown, Queued, Running, Succeeded, Stopped, Failed, Cancelled };
NLOHMANN_JSON_SERIALIZE_ENUM(Status, {{Status::Unknown, "unknown"},
                                      {Status::Queued, "queued"},
                                      {Status::Running, "running"},
                                      {Status::Succeeded, "succeeded"},
                                      {Status::Stopped, "stopped"},
                                      {Status::Failed, "failed"},
                                      {Status::Cancelled, "cancelled"}})

enum class DeviceKind : std::uint8_t { Cpu, Cuda, Virtual };
NLOHMANN_JSON_SERIALIZE_ENUM(DeviceKind,
                             {{DeviceKind::Cpu, "cpu"}, {DeviceKind::Cuda, "cuda"}, {DeviceKind::Virtual, "virtual"}})

enum class Phase : std::uint8_t { Setup, Forward, Backward, Step };
NLOHMANN_JSON_SERIALIZE_ENUM(
    Phase, {{Phase::Setup, "setup"}, {Phase::Forward, "forward"}, {Phase::Backward, "backward"}, {Phase::Step, "step"}})

struct DeviceInfo
{
    DeviceKind kind = DeviceKind::Cpu;
    std::string name;
    std::optional<std::string> card;

    static void fields(auto &self, auto &&field)
    {
        field("kind", self.kind);
        field("name", self.name);
        field("card", self.card);
    }
};

struct BytesByKind
{
    std::int64_t weights = 0;
    std::int64_t gradients = 0;
    std::int64_t optimizer = 0;
    std::int64_t activations = 0;
    std::int64_t other = 0;

    bool operator==(const BytesByKind &) const = default;
    std::int64_t total() const { return weights + gradients + optimizer + activations + other; }

    static void fields(auto &self, auto &&field)
    {
        field("weights", self.weights);
        field("gradients", self.gradients);
        field("optimizer", self.optimizer);
        field("activations", self.activations);
        field("other", self.other);
    }
};

struct LayerBytes
{
    std::string name;
    BytesByKind bytes;

    bool operator==(const LayerBytes &) const = default;

    static void fields(auto &self, auto &&field)
    {
        field("name", self.name);
        field("bytes", self.bytes);
    }
};

/// The work has begun, or has been resumed after `stepsDone`.
struct StartedEvent
{
    static constexpr std::string_view type = "started";
    DeviceInfo device;
    std::string measuredOn; ///< the processor whose time the steps report
    std::optional<std::int64_t> capacityBytes;
    std::optional<std::int64_t> parameters;
    std::optional<std::int64_t> totalSteps;
    std::int64_t stepsDone = 0;

    static void fields(auto &self, auto &&field)
    {
        field("device", self.device);
        field("measured_on", self.measuredOn);
        field("capacity_bytes", self.capacityBytes);
        field("parameters", self.parameters);
        field("total_steps", self.totalSteps);
        field("steps_done", self.stepsDone);
    }
};

struct StepEvent
{
    static constexpr std::string_view type = "step";
    std::int64_t step = 0; ///< counted from 1
    std::optional<double> loss;
    std::optional<double> seconds;
    std::optional<double> estimatedSeconds;
    std::optional<StepParts> parts;
    std::optional<double> scale; ///< the gradient scaler's scale during this step
    bool skipped = false;        ///< the gradient scaler skipped this step
    bool diverged = false;       ///< the loss was not finite, which JSON cannot represent

    static void fields(auto &self, auto &&field)
    {
        field("step", self.step);
        field("loss", self.loss);
        field("seconds", self.seconds);
        field("estimated_seconds", self.estimatedSeconds);
        field("parts", self.parts);
        field("scale", self.scale);
        field("skipped", self.skipped);
        field("diverged", self.diverged);
    }
};

/// Memory at one moment. Every step reports its peak. Some steps also report a timeline, marked `traced`.
struct MemoryEvent
{
    static constexpr std::string_view type = "memory";
    std::int64_t step = 0;
    Phase phase = Phase::Setup;
    double progress = 0; ///< the fraction of the phase that is done, from 0 to 1
    bool traced = false;
    std::int64_t allocated = 0;
    std::optional<std::int64_t> reserved;
    std::optional<BytesByKind> bytes;
    std::optional<std::int64_t> deviceUsed; ///< used by all processes, as nvidia-smi shows it
    std::optional<int> rank;                ///< in a run of several processes. All other events are rank 0's

    static void fields(auto &self, auto &&field)
    {
        field("step", self.step);
        field("phase", self.phase);
        field("progress", self.progress);
        field("traced", self.traced);
        field("allocated", self.allocated);
        field("reserved", self.reserved);
        field("bytes", self.bytes);
        field("device_used", self.deviceUsed);
        field("rank", self.rank);
    }
};

/// The memory that each layer held at the highest peak so far.
struct LayersEvent
{
    static constexpr std::string_view type = "layers";
    std::vector<LayerBytes> layers;

    static void fields(auto &self, auto &&field) { field("layers", self.layers); }
};

struct OutOfMemoryEvent
{
    static constexpr std::string_view type = "out_of_memory";
    std::int64_t step = 0;
    Phase phase = Phase::Setup;
    std::optional<std::int64_t> requestedBytes;

    static void fields(auto &self, auto &&field)
    {
        field("step", self.step);
        field("phase", self.phase);
        field("requested_bytes", self.requestedBytes);
    }
};

struct CheckpointEvent
{
    static constexpr std::string_view type = "checkpoint";
    std::int64_t step = 0;
    std::string file;

    static void fields(auto &self, auto &&field)
    {
        field("step", self.step);
        field("file", self.file);
    }
};

struct EvaluationEvent
{
    static constexpr std::string_view type = "evaluation";
    double testAccuracy = 0;

    static void fields(auto &self, auto &&field) { field("test_accuracy", self.testAccuracy); }
};

/// What an exercise's check found out about the script.
struct FactsEvent
{
    static constexpr std::string_view type = "facts";
    std::map<std::string, Json> facts;

    static void fields(auto &self, auto &&field) { field("facts", self.facts); }
};

/// The node's resources that a job used, as far as the reporter can see them.
struct UsageEvent
{
    static constexpr std::string_view type = "usage";
    std::optional<double> gpuUtilization; ///< from 0 to 1
    std::optional<std::int64_t> gpuUsedBytes;
    std::optional<std::int64_t> hostBytes;
    std::optional<std::int64_t> elapsedSeconds;

    static void fields(auto &self, auto &&field)
    {
        field("gpu_utilization", self.gpuUtilization);
        field("gpu_used_bytes", self.gpuUsedBytes);
        field("host_bytes", self.hostBytes);
        field("elapsed_seconds", self.elapsedSeconds);
    }
};

/// A warning for the user that does not stop the run, such as a damaged checkpoint.
struct NoteEvent
{
    static constexpr std::string_view type = "note";
    std::string message;

    static void fields(auto &self, auto &&field) { field("message", self.message); }
};

struct FinishedEvent
{
    static constexpr std::string_view type = "finished";
    Status status = Status::Unknown;
    std::optional<Cause> cause;
    std::optional<std::string> message;

    bool operator==(const FinishedEvent &) const = default;

    static void fields(auto &self, auto &&field)
    {
        field("status", self.status);
        field("cause", self.cause);
        field("message", self.message);
    }
};

using Event = std::variant<StartedEvent, StepEvent, MemoryEvent, LayersEvent, OutOfMemoryEvent, CheckpointEvent,
                           EvaluationEvent, FactsEvent, UsageEvent, NoteEvent, FinishedEvent>;

/// One line of events.jsonl, stamped with the current time and ending in a newline.
std::string toLine(const Event &event);

/// Returns nothing for an incomplete line, a damaged line, or an event type from a later version.
std::optional<Event> parseEvent(std::string_view line);

/// For std::visit, with one lambda for each type.
template<typename... Visitors>
struct Overloaded : Visitors...
{
    using Visitors::operator()...;
};
template<typename... Visitors>
Overloaded(Visitors...) -> Overloaded<Visitors...>;

} // namespace kindling
