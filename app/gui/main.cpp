#include "app/core/store/cards.h"
#include "app/gui/window/main_window.h"
#include "base/installation.h"
#include "base/log.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QDir>
#include <QIcon>
#include <QMessageBox>
#include <QScopeGuard>
#include <QThreadPool>

int main(int argc, char *argv[])
{
    kindling::logging::hideLocaleWarning();
    const QApplication application(argc, argv);
    QApplication::setApplicationName("Kindling");
    QApplication::setApplicationVersion(KINDLING_VERSION);
    QApplication::setWindowIcon(QIcon(kindling::installation::resource("icons/kindling.svg")));

    QCommandLineParser parser;
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("FILE", kindling::Tr::tr("A workshop file, a course's folder, a script or a log"),
                                 "[FILE]");
    parser.addOption({"verbose", kindling::Tr::tr("Send the log to stderr too")});
    parser.process(application);
    kindling::logging::start("window", parser.isSet("verbose"));

    // The list is read once, so the pages can count on it from here on.
    if (const auto cards = kindling::allCards(); !cards) {
        QMessageBox::critical(nullptr, kindling::Tr::tr("Kindling's installation is damaged"), cards.error().text());
        return 1;
    }

    const QDir startedIn = QDir::current();
    if (!qEnvironmentVariableIsEmpty("KINDLING_DOCUMENTS")) // a file dialog that is given no folder starts here
        QDir::setCurrent(kindling::installation::documents());

    // The window's last tasks, such as cancelling a lesson's jobs, need the application.
    const auto finishTasks = qScopeGuard([] { QThreadPool::globalInstance()->waitForDone(); });
    kindling::gui::MainWindow window;
    window.show();
    for (const QString &file : parser.positionalArguments())
        window.openFile(QDir::cleanPath(startedIn.absoluteFilePath(file)));
    return QApplication::exec();
}
