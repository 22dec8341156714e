#include "app/gui/charts/chart_widget.h"

#include "app/gui/charts/chart_pointer.h"
#include "app/gui/charts/saving.h"
#include "app/gui/charts/ticks.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/theme/theme.h"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChartView>
#include <QContextMenuEvent>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QMenu>
#include <QScatterSeries>
#include <QToolTip>

namespace kindling::gui {
namespace {

using Style = ChartSpec::Style;

constexpr qsizetype mostMarkedPoints = 60;

QPen penFor(const ChartSpec::Series &series)
{
    const Qt::PenStyle line = series.style == Style::Dashed   ? Qt::DashLine
                              : series.style == Style::Dotted ? Qt::DotLine
                                                              : Qt::SolidLine;
    return {series.colour, series.style == Style::Line ? 2.2 : 1.3, line, Qt::FlatCap, Qt::BevelJoin};
}

QString legendFor(const ChartSpec &spec)
{
    constexpr std::array<char16_t, 5> symbols{0x25AC, 0x254D, 0x2505, 0x25CF, 0x25A0}; // in the order of Style
    QStringList entries;
    for (const ChartSpec::Series &series : spec.series) {
        entries << QString("<span style='color: %1'>%2</span>&nbsp;%3")
                       .arg(series.colour.name(), QChar(symbols.at(std::to_underlying(series.style))),
                            series.name.toHtmlEscaped().replace(' ', "&nbsp;"));
    }
    return entries.join("&nbsp;&nbsp; ");
}

} // namespace

class ChartWidget::Plot final : public QChartView
{
public:
    explicit Plot(const ChartSpec &spec)
        : m_spec(spec), m_pointer(new ChartPointer(*viewport(), spec, [this](QPoint point) {
              return chart()->mapToValue(mapToScene(point));
          }))
    {
        setRenderHint(QPainter::Antialiasing);
        setFrameShape(QFrame::NoFrame);
        setFocusPolicy(Qt::TabFocus);
        setMinimumHeight(90);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        chart()->legend()->hide();
        chart()->setBackgroundVisible(false);
        chart()->setMargins({2, 10, 22, 0});
        chart()->layout()->setContentsMargins(0, 0, 0, 0);
        chart()->addAxis(m_x, Qt::AlignBottom);
        chart()->addAxis(m_y, Qt::AlignLeft);
    }

    ChartPointer &pointer() const { return *m_pointer; }

    void redraw()
    {
        const std::optional<QRectF> view = m_pointer->view();
        setAccessibleName(m_spec.title.isEmpty() ? m_spec.emptyText : m_spec.title);
        setAccessibleDescription(m_pointer->valuesAt(m_spec.x.maximum).join(". "));
        setBackgroundBrush(Theme::colours().page);
        chart()->setVisible(!m_spec.series.isEmpty());
        setAxis(m_x, m_shownX, view ? axes::zoomed(m_spec.x, view->left(), view->right()) : m_spec.x);
        setAxis(m_y, m_shownY, view ? axes::zoomed(m_spec.y, view->top(), view->bottom()) : m_spec.y);
        m_x->setGridLineVisible(m_spec.x.labelsBetweenTicks);

        // Creating series is slow, but replacing their points is fast.
        if (!std::ranges::equal(m_spec.series, m_styles, {}, &ChartSpec::Series::style))
            makeSeries();
        for (qsizetype index = 0; index < m_spec.series.size(); ++index)
            fill(index);
        viewport()->update();
    }

protected:
    void drawForeground(QPainter *painter, const QRectF & /*exposed*/) override
    {
        painter->setFont(font());
        if (m_spec.series.isEmpty()) {
            painter->setPen(Theme::colours().quiet);
            painter->drawText(mapToScene(rect()).boundingRect().adjusted(40, 0, -40, 0),
                              Qt::AlignCenter | Qt::TextWordWrap, m_spec.emptyText);
            return;
        }
        if (hasFocus() || m_pointer->view()) {
            painter->setPen(Theme::colours().accent);
            painter->drawText(chart()->plotArea(), Qt::AlignTop | Qt::AlignRight,
                              m_pointer->view() ? ChartWidget::tr("Double-click or press Esc to zoom out")
                                                : ChartWidget::tr("+ and − zoom; Space shows values"));
        }
        if (m_pointer->view())
            painter->setClipRect(chart()->plotArea());
        if (m_spec.limit)
            drawLimit(*painter, *m_spec.limit);
        if (m_spec.refusal)
            drawRefusal(*painter, *m_spec.refusal);
    }

private:
    void setAxis(QCategoryAxis *axis, std::optional<Axis> &shown, const Axis &wanted) const
    {
        const Colours &colours = Theme::colours();
        axis->setLabelsColor(colours.quiet);
        axis->setGridLineColor(colours.line);
        axis->setLabelsFont(font());
        if (std::exchange(shown, wanted) == wanted)
            return;
        axis->setLineVisible(false);
        axis->setTruncateLabels(false);
        axis->setLabelsPosition(wanted.labelsBetweenTicks ? QCategoryAxis::AxisLabelsPositionCenter
                                                          : QCategoryAxis::AxisLabelsPositionOnValue);
        for (const QString &label : axis->categoriesLabels())
            axis->remove(label);
        axis->setRange(wanted.minimum, wanted.maximum);
        axis->setStartValue(wanted.labelsBetweenTicks ? wanted.minimum : std::numeric_limits<float>::lowest());
        for (const Axis::Tick &tick : wanted.ticks)
            axis->append(tick.label, tick.value);
    }

