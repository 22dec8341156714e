#include "app/core/analysis/fit/fit.h"

#include "app/core/analysis/fit/prediction.h"
#include "app/core/store/cards.h"
#include "base/units.h"
#include "protocol/setting.h"

#include <future>

namespace kindling {
namespace {

struct Trial
{
    bool fits = false;
    qint64 peakBytes = 0;
    double secondsPerSample = 0;
};

class Fitter
{
public:
    Fitter(const Experiment &experiment, Card card, std::stop_token stop)
        : m_experiment(experiment), m_card(std::move(card)), m_stop(std::move(stop))
    {}

    Result<FitReport> run()
    {
        KINDLING_ASSIGN(m_original, tryOut(m_experiment, m_card));
        KINDLING_ASSIGN(const Fix halved, halveBatch());
        auto largest = std::async(std::launch::async, [&] { return maxBatchSize(halved); });
        KINDLING_ASSIGN(const Fix mixed, mixedPrecision());
        KINDLING_ASSIGN(const Fix checkpointed, activationCheckpointing());
        KINDLING_ASSIGN(const Fix bigger, biggerCard());
        KINDLING_ASSIGN(const qint64 maxBatch, largest.get());
        KINDLING_ASSIGN(const Fix accumulated, accumulate(maxBatch));
        return FitReport{qt(m_card.id),        capacity(), m_original.fits,
                         m_original.peakBytes, maxBatch,   {halved, accumulated, mixed, checkpointed, bigger}};
    }

private:
    qint64 capacity() const
    {
        return m_experiment.memoryCapMib > 0 ? std::min(m_experiment.memoryCapMib * mebibyte, m_card.memoryBytes)
                                             : m_card.memoryBytes;
    }

    Experiment changed(const Json &changes) const
    {
        Experiment experiment = m_experiment;
        changes.get_to(experiment);
        return experiment;
    }

    Result<Trial> tryOut(const Experiment &experiment, const Card &card) const
    {
        KINDLING_ASSIGN(const RunSnapshot dry, preview(experiment, card, m_stop));
        const Summary &run = dry.record.summary;
        return Trial{run.status == Status::Succeeded, run.peakAllocatedBytes.value_or(0),
                     run.stepSeconds.estimated.value_or(0) / static_cast<double>(experiment.samplesPerStep())};
    }

    Result<Fix> measured(Fix fix, const Json &changes, const QString &price, const Card &card) const
    {
        KINDLING_ASSIGN(const Trial trial, tryOut(changed(changes), card));
        fix.applicable = true;
        fix.changes = changes;
        fix.peakAllocatedBytes = trial.peakBytes;
        fix.savedBytes = m_original.peakBytes - trial.peakBytes;
        fix.fits = trial.fits;
        fix.note = trial.fits ? price
                              : Tr::tr("It runs out at that peak: the next tensor does not fit beside it and the "
                                       "memory that PyTorch keeps reserved.")
                                    + ' ' + price;
        if (m_original.secondsPerSample > 0)
            fix.timeRatio = trial.secondsPerSample / m_original.secondsPerSample;
        return fix;
    }

    bool isAllowedBatch(qint64 size) const { return size >= 1 && !findConflict(changed({{"batch_size", size}})); }

    Result<Fix> halveBatch() const
    {
        Fix fix = Fix::named("halve-batch", Tr::tr("The batch cannot be smaller."));
        if (!isAllowedBatch(m_experiment.batchSize / 2))
            return fix;
        return measured(fix, {{"batch_size", m_experiment.batchSize / 2}},
                        Tr::tr("Each step learns from half as many samples, so the learning rate may need tuning."),
                        m_card);
    }

    /// Uses the fewest pieces that fit, or two if none do. The number of samples in a step stays the same.
    Result<Fix> accumulate(qint64 maxBatch) const
    {
        Fix fix = Fix::named("accumulate", Tr::tr("The batch cannot be split."));
        const QString price = m_experiment.isResNet()
                                  ? Tr::tr("The same samples in a step, but batch norm sees only one piece at a time.")
                                  : Tr::tr("The same gradients as before, from smaller pieces.");
        const auto mostPieces =
            static_cast<qint64>(findSetting("accumulation_steps")->maximum) / m_experiment.accumulationSteps;
        for (qint64 pieces = 2; pieces <= std::min<qint64>(m_experiment.batchSize, mostPieces); ++pieces) {
            const qint64 size = m_experiment.batchSize / pieces;
            if (size * pieces != m_experiment.batchSize || !isAllowedBatch(size) || (fix.applicable && size > maxBatch))
                continue;
            KINDLING_ASSIGN(
                Fix tried,
                measured(fix, {{"batch_size", size}, {"accumulation_steps", m_experiment.accumulationSteps * pieces}},
                         price, m_card));
            if (tried.fits == true)
                return tried;
            if (!fix.applicable)
                fix = tried;
        }
        return fix;
    }

    Result<Fix> mixedPrecision() const
    {
        Fix fix = Fix::named("mixed-precision", Tr::tr("It is already on."));
        if (m_experiment.precision != Precision::Fp32)
            return fix;
        if (m_card.hasBf16TensorCores())
            return measured(fix, {{"precision", "bf16"}},
                            Tr::tr("Only activations shrink: weights and optimizer state stay in fp32."), m_card);
        return measured(fix, {{"precision", "fp16"}}, Tr::tr("This GPU has no bf16, and fp16 needs a gradient scaler."),
                        m_card);
    }

