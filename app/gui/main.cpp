#include "app/gui/window/main_window.h"
#include "base/installation.h"

#include <QApplication>
#include <QIcon>

int main(int argc, char *argv[])
{
    const QApplication application(argc, argv);
    QApplication::setApplicationName("Kindling");
    QApplication::setApplicationVersion(KINDLING_VERSION);
    QApplication::setWindowIcon(QIcon(kindling::installation::resource("icons/kindling.svg")));

    kindling::gui::MainWindow window;
    window.show();
    return QApplication::exec();
}
