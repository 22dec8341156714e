#pragma once

#include "app/core/store/run_folder.h"

namespace kindling {

/// A folder of runs. It is cheap to copy, and safe to use from any thread.
class RunStore
{
public:
    struct Listing
    {
        QList<Run> runs;         ///< the newest first
        QList<Error> unreadable; ///< one for each run that could not be read
    };

    /// The runs in the user's home.
    RunStore();
    explicit RunStore(QString path) : m_path(std::move(path)) {}

    QString path() const { return m_path; }

    /// Creates a folder with an id that sorts by time. list() includes it once a run is saved in it.
    Result<ClaimedRun> create() const;

    /// The run need not exist.
    RunFolder folderOf(const QString &id) const { return RunFolder(m_path + '/' + id); }

    /// By its id, or by the end of its id if that is unique.
    Result<RunFolder> find(const QString &id) const;

    Result<Listing> list() const;

private:
    Result<QStringList> ids() const;

    QString m_path;
};

} // namespace kindling
