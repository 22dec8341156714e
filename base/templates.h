#pragma once

#include "base/qt_json.h"
#include "base/result.h"

namespace kindling {

/// Renders one of Kindling's own Inja templates. `quote(x)` makes x one word of a shell command.
Result<QString> renderTemplate(const QString &path, const Json &values);

} // namespace kindling
