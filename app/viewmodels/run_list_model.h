#pragma once

#include "app/viewmodels/background_runs.h"

#include <QAbstractTableModel>

namespace kindling {

/// The user's runs as a table, the newest first. A reload keeps the rows of the runs that are still there, so a view
/// keeps its selection.
class RunListModel final : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum Column : std::uint8_t { Title, State, Loss, Peak, Time, Gpu, On, Created, Arguments, ColumnCount };

    /// A number, or text, that sorts as the cell's value does. It is invalid for an empty cell.
    static constexpr int sortRole = Qt::UserRole;

    explicit RunListModel(BackgroundRuns &runs);

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    const Run &run(const QModelIndex &index) const { return *m_shown.at(index.row()); }
    /// Invalid unless that run is shown.
    QModelIndex indexOf(const QString &runId) const;

    /// Shows only the runs that have each of the words in a cell, or in their id, note or cause.
    void setFilter(const QString &words);

    void reload() { m_catalog.reload(RunIndex::Depth::Thorough); }

    /// False until the runs have been listed.
    bool hasNoRuns() const { return m_catalog.isListed() && m_catalog.runs().isEmpty() && problem().isEmpty(); }
    /// Why runs are missing from the list. Empty if none is.
    QString problem() const { return m_catalog.problem(); }

signals:
    void reloaded();

private:
    void showMatchingRows();

    RunCatalog &m_catalog;
    RunCatalog::Runs m_shown;
    QStringList m_words;
};

} // namespace kindling
