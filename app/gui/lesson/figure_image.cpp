#include "app/gui/lesson/figure_image.h"

#include "app/gui/theme/theme.h"
#include "base/files.h"

#include <QBuffer>
#include <QFileInfo>
#include <QImageReader>
#include <QPainter>
#include <QRegularExpression>

namespace kindling::gui {

QImage readFigure(const QString &path, int maxWidth, qreal pixelRatio)
{
    static const QRegularExpression themed(R"(<svg\b[^>]*\sclass="themed")");
    const QByteArray format = QFileInfo(path).suffix().toLower().toLatin1();
    QByteArray svg = format == "svg" ? readFile(path).value_or(QByteArray()) : QByteArray();
    const QRegularExpressionMatch root = themed.match(QString::fromLatin1(svg));
    QBuffer coloured(&svg);
    QImageReader reader(path, format);
    if (root.hasMatch()) {
        svg.insert(root.capturedEnd(), QString(R"( color="%1")").arg(Theme::colours().text.name()).toLatin1());
        reader.setDevice(&coloured);
    }
    reader.setAutoDetectImageFormat(false); // only files named .svg have been checked as SVG
    const QSize full = reader.size() * (root.hasMatch() ? Theme::instance().zoom() : 1);
    reader.setScaledSize(full.scaled(full.boundedTo({maxWidth, 2 * maxWidth}), Qt::KeepAspectRatio) * pixelRatio);
    const QImage read = reader.read();
    if (read.isNull())
        return {};
    QImage image(read.size(), QImage::Format_ARGB32_Premultiplied);
    image.fill(root.hasMatch() ? Qt::transparent : Qt::white);
    QPainter(&image).drawImage(0, 0, read);
    image.setDevicePixelRatio(pixelRatio);
    return image;
}

} // namespace kindling::gui
