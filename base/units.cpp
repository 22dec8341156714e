#include "base/units.h"

#include "base/result.h"

#include <QLocale>

#include <array>

namespace kindling {
namespace {

QString threeDigits(double value)
{
    return QString::number(value, 'f', value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2);
}

} // namespace

QString formatBytes(qint64 bytes)
{
    if (std::abs(bytes) < 1024)
        return QString::number(bytes) + " B";
    constexpr std::array units{" KiB", " MiB", " GiB", " TiB"};
    double value = std::abs(static_cast<double>(bytes)) / 1024;
    std::size_t unit = 0;
    for (; value >= 1024 && unit + 1 < units.size(); ++unit)
        value /= 1024;
    return QLatin1StringView(bytes < 0 ? "-" : "") + threeDigits(value) + QLatin1StringView(units[unit]);
}

QString formatSeconds(double seconds)
{
    if (seconds < 0.9995)
        return threeDigits(seconds * 1000) + " ms";
    if (seconds < 100)
        return threeDigits(seconds) + " s";
    const qint64 whole = qRound64(seconds);
    if (whole >= 3600)
        return QString("%1 h %2 min").arg(whole / 3600).arg(whole / 60 % 60);
    return QString("%1 min %2 s").arg(whole / 60).arg(whole % 60);
}

QString formatShare(double share, int decimals)
{
    return QString::number(100 * share, 'f', decimals) + '%';
}

QString formatCount(qint64 count)
{
    return QLocale(QLocale::English).toString(count);
}

QString formatRuns(qint64 count)
{
    return count == 1 ? Tr::tr("1 run") : Tr::tr("%1 runs").arg(formatCount(count));
}

QString formatList(const QStringList &names)
{
    constexpr qsizetype shown = 6;
    if (names.size() <= shown)
        return names.join(", ");
    return Tr::tr("%1 and %2 more").arg(names.first(shown).join(", "), formatCount(names.size() - shown));
}

} // namespace kindling
