#include "app/core/store/run_index.h"

#include "base/files.h"

#include <QFileInfo>
#include <QTimeZone>

namespace kindling {
namespace {

QDateTime modifiedAt(const QString &path)
{
    return QFileInfo(path).lastModified(QTimeZone::UTC);
}

/// A file system's clock is coarse, so a file that has just changed may change again and keep its time.
bool isRecent(const QDateTime &time)
{
    return time.isValid() && std::abs(time.secsTo(QDateTime::currentDateTimeUtc())) < 3;
}

} // namespace

Result<std::optional<RunIndex::Listing>> RunIndex::refresh(Depth depth)
{
    const QDateTime stamp = modifiedAt(m_store.path());
    bool hasChanged = depth == Depth::Thorough;
    QStringList ids = m_unsettled.values();
    if (depth == Depth::Thorough || stamp != m_folderStamp) {
        m_folderStamp.reset();
        KINDLING_ASSIGN(ids, listFolder(m_store.path()));
        m_folderStamp = isRecent(stamp) ? std::nullopt : std::optional(stamp);
        ids.removeIf([](const QString &id) { return id.startsWith('.'); });
        const QSet<QString> present(ids.begin(), ids.end());
        m_unsettled &= present;
        hasChanged |= std::erase_if(m_entries, [&](const auto &entry) { return !present.contains(entry.first); }) > 0;
    }
    for (const QString &id : std::as_const(ids))
        hasChanged |= update(id);
    return hasChanged ? std::optional(listing()) : std::nullopt;
}

bool RunIndex::update(const QString &id)
{
    const RunFolder folder = m_store.folderOf(id);
    const QFileInfo record(folder.recordFile());
    const Stamp stamp{record.lastModified(QTimeZone::UTC), record.size(), modifiedAt(folder.labelsFile())};
    const auto known = m_entries.find(id);
    if (known != m_entries.end() && known->second.stamp == stamp && !m_unsettled.contains(id))
        return false;

    Entry entry{stamp, nullptr};
    if (folder.hasRecord())
        entry.run = folder.load().transform([](Run run) { return std::make_shared<const Run>(std::move(run)); });
    const std::shared_ptr<const Run> run = entry.run.value_or(nullptr);
    const bool isSettled =
        run ? !run->needsCollecting() && !isRecent(std::get<0>(stamp)) && !isRecent(std::get<2>(stamp))
            : !isRecent(modifiedAt(folder.path()));
    isSettled ? void(m_unsettled.remove(id)) : void(m_unsettled.insert(id));
    m_entries.insert_or_assign(id, std::move(entry));
    return true;
}

RunIndex::Listing RunIndex::listing() const
{
    Listing all;
    for (const Entry &entry : m_entries | std::views::values) {
        if (!entry.run)
            all.unreadable << entry.run.error();
        else if (*entry.run)
            all.runs << *entry.run;
    }
    std::ranges::sort(all.runs, std::greater(), [](const auto &run) { return std::tie(run->created, run->id); });
    return all;
}

} // namespace kindling
