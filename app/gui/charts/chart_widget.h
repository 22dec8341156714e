#pragma once

#include "app/gui/charts/chart_spec.h"

#include <QWidget>

class QLabel;

namespace kindling::gui {

class ChartPointer;

/// Draws a ChartSpec. It is the only user of Qt Charts, which is deprecated and will one day have to be replaced.
class ChartWidget final : public QWidget
{
    Q_OBJECT

public:
    explicit ChartWidget(const QString &objectName);
    ~ChartWidget() override;

    /// Cheap while the widget is hidden.
    void setSpec(ChartSpec spec);
    const ChartSpec &spec() const { return m_spec; }

    ChartPointer &pointer() const;

protected:
    void contextMenuEvent(QContextMenuEvent *event) override;
    void showEvent(QShowEvent *event) override;

private:
    class Plot;

    void redraw();
    void fitPointsToView();

    ChartSpec m_spec;
    QLabel *m_title;
    Plot *m_plot;
    QLabel *m_legend;
};

} // namespace kindling::gui
