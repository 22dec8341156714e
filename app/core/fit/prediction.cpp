#include "app/core/fit/prediction.h"

#include "app/core/cards/cards.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/programs.h"
#include "protocol/work_order.h"

#include <QTemporaryDir>

namespace kindling {

Result<RunSnapshot> predict(Experiment experiment, const Card &card, const std::stop_token &stop)
{
    // The optimizer's state appears in step 1, and step 2 rearranges the allocator's cache around it.
    experiment.steps = std::min<std::int64_t>(experiment.totalSteps(), 3);
    experiment.epochs = 0;

    const QTemporaryDir scratch;
    if (!scratch.isValid())
        return fail(Error::Kind::Storage, Tr::tr("Cannot make a temporary folder: %1.").arg(scratch.errorString()));
    const QString order = scratch.filePath("order.json");
    const QString events = scratch.filePath("events.jsonl");
    KINDLING_TRY(appendToFile(
        order, toText(WorkOrder{.experiment = experiment, .device = DeviceKind::Virtual, .card = card, .dry = true})));
    const auto ran =
        runProgram({installation::program("kindling-worker"), {order, events}}, std::chrono::minutes(10), stop);

    RunSnapshot snapshot{.record = {.on = "virtual:" + qt(card.id), .dry = true, .experiment = experiment},
                         .isPrediction = true};
    RunFold fold;
    EventReader(events).readNew([&](const Event &event) {
        fold.apply(event);
        snapshot.curves.apply(event);
    });
    const Run &run = snapshot.record.run = fold.run();
    if (ran || run.ranOutOfGpuMemory())
        return snapshot;
    return run.message ? fail(Error::Kind::Unavailable, qt(*run.message)) : std::unexpected(ran.error());
}

Result<RunSnapshot> predictUnlimited(Experiment experiment, Card card, const std::stop_token &stop)
{
    experiment.memoryCapMib = 0;
    experiment.otherProcessMib = 0;
    return predict(experiment, withoutLimit(std::move(card)), stop);
}

Result<RunSnapshot> preview(const Experiment &experiment, const Card &card, const std::stop_token &stop)
{
    KINDLING_ASSIGN(RunSnapshot onCard, predict(experiment, card, stop));
    if (!onCard.record.run.ranOutOfGpuMemory())
        return onCard;
    KINDLING_ASSIGN(RunSnapshot whole, predictUnlimited(experiment, card, stop));
    whole.record.run.status = onCard.record.run.status;
    whole.record.run.cause = onCard.record.run.cause;
    whole.record.run.capacityBytes = onCard.record.run.capacityBytes;
    return whole;
}

} // namespace kindling
