#include "training/session.h"

#include "training/checkpoints.h"
#include "training/loader.h"
#include "training/memory_ledger.h"

#include <chrono>
#include <thread>

namespace kindling::training {
namespace {

using Clock = std::chrono::steady_clock;

/// The optimizer's state appears in the first step, so the second is the first typical one.
constexpr std::int64_t alwaysTracedSteps = 2;
constexpr auto traceInterval = std::chrono::seconds(2);

struct TakenStep
{
    StepEvent event;
    Mark began;
    Mark ended;
};

class Session
{
public:
    Session(const WorkOrder &order, const Device &device, const EventSink &report, std::ostream &log)
        : m_order(order),
          m_experiment(order.experiment),
          m_device(device),
          m_report(report),
          m_log(log),
          m_batches(m_experiment, order.dataFolder, order.dry, m_experiment.pinMemory && device.torch.is_cuda()),
          m_loader(m_experiment.loadingSecondsPerStep(), m_experiment.numWorkers,
                   StepParts{.workers = m_experiment.numWorkers, .cpus = order.cpus}.parallelLoads()),
          m_checkpoints(order.checkpointFolder),
          m_saved(loadCheckpoint()),
          m_ledger(std::make_shared<MemoryLedger>(device)),
          m_watching(c10::DebugInfoKind::PROFILER_STATE, m_ledger),
          m_learner(m_experiment, !order.dry && !m_saved),
          m_step(m_saved ? m_saved->at("step").toInt() : 0)
    {}

    FinishedEvent run()
    {
        try {
            setUp();
            const std::int64_t total = m_experiment.totalSteps();
            const std::int64_t last = std::min(total, m_order.stopAfter.value_or(total));
            while (m_step < last) {
                takeStep();
                const std::int64_t every = m_experiment.checkpointEvery;
                if ((every > 0 && m_step % every == 0) || m_step == m_order.stopAfter)
                    saveCheckpoint();
            }
            if (m_step < total)
                return {.status = Status::Stopped};
            test();
            return {.status = Status::Succeeded};
        } catch (const c10::OutOfMemoryError &error) {
            if (!m_device.torch.is_cuda())
                throw;
            reportSteps();
            reportMemory(/*withTrace=*/true);
            const std::string message = error.what_without_backtrace();
            m_log << "torch.OutOfMemoryError: " << message << '\n';
            const bool crowdedOut = 2 * m_experiment.otherProcessMib * mebibyte > m_device.capacityBytes;
            return {.status = Status::Failed,
                    .cause = crowdedOut ? causes::cudaOomSharedGpu : causes::cudaOom,
                    .message = message};
        }
    }

private:
    std::optional<StateDict> loadCheckpoint()
    {
        return m_order.dry ? std::nullopt : m_checkpoints.loadLatest([this](const std::string &text) { note(text); });
    }

    void setUp()
    {
        std::int64_t parameters = 0;
        for (const at::Tensor &parameter : m_learner.optimizer().parameters())
            parameters += parameter.numel();
        m_report(StartedEvent{.device = m_device.info,
                              .measuredOn = m_device.measuredOn,
                              .capacityBytes = m_device.capacityBytes,
                              .parameters = parameters,
                              .totalSteps = m_experiment.totalSteps(),
                              .stepsDone = m_step});
        m_log << "Training " << parameters << " parameters on " << m_device.info.name << '\n';

        m_learner.moveTo(m_device.torch);
        if (m_saved) {
            m_learner.loadStateDict(*m_saved);
            // The ledger watches this thread, where Torch would warn of freeing what the ledger never saw allocated.
            std::thread([this] { m_saved.reset(); }).join();
            m_log << "Resuming after step " << m_step << '\n';
        }
        reportMemory(/*withTrace=*/false);
        if (m_device.takeEstimate)
            m_device.takeEstimate(); // moving the model is no part of a step
    }

