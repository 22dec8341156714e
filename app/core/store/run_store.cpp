#include "app/core/store/run_store.h"

#include "base/files.h"
#include "base/installation.h"
#include "base/suggestion.h"

#include <QDateTime>
#include <QDir>
#include <QUuid>

namespace kindling {

RunStore::RunStore() : m_path(installation::home("runs")) {}

Result<QStringList> RunStore::ids() const
{
    KINDLING_ASSIGN(QStringList found, listFolder(m_path));
    found.removeIf([this](const QString &name) { return !folderOf(name).hasRecord(); });
    return found;
}

Result<ClaimedRun> RunStore::create() const
{
    const QString id =
        QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss-") + QUuid::createUuid().toString(QUuid::Id128).left(6);
    const RunFolder folder = folderOf(id);
    KINDLING_TRY(makeFolder(folder.outputsFolder()));
    KINDLING_TRY(appendToFile(folder.eventsFile(), {}));
    KINDLING_TRY(appendToFile(folder.logFile(), {}));
    auto claim = folder.claim();
    if (!claim)
        return fail(Error::Kind::Storage, Tr::tr("Cannot lock a file in %1.").arg(folder.path()));
    return ClaimedRun{folder, *std::move(claim)};
}

Result<RunFolder> RunStore::find(const QString &id) const
{
    KINDLING_ASSIGN(const QStringList all, ids());
    if (all.contains(id))
        return folderOf(id);
    QStringList endings = all;
    endings.removeIf([&](const QString &other) { return id.size() < 4 || !other.endsWith(id, Qt::CaseInsensitive); });
    if (endings.size() == 1)
        return folderOf(endings.first());
    const auto closest = closestChoice(id, all);
    return fail(Error::Kind::NotFound, Tr::tr("There is no run \"%1\".").arg(id),
                closest ? Tr::tr("Did you mean \"%1\"?").arg(*closest) : Tr::tr("`kindling runs` lists them."));
}

Result<RunStore::Listing> RunStore::list() const
{
    KINDLING_ASSIGN(const QStringList all, ids());
    Listing listing;
    for (const QString &id : all) {
        if (auto run = folderOf(id).load())
            listing.runs << *std::move(run);
        else
            listing.unreadable << run.error();
    }
    std::ranges::sort(listing.runs, std::greater(), [](const Run &run) { return std::tie(run.created, run.id); });
    return listing;
}

} // namespace kindling
