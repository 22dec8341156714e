#include "app/gui/results/comparison_view.h"

#include "app/core/analysis/run_settings.h"
#include "app/core/analysis/summary.h"
#include "base/units.h"

#include <QHeaderView>

namespace kindling::gui {
namespace {

/// Each is a heading, and then a cell for each run.
QList<QStringList> comparedColumns(const charts::Runs &runs)
{
    QList<QStringList> columns;
    const auto add = [&](const QString &heading, const std::function<QString(const RunSnapshot &)> &cell) {
        QStringList &column = columns.emplace_back(QStringList{heading});
        for (const RunSnapshot *run : runs)
            column << cell(*run);
        if (column.count(QString()) == runs.size())
            columns.removeLast();
    };
    add(ComparisonView::tr("Run"), [](const RunSnapshot &run) { return run.record.spec.title; });
    for (const auto &[name, values] : differingSettings(charts::recordsOf(runs)))
        columns << QStringList{name} + values;
    add(ComparisonView::tr("Status"),
        [](const RunSnapshot &run) { return summary::status(run.record.summary.status); });
    add(ComparisonView::tr("Loss"), [](const RunSnapshot &run) {
        return run.record.summary.finalLoss ? QString::number(*run.record.summary.finalLoss, 'g', 4) : QString();
    });
    add(ComparisonView::tr("Peak"), [](const RunSnapshot &run) {
        return run.record.summary.peakAllocatedBytes.transform(formatBytes).value_or(QString());
    });
    constexpr qsizetype mostMetrics = 12;
    for (const QString &name : runs.first()->metrics | std::views::keys | std::views::take(mostMetrics)) {
        if (name.compare("loss", Qt::CaseInsensitive) != 0)
            add(name, [&](const RunSnapshot &run) {
                return run.metrics.contains(name) ? QString::number(run.metrics.at(name).curve.last().y(), 'g', 4)
                                                  : QString();
            });
    }
    return columns;
}

} // namespace

ComparisonView::ComparisonView()
{
    setObjectName("comparison");
    setAccessibleName(tr("The settings that differ, and the results"));
    setRootIsDecorated(false);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
}

void ComparisonView::setRuns(const charts::Runs &runs)
{
    const QList<QStringList> columns = runs.size() > 1 ? comparedColumns(runs) : QList<QStringList>();
    if (std::exchange(m_cells, columns) != columns) {
        clear();
        setColumnCount(static_cast<int>(columns.size()));
        for (qsizetype row = 0; row < columns.value(0).size(); ++row) {
            QTreeWidgetItem *item = row == 0 ? headerItem() : new QTreeWidgetItem(this);
            for (const auto &[index, column] : std::views::enumerate(columns))
                item->setText(static_cast<int>(index), column[row]);
        }
    }
    for (int row = 0; row < topLevelItemCount(); ++row)
        topLevelItem(row)->setData(0, Qt::DecorationRole, charts::colourOf(row, runs.size()));
}

} // namespace kindling::gui
