#pragma once

#include <QString>

namespace kindling {

/// Someone else's text, without what could send a terminal commands or reorder the words around it.
QString printable(QString text);

/// The first `digits` of its SHA-256 in hexadecimal, to name something by its content.
QString digestOf(QByteArrayView bytes, qsizetype digits = 64);

} // namespace kindling
