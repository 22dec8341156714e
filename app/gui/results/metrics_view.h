#pragma once

#include "app/gui/charts/run_charts.h"

#include <QWidget>

class QComboBox;

namespace kindling::gui {

class ChartWidget;

/// The metrics that runs printed or logged for TensorBoard: a choice, and a chart of the chosen one.
class MetricsView final : public QWidget
{
    Q_OBJECT

public:
    MetricsView();

    /// Returns false if none of the runs has a metric.
    bool setRuns(const charts::Runs &runs);

signals:
    /// Asks for another call of setRuns().
    void choiceChanged();

private:
    QStringList m_names;
    QComboBox *m_choice;
    ChartWidget *m_chart;
};

} // namespace kindling::gui
