#include "app/gui/charts/chart_pointer.h"

#include "app/gui/charts/ticks.h"

#include <QKeyEvent>
#include <QRubberBand>
#include <QToolTip>

namespace kindling::gui {

ChartPointer::ChartPointer(QWidget &surface, const ChartSpec &spec, std::function<QPointF(QPoint)> toValue)
    : QObject(&surface),
      m_surface(surface),
      m_spec(spec),
      m_toValue(std::move(toValue)),
      m_band(new QRubberBand(QRubberBand::Rectangle, &surface))
{
    m_band->hide();
    surface.setMouseTracking(true);
    surface.installEventFilter(this);
    surface.parentWidget()->installEventFilter(this); // the parent gets the key events
}

void ChartPointer::resetZoom()
{
    if (std::exchange(m_view, std::nullopt))
        emit viewChanged();
}

QStringList ChartPointer::valuesAt(double x) const
{
    QStringList lines;
    double below = 0;
    std::optional<double> step;
    for (const ChartSpec::Series &series : m_spec.series) {
        if (series.points.isEmpty() || series.style == ChartSpec::Style::Dots)
            continue;
        const QPointF point =
            std::ranges::min(series.points, {}, [x](const QPointF &each) { return std::abs(each.x() - x); });
        const bool stacked = series.style == ChartSpec::Style::Stacked;
        if (m_spec.x.unit == Axis::Unit::Steps && std::exchange(step, point.x()) != point.x())
            lines << (m_spec.x.counted.isEmpty() ? tr("Step") : m_spec.x.counted) + ' '
                         + axes::describe(m_spec.x.unit, point.x());
        lines << series.name + ": "
                     + axes::describe(m_spec.y.unit, point.y() - (stacked ? std::exchange(below, point.y()) : 0));
    }
    return lines;
}

bool ChartPointer::eventFilter(QObject *watched, QEvent *event)
{
    if (m_spec.series.isEmpty())
        return false;
    if (event->type() == QEvent::KeyPress)
        return handleKey(dynamic_cast<QKeyEvent *>(event)->key());
    const auto *mouse = dynamic_cast<QSinglePointEvent *>(event);
    if (!mouse || watched != &m_surface)
        return false;
    const QPoint position = mouse->position().toPoint();
    const QRect box = QRect::span(m_pressed, position);
    switch (event->type()) {
    case QEvent::Wheel:
        zoom(std::pow(0.998, dynamic_cast<QWheelEvent *>(event)->angleDelta().y()), m_toValue(position).x());
        return true;
    case QEvent::MouseButtonDblClick: resetZoom(); return true;
    case QEvent::MouseButtonPress: m_pressed = position; return mouse->button() == Qt::LeftButton;
    case QEvent::MouseMove:
        m_band->setGeometry(box);
        m_band->setVisible(mouse->buttons() == Qt::LeftButton);
        hover(position);
        return true;
    case QEvent::MouseButtonRelease:
        if (m_band->isVisible() && box.width() > 8 && box.height() > 8)
            setView(QRectF(m_toValue(box.topLeft()), m_toValue(box.bottomRight())).normalized());
        m_band->hide();
        return true;
    default: return false;
    }
}

QRectF ChartPointer::fullRange() const
{
    return {QPointF(m_spec.x.minimum, m_spec.y.minimum), QPointF(m_spec.x.maximum, m_spec.y.maximum)};
}

void ChartPointer::setView(const QRectF &view)
{
    const QRectF within = view & fullRange();
    if (within.width() < 1e-6 * fullRange().width() || within.height() < 1e-6 * fullRange().height())
        return;
    m_view = within == fullRange() ? std::nullopt : std::optional(within);
    emit viewChanged();
}

void ChartPointer::zoom(double factor, double x)
{
    const QRectF current = m_view.value_or(fullRange());
    const QRectF vertical = factor > 1 && current.width() == fullRange().width() ? fullRange() : current;
    setView({QPointF(std::lerp(x, current.left(), factor), vertical.top()),
             QPointF(std::lerp(x, current.right(), factor), vertical.bottom())});
}

bool ChartPointer::handleKey(int key)
{
    const QRectF current = m_view.value_or(fullRange());
    switch (key) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: zoom(0.5, current.center().x()); break;
    case Qt::Key_Minus: zoom(2, current.center().x()); break;
    case Qt::Key_Left:
        setView(current.translated(std::max(-current.width() / 4, fullRange().left() - current.left()), 0));
        break;
    case Qt::Key_Right:
        setView(current.translated(std::min(current.width() / 4, fullRange().right() - current.right()), 0));
        break;
    case Qt::Key_Escape: resetZoom(); break;
    case Qt::Key_Space: hover(m_surface.rect().center()); break;
    default: return false;
    }
    return true;
}

void ChartPointer::hover(QPoint position)
{
    const QString text = valuesAt(m_toValue(position).x()).join('\n').toHtmlEscaped();
    QToolTip::showText(m_surface.mapToGlobal(position), "<p style='white-space: pre'>" + text, &m_surface);
}

} // namespace kindling::gui
