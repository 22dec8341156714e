#pragma once

#include "app/gui/charts/run_charts.h"

#include <QTreeWidget>

namespace kindling::gui {

/// A row for each of several runs, with the settings in which they differ, and their results.
class ComparisonView final : public QTreeWidget
{
    Q_OBJECT

public:
    ComparisonView();

    void setRuns(const charts::Runs &runs);

private:
    QList<QStringList> m_cells;
};

} // namespace kindling::gui