    void makeSeries()
    {
        chart()->removeAllSeries();
        m_styles.clear();
        for (const ChartSpec::Series &wanted : m_spec.series) {
            QAbstractSeries *series = nullptr;
            if (wanted.style == Style::Stacked) {
                auto *area = new QAreaSeries;
                area->setUpperSeries(new QLineSeries(area));
                area->setLowerSeries(new QLineSeries(area));
                series = area;
            } else if (wanted.style == Style::Dots) {
                auto *dots = new QScatterSeries;
                dots->setMarkerSize(8);
                series = dots;
            } else {
                series = new QLineSeries;
            }
            chart()->addSeries(series);
            series->attachAxis(m_x);
            series->attachAxis(m_y);
            m_styles << wanted.style;
        }
    }

    void fill(qsizetype index) const
    {
        const ChartSpec::Series &wanted = m_spec.series[index];
        QAbstractSeries *series = chart()->series().at(index);
        if (auto *line = qobject_cast<QXYSeries *>(series)) {
            line->setPen(penFor(wanted));
            line->setBrush(wanted.colour);
            line->setPointsVisible(wanted.style == Style::Dots || wanted.points.size() == 1
                                   || (m_pointer->view() && wanted.detail && wanted.points.size() <= mostMarkedPoints));
            if (wanted.style != Style::Dots)
                line->setMarkerSize(3);
            line->replace(wanted.points);
        } else if (auto *area = qobject_cast<QAreaSeries *>(series); area && !wanted.points.isEmpty()) {
            area->setPen(Qt::NoPen);
            area->setBrush(wanted.colour);
            area->upperSeries()->replace(wanted.points);
            area->lowerSeries()->replace(
                index > 0 ? m_spec.series[index - 1].points
                          : QList<QPointF>{{wanted.points.first().x(), 0}, {wanted.points.last().x(), 0}});
        }
    }

    QPointF toScene(double x, double y) const { return chart()->mapToPosition({x, std::min(y, m_spec.y.maximum)}); }

