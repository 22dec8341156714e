#include "app/gui/controls/unbroken_code.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QRegularExpression>

namespace kindling::gui {
namespace {

constexpr QChar wordJoiner(0x2060);

void removeJoinersFrom(QClipboard::Mode mode)
{
    QClipboard &clipboard = *QGuiApplication::clipboard();
    const bool isOurs = mode == QClipboard::Selection ? clipboard.ownsSelection() : clipboard.ownsClipboard();
    if (QString text = isOurs ? clipboard.text(mode) : QString(); text.contains(wordJoiner))
        clipboard.setText(text.remove(wordJoiner), mode);
}

} // namespace

QString withUnbrokenCode(const QString &html)
{
    [[maybe_unused]] static const QMetaObject::Connection cleansCopies =
        QObject::connect(QGuiApplication::clipboard(), &QClipboard::changed, QGuiApplication::clipboard(),
                         removeJoinersFrom, Qt::QueuedConnection);
    static const QRegularExpression shortCode("<code>([^<]{1,24})</code>");
    QString joined;
    qsizetype end = 0;
    for (const QRegularExpressionMatch &match : shortCode.globalMatch(html)) {
        // A table cannot shrink below its cells' longest words, so there code still breaks at its spaces.
        const bool isInTable =
            html.lastIndexOf("<table", match.capturedStart()) > html.lastIndexOf("</table", match.capturedStart());
        joined += html.sliced(end, match.capturedStart() - end)
                  + (isInTable ? QString("<code>") : QString("<code style='white-space: nowrap'>"))
                  + match.captured(1).replace('-', QString('-') + wordJoiner);
        end = match.capturedEnd(1);
    }
    return joined + html.sliced(end);
}

} // namespace kindling::gui
