#include "app/gui/charts/ticks.h"

#include "base/units.h"

#include <functional>

namespace kindling::gui::axes {
namespace {

/// 1, 2 or 5 times a power of ten, dividing `span` into at most `parts`.
double roundInterval(double span, double parts)
{
    const double power = std::pow(10, std::floor(std::log10(span / parts)));
    for (const double factor : {1, 2, 5}) {
        if (span / (factor * power) <= parts)
            return factor * power;
    }
    return 10 * power;
}

Axis withTicks(Axis::Unit unit, double minimum, double maximum, double interval,
               const std::function<QString(double)> &label)
{
    Axis axis{minimum, maximum, unit};
    const auto last = static_cast<qint64>(std::floor((maximum / interval) + 1e-9));
    for (auto index = static_cast<qint64>(std::ceil((minimum / interval) - 1e-9)); index <= last; ++index) {
        const double value = static_cast<double>(index) * interval;
        axis.ticks << Axis::Tick{value, label(value)};
    }
    return axis;
}

Axis bytesBetween(double lowest, double highest)
{
    const int power = std::clamp(qFloor(std::log2(highest) / 10), 0, 4);
    const double unit = std::pow(1024.0, power);
    const QString name = QStringList{"B", "KiB", "MiB", "GiB", "TiB"}[power];
    return withTicks(
        Axis::Unit::Bytes, lowest, highest, roundInterval((highest - lowest) / unit, 6) * unit,
        [&](double value) { return value == 0 ? QString("0") : QString::number(value / unit) + ' ' + name; });
}

} // namespace

Axis steps(double last)
{
    last = std::max(last, 2.0);
    return withTicks(Axis::Unit::Steps, 0, last, std::max(1.0, roundInterval(last, 6)),
                     [](double step) { return formatCount(qRound64(step)); });
}

Axis numbers(double lowest, double highest)
{
    lowest = std::min(lowest, 0.0);
    highest = highest > lowest ? highest : lowest + 1;
    const double interval = roundInterval(highest - lowest, 6);
    return withTicks(Axis::Unit::Plain, std::floor(lowest / interval) * interval,
                     std::ceil(highest / interval) * interval, interval,
                     [](double value) { return QString::number(value, 'g', 6); });
}

Axis bytes(double highest)
{
    return bytesBetween(0, std::max(highest, 1024.0));
}

Axis logSeconds(double lowest, double highest)
{
    const double minimum = std::floor(lowest);
    return withTicks(Axis::Unit::LogSeconds, minimum, std::max(std::ceil(highest), minimum + 1), 1,
                     [](double exponent) {
                         return exponent < 0 ? QString::number(std::pow(10, exponent + 3)) + " ms"
                                             : QString::number(std::pow(10, exponent)) + " s";
                     });
}

Axis powersOfTwo(double lowest, double highest)
{
    return withTicks(Axis::Unit::PowersOfTwo, std::floor(lowest) - 0.5, std::ceil(highest) + 0.5,
                     std::max(1.0, std::ceil((highest - lowest) / 4)), [](double exponent) {
                         return exponent >= 0 && exponent < 40 ? formatCount(qRound64(std::exp2(exponent)))
                                                               : QString::number(std::exp2(exponent), 'g', 3);
                     });
}

Axis zoomed(Axis axis, double minimum, double maximum)
{
    if (minimum == axis.minimum && maximum == axis.maximum)
        return axis;
    if (axis.labelsBetweenTicks) {
        std::tie(axis.minimum, axis.maximum) = std::pair(minimum, maximum);
        axis.ticks.removeIf([&](const Axis::Tick &tick) { return tick.value <= minimum; });
        return axis;
    }
    if (axis.unit == Axis::Unit::Bytes)
        return bytesBetween(minimum, maximum);
    const double interval = std::max(axis.unit == Axis::Unit::Steps ? 1.0 : 0.0, roundInterval(maximum - minimum, 6));
    return withTicks(axis.unit, minimum, maximum, interval, [&](double value) { return describe(axis.unit, value); });
}

QString describe(Axis::Unit unit, double value)
{
    switch (unit) {
    case Axis::Unit::Steps: return formatCount(qRound64(value));
    case Axis::Unit::Bytes: return formatBytes(qRound64(value));
    case Axis::Unit::LogSeconds: return formatSeconds(std::pow(10, value));
    case Axis::Unit::PowersOfTwo: return QString::number(std::exp2(value), 'g', 7);
    case Axis::Unit::Plain: break;
    }
    return QString::number(value, 'g', 6);
}

} // namespace kindling::gui::axes