    void takeStep()
    {
        Mark began(m_device.torch);
        const double asked = m_device.now();
        const double delivered = m_loader.take(asked);
        m_device.waitUntil(delivered);
        ++m_step;
        const Learner::Outcome outcome = m_learner.step(m_batches.forStep(m_step), m_experiment.readsLossAt(m_step),
                                                        [this](Phase phase) { m_ledger->enter(phase); });
        m_unreported.emplace_back(describeStep(outcome, delivered - asked), std::move(began), Mark(m_device.torch));

        reportMemory(++m_stepsTaken <= alwaysTracedSteps || Clock::now() - m_lastTrace > traceInterval);
        if (!outcome.loss)
            return;
        m_log << "step " << m_step;
        if (!m_order.dry)
            m_log << " loss " << *outcome.loss;
        m_log << '\n' << std::flush;
        reportSteps();
        if (!std::isfinite(*outcome.loss) && !std::exchange(m_diverged, true))
            note("The loss stopped being a number at step " + std::to_string(m_step) + ". Try a lower learning rate.");
    }

    StepEvent describeStep(const Learner::Outcome &outcome, double dataWait) const
    {
        StepEvent event{.step = m_step};
        TimedStep estimate;
        if (m_device.takeEstimate) {
            estimate = m_device.takeEstimate();
            event.estimatedSeconds = estimate.seconds;
        }
        StepParts &parts = event.parts.emplace(estimate);
        parts.dataWait = dataWait;
        parts.loading = m_experiment.loadingSecondsPerStep();
        parts.workers = m_experiment.numWorkers;
        parts.cpus = m_order.cpus;
        if (!m_order.dry) {
            event.loss = outcome.loss;
            event.scale = outcome.scale;
            event.skipped = outcome.skipped;
            event.diverged = !std::isfinite(outcome.loss.value_or(0));
        }
        return event;
    }

    /// A step's time is known only when the GPU has finished it, so this waits for the GPU.
    void reportSteps()
    {
        for (auto &[event, began, ended] : std::exchange(m_unreported, std::vector<TakenStep>())) {
            if (!m_order.dry)
                event.seconds = ended.secondsSince(began);
            m_report(event);
        }
    }

    void reportMemory(bool withTrace)
    {
        MemoryLedger::Account account = m_ledger->close(m_step, m_learner, withTrace);
        if (withTrace) {
            m_lastTrace = Clock::now();
            if (m_device.usedBytes)
                account.peak.deviceUsed = m_device.usedBytes();
        }
        m_report(account.peak);
        for (const MemoryEvent &moment : account.trace)
            m_report(moment);
        if (account.layers)
            m_report(*account.layers);
        if (account.outOfMemory)
            m_report(*account.outOfMemory);
    }

    void saveCheckpoint()
    {
        reportSteps();
        if (!m_order.dry)
            m_report(CheckpointEvent{m_step, m_checkpoints.save(m_step, m_learner.stateDict())});
    }

    void test()
    {
        if (m_order.dry || m_experiment.testSamples() == 0)
            return;
        const double accuracy = m_learner.testAccuracy(m_batches);
        m_log << "test accuracy " << accuracy << '\n';
        m_report(EvaluationEvent{accuracy});
    }

    void note(const std::string &text)
    {
        m_log << text << '\n';
        m_report(NoteEvent{text});
    }

    const WorkOrder &m_order;
    const Experiment &m_experiment;
    const Device &m_device;
    const EventSink &m_report;
    std::ostream &m_log;

    // The data and the checkpoint are read before the ledger starts. On the CPU they would count as the model's memory.
    Batches m_batches;
    Loader m_loader;
    Checkpoints m_checkpoints;
    std::optional<StateDict> m_saved;
    std::shared_ptr<MemoryLedger> m_ledger;
    c10::DebugInfoGuard m_watching;
    Learner m_learner;

    std::int64_t m_step;
    std::int64_t m_stepsTaken = 0;
    std::vector<TakenStep> m_unreported;
    Clock::time_point m_lastTrace;
    bool m_diverged = false;
};

} // namespace

FinishedEvent train(const WorkOrder &order, const Device &device, const EventSink &report, std::ostream &log)
{
    return Session(order, device, report, log).run();
}

} // namespace kindling::training
