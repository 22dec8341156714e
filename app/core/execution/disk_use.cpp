#include "app/core/execution/disk_use.h"

#include "app/core/execution/slurm/job_plan.h"
#include "app/core/store/run_trash.h"
#include "base/installation.h"
#include "base/log.h"

#include <QBuffer>
#include <QDirListing>

namespace kindling::diskUse {
namespace {

constexpr int slowDiskFactor = 10;

qint64 bytesUnder(const QString &folder, const std::stop_token &stop)
{
    using enum QDirListing::IteratorFlag;
    qint64 bytes = 0;
    for (const QDirListing::DirEntry &entry : QDirListing(folder, FilesOnly | Recursive | IncludeHidden)) {
        if (stop.stop_requested())
            break;
        bytes += entry.size();
    }
    return bytes;
}

Result<QStringList> unneededFolders(const Site &site, const RunStore &runs)
{
    KINDLING_ASSIGN(RunStore::Listing kept, runs.list());
    KINDLING_ASSIGN(const RunStore::Listing deleted, RunTrash(runs).contents().list());
    kept.runs.removeIf([](const Run &run) { // another could be resumed
        return run.summary.status != Status::Succeeded || run.outputsLeft;
    });
    QStringList folders;
    for (const Run &run : kept.runs + deleted.runs) {
        if (run.spec.isOnCluster() && run.spec.target.clusterName() == site.id)
            folders << jobFolderOf(run, site).folder;
    }
    return folders;
}

/// Runs `action` for each of the folders that still is one of Kindling's, with $folder and its position as $index.
Result<ssh::Reply> forEachFolder(ssh::RemoteShell &shell, const QStringList &folders, const QString &action,
                                 const std::stop_token &stop)
{
    // They go by the input, since thousands would be too long for a command.
    QBuffer words;
    words.setData(("folders=(" + folders.join(' ') + ")\n").toUtf8());
    words.open(QIODevice::ReadOnly);
    const QString script = QString(R"sh(folders=(); eval "$(cat)"
        for index in "${!folders[@]}"; do
            folder=${folders[index]}
            if [[ -d $folder/.kindling && ! -L $folder ]]; then %1 || exit; fi
        done)sh")
                               .arg(action);
    return shell.run(script, {.stop = stop, .timeoutFactor = slowDiskFactor, .input = &words});
}

} // namespace

Result<Local> onThisComputer(const RunStore &runs, const std::stop_token &stop)
{
    const RunStore trash = RunTrash(runs).contents();
    KINDLING_ASSIGN(const RunStore::Listing deleted, trash.list());
    const qint64 trashBytes = bytesUnder(trash.path(), stop);
    return Local{.runsBytes = bytesUnder(runs.path(), stop) - trashBytes,
                 .trashBytes = trashBytes,
                 .deletedRuns = deleted.runs.size() + deleted.unreadable.size(),
                 .dataBytes = bytesUnder(installation::home("data"), stop),
                 .packagesBytes = bytesUnder(installation::addedPackages(), stop)};
}

Result<Remote> onCluster(ssh::RemoteShell &shell, const Site &site, const RunStore &runs, const std::stop_token &stop)
{
    const auto cannotMeasure = [&](const ssh::Reply &reply) {
        return fail(Error::Kind::Storage,
                    Tr::tr("Cannot measure the folders on %1: %2").arg(site.name, reply.errors.simplified()));
    };
    KINDLING_ASSIGN(const ssh::Reply totals, shell.run(QString(R"sh(for folder in %1/runs %1; do
                                  if [[ -e $folder ]]; then du -sk -- "$folder/" | cut -f 1; else echo 0; fi
                              done)sh")
                                                           .arg(storageWord(site.storage)),
                                                       {.stop = stop, .timeoutFactor = slowDiskFactor}));
    const QByteArrayList sizes = totals.output.simplified().split(' ');
    if (sizes.size() != 2)
        return cannotMeasure(totals);
    Remote use{.runsBytes = sizes[0].toLongLong() * kibibyte};
    use.otherBytes = std::max<qint64>(0, (sizes[1].toLongLong() * kibibyte) - use.runsBytes);

    KINDLING_ASSIGN(const QStringList folders, unneededFolders(site, runs));
    KINDLING_ASSIGN(const ssh::Reply each,
                    forEachFolder(shell, folders, R"sh(echo "$index" "$(du -sk -- "$folder" | cut -f 1)")sh", stop));
    if (each.exitCode != 0)
        return cannotMeasure(each);
    for (const QString &line : each.text().split('\n', Qt::SkipEmptyParts)) {
        use.unneeded << folders.value(line.section(' ', 0, 0).toInt());
        use.unneededBytes += line.section(' ', 1).toLongLong() * kibibyte;
    }
    return use;
}

Result<> clearCluster(ssh::RemoteShell &shell, const Site &site, const RunStore &runs, const Remote &agreed,
                      const std::stop_token &stop)
{
    KINDLING_ASSIGN(QStringList folders, unneededFolders(site, runs));
    folders.removeIf([&](const QString &folder) { return !agreed.unneeded.contains(folder); });
    qCInfo(logRun).noquote() << "Deleting" << folders.size() << "runs' folders on" << site.id;
    KINDLING_ASSIGN(const ssh::Reply reply, forEachFolder(shell, folders, R"sh(rm -rf -- "$folder")sh", stop));
    if (reply.exitCode != 0)
        return fail(Error::Kind::Storage,
                    Tr::tr("Cannot delete a folder on %1: %2").arg(site.name, reply.errors.section('\n', 0, 0)));
    return {};
}

} // namespace kindling::diskUse
