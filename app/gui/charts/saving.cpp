#include "app/gui/charts/saving.h"

#include "app/gui/theme/theme.h"
#include "base/files.h"
#include "base/installation.h"

#include <QBuffer>
#include <QFileDialog>
#include <QPainter>
#include <QSvgGenerator>

namespace kindling::gui {
namespace {

void paint(QWidget &widget, QPaintDevice &device)
{
    QPainter painter(&device);
    painter.fillRect(widget.rect(), Theme::colours().page);
    widget.render(&painter, {}, {}, QWidget::DrawChildren);
}

} // namespace

Result<> savePicture(QWidget &widget, const QString &path)
{
    QBuffer buffer;
    std::ignore = buffer.open(QIODevice::WriteOnly);
    if (path.endsWith(".svg", Qt::CaseInsensitive)) {
        QSvgGenerator svg(QSvgGenerator::SvgVersion::Svg11);
        svg.setOutputDevice(&buffer);
        svg.setSize(widget.size());
        svg.setViewBox(widget.rect());
        svg.setResolution(widget.logicalDpiX());
        paint(widget, svg);
    } else {
        QImage image(widget.size() * 2, QImage::Format_RGB32);
        image.setDevicePixelRatio(2);
        paint(widget, image);
        image.save(&buffer, "PNG");
    }
    return writeFile(path, buffer.data());
}

QString askWhereToSave(QWidget *parent, const QString &name)
{
    const QString suffix = QFileInfo(name).suffix();
    QFileDialog dialog(parent, Tr::tr("Save as"), installation::documents(name),
                       QString("%1 (*.%2)").arg(suffix.toUpper(), suffix));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

} // namespace kindling::gui
