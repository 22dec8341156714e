#include "app/core/store/curve.h"

#include <ranges>

namespace kindling {

void Curve::append(qint64 step, double value)
{
    if (!std::isfinite(value))
        return;
    constexpr qsizetype chunkPoints = 4096;
    if (m_all.isEmpty() || m_all.constLast().size() == chunkPoints)
        m_all.emplace_back();
    addAndThin(m_all.last().emplace_back(static_cast<double>(step), value));
}

void Curve::dropAfter(qint64 step)
{
    if (isEmpty() || m_last.x() <= static_cast<double>(step))
        return;
    const Curve whole = std::exchange(*this, {});
    for (const QPointF &point : whole.m_all | std::views::join) {
        if (point.x() <= static_cast<double>(step))
            append(static_cast<qint64>(point.x()), point.y());
    }
}

QList<QPointF> Curve::pointsBetween(double first, double last) const
{
    Curve part;
    std::optional<QPointF> before;
    for (const QPointF &point : m_all | std::views::join) {
        if (point.x() < first) {
            before = point;
            continue;
        }
        if (before)
            part.addAndThin(*std::exchange(before, std::nullopt));
        part.addAndThin(point);
        if (point.x() > last)
            break;
    }
    return part.points();
}

void Curve::addAndThin(const QPointF &point)
{
    add(point);
    while (m_buckets.size() > maxBuckets) {
        m_stepsPerBucket *= 2;
        rebuild(points());
    }
}

QList<QPointF> Curve::points() const
{
    QList<QPointF> all;
    if (isEmpty())
        return all;
    const auto keep = [&](const QPointF &point) {
        if (all.isEmpty() || all.last().x() != point.x() || all.last().y() != point.y())
            all << point;
    };
    keep(m_first);
    for (const Bucket &bucket : m_buckets) {
        const auto [earlier, later] = std::ranges::minmax({bucket.lowest, bucket.highest}, {}, &QPointF::x);
        keep(earlier);
        keep(later);
    }
    keep(m_last);
    return all;
}

void Curve::add(const QPointF &point)
{
    if (isEmpty())
        m_first = point;
    m_last = point;
    const qint64 index = static_cast<qint64>(point.x()) / m_stepsPerBucket;
    if (isEmpty() || m_buckets.last().index < index)
        m_buckets << Bucket{index, point, point};
    Bucket &bucket = m_buckets.last();
    if (point.y() < bucket.lowest.y())
        bucket.lowest = point;
    if (point.y() > bucket.highest.y())
        bucket.highest = point;
}

void Curve::rebuild(const QList<QPointF> &points)
{
    m_buckets.clear();
    for (const QPointF &point : points)
        add(point);
}

} // namespace kindling
