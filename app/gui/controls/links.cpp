#include "app/gui/controls/links.h"

#include <QDesktopServices>

namespace kindling::gui::links {

QUrl to(const QString &destination)
{
    QUrl link;
    link.setScheme(scheme);
    link.setPath(destination);
    return link;
}

QUrl toLine(const QString &file, int line)
{
    QUrl link = to(file);
    link.setFragment(QString::number(line));
    return link;
}

QUrl toRun(const QString &runId)
{
    QUrl link = to("runs");
    link.setQuery(runId);
    return link;
}

void follow(const QUrl &link)
{
    QDesktopServices::openUrl(link);
}

} // namespace kindling::gui::links
