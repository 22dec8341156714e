#pragma once

#include <QString>

namespace kindling {

/// Someone else's text, without what could send a terminal commands or reorder the words around it.
QString printable(QString text);

} // namespace kindling
