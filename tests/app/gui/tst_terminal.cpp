// The Terminal page, with real programs on the practice cluster.

#include "app/gui/terminal/terminal_widget.h"
#include "base/files.h"
#include "base/installation.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/sandbox.h"

#include <QClipboard>

using namespace kindling;
using namespace kindling::testing;

#define AWAIT_SCREEN(part) AWAIT_TEXT(window, "terminal", part)

class TestTerminal : public QObject
{
    Q_OBJECT

    static void press(WindowDriver &window, QKeyCombination keys)
    {
        QTest::keyClick(&window.get("terminal"), keys.key(), keys.keyboardModifiers());
    }

private slots:
    void interactiveProgramsWorkOnTheCluster()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.go("Terminal");
        window.picture("terminal-empty");
        window.click("open-practice");
        AWAIT_SCREEN("@login01 ~]");

        window.enter("nano notes.txt");
        AWAIT_SCREEN("GNU nano");
        window.enter("written in nano");
        window.picture("terminal-nano");
        press(window, Qt::CTRL | Qt::Key_S);
        press(window, Qt::CTRL | Qt::Key_X);
        QTRY_VERIFY(!window.text("terminal").contains("GNU nano"));
        window.enter("tail -f not\t");
        AWAIT_SCREEN("notes.txt\nwritten in nano");
        press(window, Qt::CTRL | Qt::Key_C);
        AWAIT_SCREEN("^C");
        window.enter("clear; seq 1000 | less");
        AWAIT_SCREEN("\n:");
        QTest::keyClicks(&window.get("terminal"), "G");
        AWAIT_SCREEN("1000\n(END)");
        QTest::keyClicks(&window.get("terminal"), "q");
        QTRY_VERIFY(!window.text("terminal").contains("(END)"));

        window.enter("salloc --gres=gpu:t4:1");
        AWAIT_SCREEN("Granted job allocation");
        window.enter("srun --pty bash");
        AWAIT_SCREEN("@gpu01 ~]");
        window.go("Runs"); // the allocation survives
        window.go("Terminal");
        window.enter("watch nvidia-smi");
        AWAIT_SCREEN("Tesla T4");
        window.picture("terminal-watch");
        press(window, Qt::CTRL | Qt::Key_C);
        QTRY_VERIFY(!window.text("terminal").contains("Tesla T4"));
        window.enter("squeue -h -o %T-%j; exit");
        AWAIT_SCREEN("RUNNING-interactive");
        QTRY_VERIFY(window.text("terminal").chopped(1).endsWith("@login01 ~]"));
        window.enter("exit");
        AWAIT_SCREEN("Relinquishing");
        window.picture("terminal");
    }

    void resizingCopyingPastingAndAFlood()
    {
        const Sandbox sandbox;
        {
            WindowDriver window;
            window.go("Terminal");
            window.click("open-practice");
            AWAIT_SCREEN("@login01 ~]");
            window.enter("w=$(stty size); until [[ $(stty size) != $w ]]; do echo same-$((1+1)); sleep 1; done; "
                         "clear; echo resized-$((1+1))");
            AWAIT_SCREEN("same-2");
            window.resize({1200, 600});
            AWAIT_SCREEN("resized-2");

            QTest::mouseDClick(window.get<gui::TerminalWidget>("terminal").viewport(), Qt::LeftButton, {}, {20, 12});
            press(window, Qt::CTRL | Qt::SHIFT | Qt::Key_C);
            QCOMPARE(QGuiApplication::clipboard()->text(), "resized-2");
            QTest::keyClicks(&window.get("terminal"), "printf '<%s>\\e]52;c;aGk=\\a' ");
            press(window, Qt::CTRL | Qt::SHIFT | Qt::Key_V);
            window.enter("");
            AWAIT_SCREEN("<resized-2>");
            QCOMPARE(QGuiApplication::clipboard()->text(), "resized-2");

            window.enter("yes flood");
            QTRY_VERIFY_WITH_TIMEOUT(window.text("terminal").count("flood") > TerminalScreen::scrollbackLines, 60'000);
            press(window, Qt::CTRL | Qt::Key_C);
            QTRY_VERIFY_WITH_TIMEOUT(window.text("terminal").chopped(1).endsWith("@login01 ~]"), 120'000);
            QVERIFY(window.text("terminal").count('\n') < TerminalScreen::scrollbackLines + 100);

            window.enter("exit");
            AWAIT_TEXT(window, "terminalState", "has ended");
            window.click("connectTerminal");
            window.enter("echo again-$((1+1))");
            AWAIT_SCREEN("again-2");
        }
        QTRY_COMPARE_WITH_TIMEOUT(sandbox.processes(), QList<int>(), 60'000);
    }

    void thisComputerReachesThePracticeClusterByItsName()
    {
        const Sandbox sandbox;
        qputenv("SHELL", "/bin/sh");
        sandbox.write("project/sent.txt", "one");
        WindowDriver window;
        window.go("Terminal");
        window.click("open-");
        window.enter("cd " + shellQuote(sandbox.path("project"))
                     + " && scp sent.txt practice: && ssh practice 'sinfo -h -o %P >>sent.txt'"
                       " && rsync practice:sent.txt back.txt; echo status-$?.");
        AWAIT_SCREEN("status-0.");
        QCOMPARE(readFile(sandbox.path("project/back.txt")).value(), "onegpu*\n");
        window.enter("ssh practice");
        AWAIT_SCREEN("@login01 ~]");
        window.picture("terminal-laptop");
    }
};

QTEST_MAIN(TestTerminal)
#include "tst_terminal.moc"
