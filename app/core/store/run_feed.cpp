#include "app/core/store/run_feed.h"

#include "app/core/store/run_outputs.h"
#include "base/text_encoding.h"

#include <QRegularExpression>

namespace kindling {

Result<RunSnapshot> RunFeed::refresh()
{
    // Read the record first: if it says that the run has ended, the events read after it are complete.
    KINDLING_ASSIGN(Run record, m_folder.load());
    KINDLING_TRY(m_events.readNew([this](const Event &event) { m_curves.apply(event); }));
    KINDLING_ASSIGN(QString logTail, readLogTail(m_folder.logFile(), 32 << 10));
    KINDLING_TRY(refreshTasks(record));
    if (record.spec.script()) // an experiment prints only what its events hold
        KINDLING_TRY(m_printed.readNew());
    const QList<Output> outputs = record.summary.isActive() ? QList<Output>() : runOutputs::list(record);
    if (outputs != m_outputs) {
        KINDLING_ASSIGN(m_logged, runOutputs::loggedMetrics(record, outputs));
        m_outputs = outputs;
    }
    Metrics metrics = m_logged;
    metrics.merge(m_printed.metrics());
    return RunSnapshot{.record = std::move(record),
                       .curves = m_curves,
                       .logTail = std::move(logTail),
                       .metrics = std::move(metrics),
                       .outputs = outputs,
                       .tasks = m_tasks};
}

Result<> RunFeed::refreshTasks(const Run &record)
{
    for (const Task &task : record.tasks) {
        const auto known = m_tasks.find(task.index);
        const bool isUnchanged = known != m_tasks.end() && !known->second->record.summary.isActive()
                                 && known->second->record.summary.status == task.status;
        const RunFolder folder = m_folder.taskFolder(task.index);
        if (isUnchanged || !QFile::exists(folder.recordFile()))
            continue;
        const auto feed = m_taskFeeds.try_emplace(task.index, std::make_shared<RunFeed>(folder)).first;
        KINDLING_ASSIGN(RunSnapshot snapshot, feed->second->refresh());
        m_tasks[task.index] = std::make_shared<const RunSnapshot>(std::move(snapshot));
    }
    return {};
}

Result<QString> readLogTail(const QString &file, qint64 bytes)
{
    QFile log(file);
    if (!log.exists())
        return QString();
    const auto cannotRead = [&] {
        return fail(Error::Kind::Storage, Tr::tr("Cannot read %1: %2.").arg(file, log.errorString()));
    };
    if (!log.open(QIODevice::ReadOnly))
        return cannotRead();
    constexpr qint64 unit = TextEncoding::longestByteOrderMark;
    const TextEncoding encoding = TextEncoding::of(log.peek(unit));
    const qint64 start = std::max<qint64>(0, log.size() - bytes);
    if (!log.seek(encoding.hasByteOrderMark ? (start + unit - 1) / unit * unit : start))
        return cannotRead();
    QByteArray tail = encoding.hasByteOrderMark ? encoding.decode(log.read(bytes)).toUtf8() : log.read(bytes);
    if (log.error() != QFileDevice::NoError)
        return cannotRead();
    QStringList lines;
    for (const QByteArray &line : tail.replace('\0', "").split('\n'))
        lines << decodeLogLine(line);
    if (start > 0 && lines.size() > 1)
        lines.removeFirst();
    // As a terminal would show it: without colour codes, and with only the last state of a progress bar.
    static const QRegularExpression hidden(R"(\x1b\[[0-?]*[@-~]|(?<![^\n\r])[^\n\r]*+\r(?!\r*\n|\z)|\r)");
    return lines.join('\n').remove(hidden);
}

QString lastLineOfLog(const QString &file)
{
    const Result<QString> tail = readLogTail(file, 2000);
    return tail ? tail->trimmed().section('\n', -1) : tail.error().text();
}

} // namespace kindling
