#include "app/gui/results/metrics_view.h"

#include "app/gui/charts/chart_pointer.h"
#include "app/gui/charts/chart_widget.h"
#include "app/gui/controls/widgets.h"

#include <QComboBox>

namespace kindling::gui {

MetricsView::MetricsView() : m_choice(new QComboBox), m_chart(new ChartWidget("metric"))
{
    m_choice->setObjectName("metricNames");
    m_choice->setAccessibleName(tr("Metric"));
    m_choice->setMinimumWidth(240);
    QBoxLayout *column = makeColumn(this, {0, 10, 0, 0});
    column->addWidget(m_choice, 0, Qt::AlignLeft);
    column->addWidget(m_chart, 1);
    connect(m_choice, &QComboBox::activated, this, [this] {
        m_chart->pointer().resetZoom();
        emit choiceChanged();
    });
}

bool MetricsView::setRuns(const charts::Runs &runs)
{
    QStringList names;
    for (const RunSnapshot *run : runs) {
        for (const QString &name : run->metrics | std::views::keys)
            names << name;
    }
    names.removeDuplicates();
    names.sort(Qt::CaseInsensitive);
    if (names != m_names) {
        const qsizetype chosen = names.indexOf(m_choice->currentText());
        m_names = names;
        m_choice->clear();
        m_choice->addItems(names);
        m_choice->setCurrentIndex(std::max(0, static_cast<int>(chosen)));
    }
    m_chart->setSpec(charts::metric(runs, m_choice->currentText()));
    return !names.isEmpty();
}

} // namespace kindling::gui
