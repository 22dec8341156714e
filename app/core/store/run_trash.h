#pragma once

#include "app/core/store/run_store.h"

namespace kindling {

/// Deleted runs. They can be restored for 30 days, or until the trash is emptied.
class RunTrash
{
public:
    static constexpr int keptDays = 30;

    explicit RunTrash(const RunStore &runs) : m_runs(runs), m_trash(runs.path() + "/.trash") {}

    const RunStore &contents() const { return m_trash; }

    /// If one of the runs is active, none is deleted.
    Result<> add(const QStringList &ids) const;
    Result<> restore(const QStringList &ids) const;

    /// Deletes for good what has been there for at least that many days.
    Result<> empty(int days = 0) const;

private:
    RunStore m_runs;
    RunStore m_trash;
};

} // namespace kindling
