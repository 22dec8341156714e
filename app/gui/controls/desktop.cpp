#include "app/gui/controls/desktop.h"

#include "app/gui/controls/widgets.h"
#include "base/result.h"

#include <QClipboard>
#include <QDesktopServices>
#include <QGuiApplication>
#include <QTimer>
#include <QToolTip>
#include <QUrl>

namespace kindling::gui {

void openOnDesktop(const QString &path, QWidget &origin)
{
    // Success means only that a launcher was started.
    if (QDesktopServices::openUrl(QUrl::fromLocalFile(path)))
        return QToolTip::showText(origin.mapToGlobal(origin.rect().center()),
                                  "<nobr>" + Tr::tr("Opening %1").arg(path).toHtmlEscaped());
    QDialog *dialog = makeDialog(Tr::tr("Cannot open it"), "cannotOpen", &origin);
    auto *place = new QWidget;
    QBoxLayout *row = makeRow(place);
    row->addWidget(makeLabel(path, "heading"), 1);
    row->addWidget(makeCopyButton([path] { return path; }));
    dialog->layout()->addWidget(
        makeLabel(Tr::tr("This computer has no program to open it with. You can find it here:")));
    dialog->layout()->addWidget(place);
    addCloseButton(*dialog);
    dialog->open();
}

QPushButton *makeCopyButton(std::function<QString()> text)
{
    QPushButton *button = makeIconButton(Icon::Copy, Tr::tr("Copy"), "copy");
    QObject::connect(button, &QPushButton::clicked, button, [button, text = std::move(text)] {
        QGuiApplication::clipboard()->setText(text());
        button->setIcon(iconOf(Icon::Tick, /*isAccented=*/true));
        QTimer::singleShot(std::chrono::seconds(2), button, [button] { button->setIcon(iconOf(Icon::Copy)); });
    });
    return button;
}

} // namespace kindling::gui
