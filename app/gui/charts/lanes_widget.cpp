#include "app/gui/charts/lanes_widget.h"

#include "app/gui/theme/theme.h"
#include "base/units.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace kindling::gui {
namespace {

constexpr std::array<QRgb, 5> laneColours{0xE69F00, 0x56B4E9, 0xCC79A7, 0x009E73, 0xD55E00}; // Okabe-Ito
constexpr int laneGap = 6;

QString describeBlock(const Lane::Block &block)
{
    const QString text = block.label + ", " + formatSeconds(block.seconds);
    const bool isPartlyBusy = block.busy > 0 && block.busy < 0.995;
    return isPartlyBusy ? LanesWidget::tr("%1, busy for %2 of that").arg(text, formatShare(block.busy)) : text;
}

} // namespace

LanesWidget::LanesWidget()
{
    setObjectName("lanes");
    setAccessibleName(tr("The timeline of one step"));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
}

void LanesWidget::setLanes(const QList<Lane> &lanes, double seconds)
{
    m_lanes = lanes;
    m_seconds = seconds;
    QStringList lines;
    for (const Lane &lane : lanes) {
        QStringList blocks;
        std::ranges::transform(lane.blocks, std::back_inserter(blocks), describeBlock);
        lines << lane.name + ": " + (blocks.isEmpty() ? lane.remark : blocks.join("; "));
    }
    setAccessibleDescription(lines.join('\n'));
    update();
}

QSize LanesWidget::sizeHint() const
{
    return {400, 10 * fontMetrics().height()};
}

QSize LanesWidget::minimumSizeHint() const
{
    return {200, 8 * fontMetrics().height()};
}

QRectF LanesWidget::laneRect(qsizetype lane) const
{
    int names = 0;
    for (const Lane &each : m_lanes)
        names = std::max(names, fontMetrics().horizontalAdvance(each.name) + (2 * laneGap));
    const double pitch = (height() - fontMetrics().height()) / static_cast<double>(m_lanes.size());
    return {static_cast<double>(names), static_cast<double>(lane) * pitch, width() - names - 1.0, pitch - laneGap};
}

QRectF LanesWidget::blockRect(qsizetype lane, const Lane::Block &block) const
{
    const QRectF whole = laneRect(lane);
    const double scale = whole.width() / m_seconds;
    return {whole.left() + (block.start * scale), whole.top(), std::max(1.0, block.seconds * scale), whole.height()};
}

bool LanesWidget::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    QString text;
    for (const auto &[index, lane] : std::views::enumerate(m_lanes)) {
        for (const Lane::Block &block : lane.blocks) {
            if (blockRect(index, block).adjusted(-2, 0, 2, 0).contains(help->pos()))
                text = describeBlock(block);
        }
    }
    QToolTip::showText(help->globalPos(), text, this);
    return true;
}

void LanesWidget::paintEvent(QPaintEvent * /*event*/)
{
    if (m_lanes.isEmpty())
        return;
    QPainter painter(this);
    for (const auto &[index, lane] : std::views::enumerate(m_lanes)) {
        const QRectF whole = laneRect(index);
        painter.fillRect(whole, Theme::colours().window);
        painter.setPen(Theme::colours().text);
        painter.drawText(QRectF(0, whole.top(), whole.left(), whole.height()), Qt::AlignVCenter, lane.name);
        painter.setPen(Theme::colours().quiet);
        painter.drawText(whole.adjusted(laneGap, 0, 0, 0), Qt::AlignVCenter, lane.remark);
        for (const Lane::Block &block : lane.blocks)
            paintBlock(painter, index, block);
    }
    const QRectF axis(laneRect(0).left(), 0, laneRect(0).width(), height());
    painter.setPen(Theme::colours().quiet);
    painter.drawText(axis, Qt::AlignBottom | Qt::AlignLeft, "0");
    painter.drawText(axis, Qt::AlignBottom | Qt::AlignHCenter, formatSeconds(m_seconds / 2));
    painter.drawText(axis, Qt::AlignBottom | Qt::AlignRight, formatSeconds(m_seconds));
}

/// A block that is busy for a part of its time is filled to that height.
void LanesWidget::paintBlock(QPainter &painter, qsizetype lane, const Lane::Block &block) const
{
    const QRectF area = blockRect(lane, block);
    const QColor colour(laneColours.at(lane));
    QColor fill = colour;
    fill.setAlphaF(0.55F);
    painter.fillRect(area.adjusted(0, (1 - block.busy) * area.height(), 0, 0), fill);
    painter.setPen(QPen(colour, 1, block.busy > 0 ? Qt::SolidLine : Qt::DashLine));
    painter.drawRect(area);

    painter.setPen(block.busy > 0 ? Theme::colours().text : Theme::colours().quiet);
    const int fullWidth = fontMetrics().horizontalAdvance(describeBlock(block)) + (2 * laneGap);
    if (m_lanes[lane].blocks.size() == 1 && area.width() < fullWidth) { // the lane has room beside it
        const QRectF whole = laneRect(lane);
        const QRectF beside(area.right() + fullWidth <= whole.right() ? area.right() : area.left() - fullWidth,
                            area.top(), fullWidth, area.height());
        if (whole.contains(beside))
            return painter.drawText(beside, Qt::AlignCenter, describeBlock(block));
    }
    for (const QString &text : {describeBlock(block), block.label}) {
        if (fontMetrics().horizontalAdvance(text) + laneGap < area.width())
            return painter.drawText(area, Qt::AlignCenter, text);
    }
}

} // namespace kindling::gui
