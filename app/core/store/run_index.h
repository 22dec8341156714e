#pragma once

#include "app/core/store/run_store.h"

#include <QDateTime>

namespace kindling {

/// The runs of a store, kept in memory. While nothing changes, a refresh looks at one folder and at the active runs,
/// however many runs there are.
class RunIndex
{
public:
    struct Listing
    {
        QList<std::shared_ptr<const Run>> runs; ///< the newest first
        QList<Error> unreadable;
    };

    enum class Depth : std::uint8_t {
        Announced, ///< sees what Kindling changes
        Thorough,  ///< also sees files that were edited by hand
    };

    explicit RunIndex(RunStore store) : m_store(std::move(store)) {}

    /// std::nullopt if nothing has changed since the last call.
    Result<std::optional<Listing>> refresh(Depth depth);

private:
    using Stamp = std::tuple<QDateTime, qint64, QDateTime>;

    struct Entry
    {
        Stamp stamp;
        Result<std::shared_ptr<const Run>> run; ///< null until the run's record has been written
    };

    bool update(const QString &id);
    Listing listing() const;

    RunStore m_store;
    std::optional<QDateTime> m_folderStamp;
    std::map<QString, Entry> m_entries;
    QSet<QString> m_unsettled;
};

} // namespace kindling
