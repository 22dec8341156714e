// bench_window idle RUNS: prints the CPU seconds that the Runs page uses in ten idle seconds.
// bench_window terminal MEGABYTES: prints the seconds and the memory that showing so much coloured text takes, and the
// longest time for which the window did not respond.

#include "app/gui/terminal/terminal_widget.h"
#include "app/gui/window/main_window.h"
#include "app/viewmodels/terminal/terminal_session.h"
#include "base/local_pty.h"
#include "base/qt_json.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTreeView>

#include <ctime>
#include <iostream>
#include <sys/resource.h>

using namespace kindling;
using namespace std::chrono_literals;

namespace {

void handleEventsFor(std::chrono::milliseconds time)
{
    QEventLoop loop;
    QTimer::singleShot(time, &loop, &QEventLoop::quit);
    loop.exec();
}

Json idle(int runs)
{
    gui::MainWindow window;
    window.show();
    window.go("runs");
    while (window.findChild<QTreeView *>("runList")->model()->rowCount() < runs)
        handleEventsFor(100ms);
    handleEventsFor(3s);
    const std::clock_t before = std::clock();
    handleEventsFor(10s);
    return {{"seconds", static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC}};
}

Json terminal(int megabytes)
{
    const QString flood = QString("yes 'step 1200 \x1b[32mloss\x1b[0m 0.2531 accuracy 0.9125 lr 0.0003' | head -c %1")
                              .arg(megabytes * 1'000'000);
    TerminalSession session([&](QSize size, const auto & /*announce*/, const std::stop_token & /*stop*/) {
        return startInPty({"/bin/sh", {"-c", flood}}, size);
    });
    gui::TerminalWidget widget(session.screen());
    widget.resize(1100, 700);
    widget.show();
    QElapsedTimer whole;
    whole.start();
    session.start();
    qint64 longestPause = 0;
    for (QElapsedTimer pause; session.state() != TerminalSession::State::Ended;) {
        pause.start();
        handleEventsFor(10ms);
        longestPause = std::max(longestPause, pause.elapsed());
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return {{"seconds", static_cast<double>(whole.elapsed()) / 1000},
            {"longest_pause", static_cast<double>(longestPause) / 1000},
            {"peak_kib", usage.ru_maxrss}};
}

} // namespace

int main(int argc, char *argv[])
{
    const QApplication application(argc, argv);
    const int amount = QApplication::arguments().value(2).toInt();
    std::cout << toText(QApplication::arguments().value(1) == "idle" ? idle(amount) : terminal(amount)) << '\n';
}