    void drawLimit(QPainter &painter, const ChartSpec::Limit &limit) const
    {
        const QPointF left = toScene(m_spec.x.minimum, limit.y);
        const QPointF right = toScene(m_spec.x.maximum, limit.y);
        painter.setPen(QPen(Theme::colours().text, 1.2));
        painter.drawLine(left, right);
        const bool refusalIsOnRight =
            m_spec.refusal && m_spec.refusal->x > std::midpoint(m_spec.x.minimum, m_spec.x.maximum);
        painter.drawText(QRectF(left - QPointF(-4, 22), right - QPointF(0, 2)), limit.label,
                         QTextOption((refusalIsOnRight ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignBottom));
    }

    void drawRefusal(QPainter &painter, const ChartSpec::Refusal &refusal) const
    {
        const QColor colour = Theme::colours().bad;
        const QPointF bottomLeft = toScene(refusal.x, refusal.from);
        const QPointF topLeft = toScene(refusal.x, refusal.to);
        painter.setPen(QPen(colour, 1.5));
        painter.setBrush(QBrush(colour, Qt::BDiagPattern));
        painter.drawRect(QRectF(topLeft, bottomLeft + QPointF(18, 0)));

        const QRectF plot = chart()->plotArea();
        const bool onLeft = bottomLeft.x() > plot.center().x();
        QRectF label = painter.boundingRect(QRectF(), Qt::AlignLeft, refusal.label).adjusted(-6, -4, 6, 4);
        label.moveTop(std::min(toScene(refusal.x, m_spec.limit ? m_spec.limit->y : refusal.to).y() + 8,
                               plot.bottom() - label.height()));
        label.moveLeft(onLeft ? bottomLeft.x() - 8 - label.width() : bottomLeft.x() + 26);
        painter.fillRect(label, Theme::colours().badBackground);
        painter.drawText(label.adjusted(6, 4, 0, 0), Qt::AlignLeft, refusal.label);
    }

    const ChartSpec &m_spec;
    ChartPointer *m_pointer;
    QCategoryAxis *m_x = new QCategoryAxis;
    QCategoryAxis *m_y = new QCategoryAxis;
    std::optional<Axis> m_shownX;
    std::optional<Axis> m_shownY;
    QList<Style> m_styles;
};

ChartWidget::ChartWidget(const QString &objectName)
    : m_title(makeLabel({}, "heading")), m_plot(new Plot(m_spec)), m_legend(makeLabel({}, "quiet"))
{
    setObjectName(objectName);
    m_legend->setTextFormat(Qt::RichText);
    QBoxLayout *column = makeColumn(this, {}, 2);
    column->addWidget(m_title);
    column->addWidget(m_plot, 1);
    column->addWidget(m_legend);
    connect(&pointer(), &ChartPointer::viewChanged, this, [this] {
        fitPointsToView();
        m_plot->redraw();
    });
}

ChartWidget::~ChartWidget()
{
    delete m_plot; // it refers to the spec
}

void ChartWidget::setSpec(ChartSpec spec)
{
    const bool isNewRun = spec.series.isEmpty() || spec.x.maximum < m_spec.x.maximum;
    m_spec = std::move(spec);
    if (isNewRun)
        pointer().resetZoom();
    if (pointer().view())
        fitPointsToView();
    if (isVisible())
        redraw();
}

ChartPointer &ChartWidget::pointer() const
{
    return m_plot->pointer();
}

void ChartWidget::contextMenuEvent(QContextMenuEvent *event)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const QString &suffix : QStringList{"png", "svg"}) {
        menu->addAction(tr("Save as %1…").arg(suffix.toUpper()), this, [this, suffix] {
            const QString path = askWhereToSave(window(), objectName() + '.' + suffix);
            if (const Result<> saved = path.isEmpty() ? Result<>() : savePicture(*this, path); !saved)
                QToolTip::showText(mapToGlobal(rect().center()), saved.error().text().toHtmlEscaped());
        });
    }
    menu->popup(event->globalPos());
}

void ChartWidget::showEvent(QShowEvent * /*event*/)
{
    redraw();
}

void ChartWidget::fitPointsToView()
{
    const QRectF view = pointer().view().value_or(QRectF(QPointF(m_spec.x.minimum, 0), QPointF(m_spec.x.maximum, 1)));
    for (ChartSpec::Series &series : m_spec.series) {
        if (series.detail)
            series.points = series.detail(view.left(), view.right());
    }
}

void ChartWidget::redraw()
{
    setAccessibleName(m_spec.title);
    m_title->setText(m_spec.series.isEmpty() ? QString() : m_spec.title);
    m_legend->setText(legendFor(m_spec));
    m_plot->redraw();
}

} // namespace kindling::gui
