#include "app/viewmodels/terminal/terminal_screen.h"
#include "tests/support/checks.h"

#include <QSignalSpy>

using namespace kindling;

class TestTerminalScreen : public QObject
{
    Q_OBJECT

    static QByteArray sentBy(TerminalScreen &screen, const std::function<void()> &action)
    {
        QByteArray sent;
        const QObject listener;
        connect(&screen, &TerminalScreen::inputReady, &listener, [&](const QByteArray &bytes) { sent += bytes; });
        action();
        return sent;
    }

private slots:
    void showsOutputHoweverItIsCut_data()
    {
        QTest::addColumn<QByteArray>("output");
        QTest::addColumn<QString>("shown");
        const auto row = [](const char *name, const QByteArray &output, const char *shown) {
            QTest::newRow(name) << output << QString::fromUtf8(shown);
        };
        row("lines", "a\r\nb", "a\nb");
        row("a progress bar", " 10%\r100%", "100%");
        row("wide and accented", "漢字 e\xcc\x81 😀", "漢字 e\xcc\x81 😀");
        row("not UTF-8", "a\xff-", "a\xef\xbf\xbd-");
        row("clear", "old\x1b[H\x1b[2Jnew", "new");
        row("a full-screen program", "$ \x1b[?1049hnano\x1b[?1049l!", "$ !");
        row("repeat", "-\x1b[3b", "----");
        row("repeat with nothing before it", "\x1b[3bx", "x");
        row("lines are drawn", "\x1b(0qq\x1b(B", "──");
        row("a wrapped line", QByteArray(200, 'x'), QByteArray(200, 'x').constData());
        row("too many numbers", "\x1b[" + QByteArray("1;").repeated(40) + "mx", "x");
        row("setting the clipboard", "a\x1b]52;c;aGk=\a-", "a-");
        row("reading the clipboard", "a\x1b]52;c;?\x1b\\-", "a-");
        row("writing a file", "a\x1b]1337;File=name=eA==:aGk=\a\x1b[5i-\x1b[4i", "a-");
        row("reporting the title", "\x1b]2;rm -rf x\a\x1b[21ta", "a");
        row("echoing a request", "\x1bP$qrm x\n\x1b\\a", "a");
    }

    void showsOutputHoweverItIsCut()
    {
        QFETCH(QByteArray, output);
        QFETCH(QString, shown);
        TerminalScreen whole;
        TerminalScreen byteByByte;
        QCOMPARE(sentBy(whole, [&] { whole.show(output); }), "");
        for (const char &byte : std::as_const(output))
            byteByByte.show({&byte, 1});
        QCOMPARE(whole.text().trimmed(), shown);
        QCOMPARE(byteByByte.text(), whole.text());
    }

    void keepsColours()
    {
        TerminalScreen screen;
        screen.show("\x1b[1;31ma\x1b[0;48;5;200mb\x1b[0;38;2;1;2;3mc\x1b[md");
        const TerminalLine line = screen.line(0);
        QCOMPARE(line.cells.at(0).style, (TerminalStyle{.foreground = 1, .bold = true}));
        QCOMPARE(line.cells.at(1).style, TerminalStyle{.background = 200});
        QCOMPARE(line.cells.at(2).style, TerminalStyle{.foreground = TerminalStyle::rgb | 0x010203});
        QCOMPARE(line.cells.at(3).style, TerminalStyle());
    }

    void theScrollbackIsBoundedAndKeepsWrappedLinesWhole()
    {
        TerminalScreen screen;
        for (int line = 0; line < 10'000; ++line)
            screen.show(QByteArray::number(line).leftJustified(100, '.') + "\r\n");
        QCOMPARE(screen.topLine() - screen.firstLine(), TerminalScreen::scrollbackLines);
        VERIFY_CONTAINS(screen.text(), '\n' + QString("9000").leftJustified(100, '.') + "\n9001");
    }

    void keysSendWhatXtermWould_data()
    {
        QTest::addColumn<QKeyCombination>("keys");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QByteArray>("sent");
        const auto row = [](const char *name, QKeyCombination keys, const char *text, const char *sent) {
            QTest::newRow(name) << keys << QString::fromUtf8(text) << QByteArray(sent);
        };
        row("Ctrl+C", Qt::CTRL | Qt::Key_C, "", "\x03");
        row("Alt+.", Qt::ALT | Qt::Key_Period, ".", "\x1b.");
        row("an accent", Qt::Key_Eacute, "é", "é");
        row("Tab", Qt::Key_Tab, "\t", "\t");
        row("Shift+Enter", Qt::SHIFT | Qt::Key_Return, "\r", "\r");
        row("Backspace", Qt::Key_Backspace, "\b", "\x7f");
        row("Ctrl+Left", Qt::CTRL | Qt::Key_Left, "", "\x1b[1;5D");
        row("Shift", Qt::SHIFT | Qt::Key_Shift, "", "");
    }

    void keysSendWhatXtermWould()
    {
        QFETCH(QKeyCombination, keys);
        QFETCH(QString, text);
        TerminalScreen screen;
        QTEST(sentBy(screen, [&] { screen.pressKey(keys.key(), keys.keyboardModifiers(), text); }), "sent");
    }

    void pastedTextCannotEndThePaste()
    {
        TerminalScreen screen;
        screen.show("\x1b[?2004h");
        QCOMPARE(sentBy(screen, [&] { screen.paste("a\r\nb\x1b[201~\x03\n"); }), "\x1b[200~a\rb[201~\r\x1b[201~");
    }

    void aCommandsOutputLeavesOutWhatWasTyped()
    {
        TerminalScreen screen;
        const QSignalSpy ended(&screen, &TerminalScreen::commandEnded);
        screen.show("\x1b]133;D\a$ ls\r\n\x1b]133;C\a\x1b[34mdata\x1b[m\r\n\x1b]133;D\a$ \r\n\x1b]133;D\a");
        QCOMPARE(ended, (QList<QVariantList>{{"data\n"}}));
    }

    /// An empty piece stands for a change of size.
    void noOutputOrSizeMovesTheCursorOffTheScreen()
    {
        const std::vector<std::string> pieces{"",
                                              "",
                                              "\r\n",
                                              "漢漢漢",
                                              "\xcc\x81",
                                              "\x1b",
                                              "\x1b[",
                                              "7",
                                              "8",
                                              "9999",
                                              ";",
                                              "b",
                                              "r",
                                              "H",
                                              "L",
                                              "@",
                                              "m",
                                              "]",
                                              "\x1bM",
                                              "\x1b[9r",
                                              "\x1b[?1049h",
                                              "\x1b[?1049l",
                                              "\x1b[99B",
                                              "\x1b[99C",
                                              "\x1b[38;2m",
                                              "\t",
                                              std::string(79, 'x')};
        QVERIFY(rc::check([&] {
            TerminalScreen screen;
            for (const std::string &piece : *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces))) {
                piece.empty() ? screen.resize({*rc::gen::inRange(0, 120), *rc::gen::inRange(0, 50)})
                              : screen.show(piece);
                const TerminalScreen::Position cursor = screen.cursor().value();
                RC_ASSERT(cursor.line < screen.endLine() && cursor.column < screen.size().width());
            }
        }));
    }
};

QTEST_GUILESS_MAIN(TestTerminalScreen)
#include "tst_terminal_screen.moc"
