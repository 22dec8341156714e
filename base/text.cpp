#include "base/text.h"

#include <QRegularExpression>

namespace kindling {

QString printable(QString text)
{
    static const QRegularExpression control(R"([\x00-\x08\x0B-\x1F\x7F-\x9F\x{202A}-\x{202E}\x{2066}-\x{2069}])");
    return text.remove(control);
}

} // namespace kindling
