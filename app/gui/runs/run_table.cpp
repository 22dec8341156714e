#include "app/gui/runs/run_table.h"

#include "app/gui/theme/theme.h"

#include <QHeaderView>

namespace kindling::gui {
namespace {

class SortedRuns final : public QSortFilterProxyModel
{
public:
    SortedRuns(RunListModel &runs, QObject *parent) : QSortFilterProxyModel(parent), m_runs(runs)
    {
        setSourceModel(&runs);
        setSortRole(RunListModel::sortRole);
    }

    QVariant data(const QModelIndex &index, int role) const override
    {
        if (role != Qt::ForegroundRole || index.column() != RunListModel::State)
            return QSortFilterProxyModel::data(index, role);
        const Summary &state = m_runs.run(mapToSource(index)).summary;
        const Colours &colours = Theme::colours();
        return state.isActive()                    ? colours.accent
               : state.status == Status::Succeeded ? colours.good
               : state.status == Status::Failed    ? colours.bad
                                                   : colours.quiet;
    }

protected:
    bool lessThan(const QModelIndex &left, const QModelIndex &right) const override
    {
        const QVariant first = left.data(sortRole());
        const QVariant second = right.data(sortRole());
        if (first.isValid() != second.isValid())
            return first.isValid() == (sortOrder() == Qt::AscendingOrder);
        return QVariant::compare(first, second) == QPartialOrdering::Less;
    }

private:
    RunListModel &m_runs;
};

} // namespace

RunTable::RunTable(RunListModel &runs) : m_runs(runs), m_sorted(new SortedRuns(runs, this))
{
    setObjectName("runList");
    setAccessibleName(tr("Runs"));
    setModel(m_sorted);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setSelectionMode(ExtendedSelection);
    sortByColumn(RunListModel::Created, Qt::DescendingOrder);
    setSortingEnabled(true);

    // Fitting the columns to their cells would format every run again at each change.
    const auto fitColumns = [this] {
        constexpr std::array<int, RunListModel::ColumnCount> characters{20, 11, 9, 10, 10, 14, 14, 9, 20};
        for (const auto &[column, count] : std::views::enumerate(characters))
            header()->resizeSection(static_cast<int>(column), qRound(count * 8.2 * Theme::instance().zoom()));
    };
    connect(&Theme::instance(), &Theme::changed, this, fitColumns);
    fitColumns();
}

QList<Run> RunTable::selectedRuns() const
{
    QList<Run> runs;
    for (const QModelIndex &index : selectionModel()->selectedRows())
        runs << m_runs.run(m_sorted->mapToSource(index));
    return runs;
}

bool RunTable::select(const QString &runId)
{
    const QModelIndex index = m_sorted->mapFromSource(m_runs.indexOf(runId));
    if (index.isValid())
        selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    return index.isValid();
}

} // namespace kindling::gui
