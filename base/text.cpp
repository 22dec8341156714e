#include "base/text.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace kindling {

QString printable(QString text)
{
    static const QRegularExpression control(R"([\x00-\x08\x0B-\x1F\x7F-\x9F\x{202A}-\x{202E}\x{2066}-\x{2069}])");
    return text.remove(control);
}

QString digestOf(QByteArrayView bytes, qsizetype digits)
{
    return QString::fromLatin1(QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().left(digits));
}

} // namespace kindling
