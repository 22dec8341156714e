#include "app/core/execution/local/sweep_backend.h"

#include "app/core/analysis/summary.h"
#include "app/core/execution/sweep.h"
#include "base/files.h"

#include <QFileInfo>

namespace kindling {
namespace {

/// Its outcome is left out, because it is not the sweep's.
Result<> copyFigures(const RunFolder &task, const RunFolder &sweep)
{
    std::string lines;
    KINDLING_TRY(EventReader(task.eventsFile()).readNew([&](const Event &event) {
        if (!std::holds_alternative<FinishedEvent>(event) && !std::holds_alternative<NoteEvent>(event))
            lines += toLine(event);
    }));
    return appendToFile(sweep.eventsFile(), lines);
}

} // namespace

SweepBackend::~SweepBackend()
{
    std::ignore = cancel(); // the run itself is finished next, and reports a disk that is full
}

Backend::Progress SweepBackend::start()
{
    Run &run = m_recorder.run();
    m_waiting = run.unfinishedTasks();
    for (const int index : std::as_const(m_waiting))
        run.tasks[index].take({});
    run.beginAttempt({.log = {QFileInfo(m_recorder.folder().logFile()).size()}});
    KINDLING_TRY(m_recorder.update(Status::Running, {}));
    return std::nullopt;
}

Backend::Progress SweepBackend::poll()
{
    if (m_cancelled)
        return cancelledOutcome();
    if (!m_running && m_waiting.isEmpty())
        return conclude();
    const Progress progress =
        m_running ? m_running->backend.poll() : begin(m_recorder.run().tasks[m_waiting.takeFirst()]);
    if (!progress && (!m_running || progress.error().kind == Error::Kind::Interrupted))
        return progress;
    const std::optional<Outcome> outcome = progress ? *progress : failedOutcome(progress.error().text());
    KINDLING_TRY(outcome ? end(*outcome) : report());
    return std::nullopt;
}

Result<> SweepBackend::cancel()
{
    m_cancelled = true;
    for (const int index : std::exchange(m_waiting, {}))
        m_recorder.run().tasks[index].take({.status = Status::Cancelled, .cause = causes::cancelled});
    return m_running ? end(cancelledOutcome()) : Result<>();
}

Backend::Progress SweepBackend::begin(Task &task)
{
    KINDLING_ASSIGN(Recorder recorder, openTask(m_recorder, m_recorder.run(), task));
    m_running.emplace(task, std::move(recorder), m_stop);
    m_running->copiedBytes = QFileInfo(m_running->recorder.folder().logFile()).size();
    KINDLING_TRY(appendToFile(m_recorder.folder().logFile(),
                              Tr::tr("Task %1: %2\n").arg(task.index).arg(task.title()).toUtf8()));
    return m_running->backend.start();
}

Result<> SweepBackend::report()
{
    QFile log(m_running->recorder.folder().logFile());
    if (log.size() > m_running->copiedBytes) {
        if (!log.open(QIODevice::ReadOnly) || !log.seek(m_running->copiedBytes))
            return fail(Error::Kind::Storage, Tr::tr("Cannot read %1: %2.").arg(log.fileName(), log.errorString()));
        KINDLING_TRY(appendToFile(m_recorder.folder().logFile(), log.readAll()));
        m_running->copiedBytes = log.pos();
    }
    Task &task = m_running->task;
    task.take(m_running->recorder.run().summary);
    return m_recorder.update(Status::Running, Tr::tr("Task %1, of tasks 0 to %2: %3.")
                                                  .arg(task.index)
                                                  .arg(m_recorder.run().tasks.size() - 1)
                                                  .arg(task.title()));
}

Result<> SweepBackend::end(const Outcome &outcome)
{
    KINDLING_TRY(m_running->backend.collect());
    KINDLING_TRY(m_running->recorder.finish(outcome));
    if (m_running->task.index == 0)
        KINDLING_TRY(copyFigures(m_running->recorder.folder(), m_recorder.folder()));
    KINDLING_TRY(report());
    m_running.reset();
    return m_recorder.save();
}

Outcome SweepBackend::conclude() const
{
    const Run &run = m_recorder.run();
    if (const auto failed = std::ranges::find(run.tasks, Status::Failed, &Task::status); failed != run.tasks.end())
        return failedOutcome(summary::tasks(run), failed->cause);
    return {.status = run.unfinishedTasks().isEmpty() ? Status::Succeeded : Status::Stopped};
}

} // namespace kindling
