#include "app/core/runs/run_feed.h"

namespace kindling {

Result<RunSnapshot> RunFeed::refresh()
{
    // The record first: if it says that the run has ended, the events read after it are complete.
    KINDLING_ASSIGN(RunRecord record, m_folder.load());
    m_events.readNew([this](const Event &event) { m_curves.apply(event); });
    return RunSnapshot{std::move(record), m_curves, readLogTail(m_folder.logFile(), 32 << 10)};
}

QString readLogTail(const QString &file, qint64 bytes)
{
    QFile log(file);
    const qint64 start = std::max<qint64>(0, log.size() - bytes);
    if (!log.open(QIODevice::ReadOnly) || !log.seek(start))
        return {};
    const QByteArray tail = log.read(bytes);
    return QString::fromUtf8(start == 0 ? tail : tail.sliced(tail.indexOf('\n') + 1));
}

} // namespace kindling
