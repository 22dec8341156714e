#pragma once

#include <QStringList>

#include <optional>

namespace kindling::course {

/// A number as a text has it: "22.5 GB", "1,024" or "87%".
struct Quantity
{
    double number = 0;
    double lastDigit = 1; ///< what one in its last place is worth
    QString unit;

    static std::optional<Quantity> parse(const QString &text);

    /// In bytes, seconds, or from 0 to 1.
    double value() const { return number * sizeOf(unit); }

    /// The same, in `assumed` if it has no unit.
    double valueOr(const QString &assumed) const { return number * sizeOf(unit.isEmpty() ? assumed : unit); }

    static QStringList units();
    static double sizeOf(const QString &unit);

    /// `value` in `unit`, to three figures or a whole number.
    static QString format(double value, const QString &unit);
};

} // namespace kindling::course
