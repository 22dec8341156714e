#pragma once

#include <QString>

#include <functional>
#include <optional>

namespace kindling::course {

/// A value of R, as text. `std::nullopt` is NULL.
using RValue = std::optional<QString>;

/// The value of a name such as `config$remote$prompt`, or nothing if its variable does not exist.
using RVariables = std::function<std::optional<RValue>(const QString &name)>;

/// Evaluates the small part of R that lessons use to fill in details: names, strings, `paste`, `paste0`, `print`,
/// `is.null`, `!`, `==`, `!=` and `if`. Returns nothing for anything else.
std::optional<RValue> evaluateR(const QString &expression, const RVariables &variables);

} // namespace kindling::course
