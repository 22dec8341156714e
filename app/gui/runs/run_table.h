#pragma once

#include "app/viewmodels/run_list_model.h"

#include <QSortFilterProxyModel>
#include <QTreeView>

namespace kindling::gui {

/// The runs, in columns that sort. Empty cells come last in either direction.
class RunTable final : public QTreeView
{
    Q_OBJECT

public:
    /// `runs` must outlive the table.
    explicit RunTable(RunListModel &runs);

    /// In the order in which they were selected.
    QList<Run> selectedRuns() const;

    /// Returns false if that run is not shown.
    bool select(const QString &runId);

private:
    RunListModel &m_runs;
    QSortFilterProxyModel *m_sorted;
};

} // namespace kindling::gui
