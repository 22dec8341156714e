#pragma once

#include <QColor>
#include <QList>
#include <QPointF>

#include <functional>

namespace kindling::gui {

struct Axis
{
    enum class Unit : std::uint8_t { Plain, Steps, Bytes, LogSeconds, PowersOfTwo };

    struct Tick
    {
        double value = 0;
        QString label;
        bool operator==(const Tick &) const = default;
    };

    double minimum = 0;
    double maximum = 1;
    Unit unit = Unit::Plain;
    QList<Tick> ticks;
    QString counted;                 ///< what an axis of steps counts, if not steps
    bool labelsBetweenTicks = false; ///< each label names the interval that ends at its tick

    bool operator==(const Axis &) const = default;
};

/// A chart as plain values, in the coordinates of its axes.
struct ChartSpec
{
    enum class Style : std::uint8_t { Line, Dashed, Dotted, Dots, Stacked };

    struct Series
    {
        QString name;
        QColor colour;
        Style style = Style::Line;
        QList<QPointF> points; ///< for Stacked, the upper edge; the previous series is the lower edge

        /// The points for a range of x, if `points` are only some of a longer curve's.
        std::function<QList<QPointF>(double first, double last)> detail;
    };

    /// A horizontal line, such as the GPU's capacity.
    struct Limit
    {
        double y = 0;
        QString label;
    };

    /// A failed allocation, drawn from the memory in use up to the memory that it needed.
    struct Refusal
    {
        double x = 0;
        double from = 0;
        double to = 0;
        QString label;
    };

    QString title;
    QString emptyText; ///< shown when there are no series
    Axis x;
    Axis y;
    QList<Series> series;
    std::optional<Limit> limit;
    std::optional<Refusal> refusal;
};

} // namespace kindling::gui