    Result<Fix> activationCheckpointing() const
    {
        Fix fix = Fix::named("activation-checkpointing", Tr::tr("It is already on."));
        if (m_experiment.activationCheckpointing)
            return fix;
        return measured(fix, {{"activation_checkpointing", true}},
                        Tr::tr("The same gradients, at the cost of a second forward pass through each block."), m_card);
    }

    /// Tries the smallest GPU that fits, or the largest if none does.
    Result<Fix> biggerCard() const
    {
        Fix fix = Fix::named("bigger-card", Tr::tr("Kindling knows of no bigger GPU."));
        KINDLING_ASSIGN(const std::vector<Card> cards, biggerCards(m_card, m_original.peakBytes));
        for (const Card &card : cards) {
            Json changes{{"card", card.id}};
            if (m_experiment.memoryCapMib > 0)
                changes["memory_cap_mib"] = 0;
            KINDLING_ASSIGN(
                fix,
                measured(fix, changes,
                         Tr::tr("The same work on the %1. Bigger GPUs have longer queues.").arg(qt(card.name)), card));
            if (fix.fits == true)
                break;
        }
        return fix;
    }

    Result<qint64> maxBatchSize(const Fix &halved) const
    {
        // Memory is a fixed part plus a part proportional to the batch, so two peaks give a first guess.
        const qint64 batch = m_experiment.batchSize;
        const qint64 room =
            capacity() - m_card.contextBytes - (m_experiment.otherProcessMib * mebibyte) - m_original.peakBytes;
        const qint64 bytesPerSample = halved.savedBytes.value_or(0) / (batch - (batch / 2));
        const qint64 guess = bytesPerSample > 0 ? batch + (room / bytesPerSample) : batch;

        auto most = static_cast<qint64>(findSetting("batch_size")->maximum);
        if (m_experiment.data != DataKind::Random)
            most = m_experiment.trainingSamples() / m_experiment.accumulationSteps;
        const qint64 least = isAllowedBatch(1) ? 1 : 2;

        // Fragmentation makes the limit irregular, and the answer must agree with the verdict on the original batch.
        return largestPassing(
            m_original.fits ? batch : least, m_original.fits ? most : batch - 1, guess, [this](qint64 size) {
                return predict(changed({{"batch_size", size}}), m_card, m_stop).transform([](const RunSnapshot &dry) {
                    return dry.record.summary.status == Status::Succeeded;
                });
            });
    }

    Experiment m_experiment;
    Card m_card;
    std::stop_token m_stop;
    Trial m_original;
};

} // namespace

Fix Fix::named(const QString &id, const QString &whyNot)
{
    const QHash<QString, QString> titles{{"halve-batch", Tr::tr("Halve the batch")},
                                         {"accumulate", Tr::tr("Accumulate gradients")},
                                         {"mixed-precision", Tr::tr("Mixed precision")},
                                         {"activation-checkpointing", Tr::tr("Activation checkpointing")},
                                         {"bigger-card", Tr::tr("A bigger GPU")},
                                         {"shard", Tr::tr("Shard the model")}};
    return {.id = id, .title = titles[id], .note = whyNot};
}

QString Fix::describeChanges() const
{
    QStringList assignments;
    for (const auto &change : changes.items())
        assignments << qt(change.key()) + '=' + plainText(change.value());
    return assignments.join(' ');
}

QString FitReport::describe() const
{
    QString verdict = (fits ? Tr::tr("It fits: its predicted peak is %1, and %2 holds %3.")
                            : Tr::tr("It does not fit: its predicted peak is %1, and %2 holds %3."))
                          .arg(formatBytes(peakAllocatedBytes), card, formatBytes(capacityBytes));
    if (!fits && peakAllocatedBytes <= capacityBytes)
        verdict += ' ' + Tr::tr("The CUDA context and fragmentation take the rest.");
    if (!maxBatchSize)
        return verdict;
    return verdict + ' '
           + (maxBatchSize > 0 ? Tr::tr("The largest batch that fits is %1.").arg(formatCount(*maxBatchSize))
                               : Tr::tr("No batch is small enough."));
}

Result<FitReport> fit(const Experiment &experiment, const Card &card, const std::stop_token &stop)
{
    return Fitter(experiment, card, stop).run();
}

Result<std::vector<Card>> biggerCards(const Card &card, qint64 peakBytes)
{
    KINDLING_ASSIGN(std::vector<Card> cards, allCards());
    std::ranges::stable_sort(cards, {}, &Card::memoryBytes);
    const qint64 hopeless =
        std::min<qint64>(peakBytes * 3 / 4, cards.back().memoryBytes - 1); // workspaces differ between GPUs
    std::erase_if(cards,
                  [&](const Card &other) { return other.memoryBytes <= std::max<qint64>(card.memoryBytes, hopeless); });
    return cards;
}

Result<qint64> largestPassing(qint64 least, qint64 most, qint64 guess,
                              const std::function<Result<bool>(qint64)> &passes)
{
    qint64 good = least - 1;
    qint64 bad = most + 1;
    qint64 next = guess;
    // Step away from the guess until the limit lies between two trials, then bisect.
    for (qint64 stride = std::max<qint64>(1, guess / 16); bad - good > 1; stride *= 2) {
        next = std::clamp(next, good + 1, bad - 1);
        KINDLING_ASSIGN(const bool passed, passes(next));
        (passed ? good : bad) = next;
        const bool bracketed = good >= least && bad <= most;
        next = bracketed ? std::midpoint(good, bad) : next + (passed ? stride : -stride);
    }
    return good < least ? 0 : good;
}

} // namespace kindling
