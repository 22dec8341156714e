#pragma once

#include <QStringList>

#include <optional>

namespace kindling {

/// Insertions, deletions, substitutions and swaps of neighbours.
qsizetype editDistance(QStringView from, QStringView to);

/// The choice that `given` is, ignoring letter case.
std::optional<QString> matchChoice(const QString &given, const QStringList &choices);

/// The choice that `given` is most likely a slip for, if any is close.
std::optional<QString> closestChoice(const QString &given, const QStringList &choices);

/// `Did you mean "adam"? Allowed: sgd, adam.`
QString suggestChoices(const QString &given, const QStringList &choices);

} // namespace kindling
