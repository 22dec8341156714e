#pragma once

#include <QString>

#include <optional>

namespace kindling {

/// Both sets of changes to `base`, line by line. Nothing if they change the same lines in different ways.
std::optional<QString> mergeTexts(const QString &base, const QString &ours, const QString &theirs);

} // namespace kindling
