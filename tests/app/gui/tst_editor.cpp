#include "app/gui/editor/code_editor.h"
#include "base/files.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::testing;

class TestEditor : public QObject
{
    Q_OBJECT

private slots:
    /// The text between two bars is selected, and one bar is the cursor.
    void aKeyEditsByLevel_data()
    {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QKeySequence>("keys");
        QTest::addColumn<QString>("after");
        const auto row = [](const char *name, const char *before, const char *keys, const char *after) {
            QTest::newRow(name) << qt(before) << QKeySequence(qt(keys)) << qt(after);
        };
        row("after a colon", "  if a:|", "Return", "  if a:\n      ");
        row("after return", "        return 1|", "Return", "        return 1\n    ");
        row("a level back", "        |a", "Backspace", "    a");
        row("back to a level", "      |a", "Backspace", "    a");
        row("spaces after code", "a =     |", "Backspace", "a =    ");
        row("indent", "|if a:\n    b\nc|", "Tab", "    if a:\n        b\n    c");
        row("outdent", "    a|", "Backtab", "a");
        row("comment", "  |  a\n\n      b|", "Ctrl+/", "    # a\n\n    #   b");
        row("uncomment", "|    # a\n    #b\n|c", "Ctrl+/", "    a\n    b\nc");
        row("some are comments", "|# a\nb|", "Ctrl+/", "# # a\n# b");
    }

    void aKeyEditsByLevel()
    {
        QFETCH(const QString, before);
        QFETCH(const QKeySequence, keys);
        const QString text = QString(before).remove('|');
        gui::CodeEditor editor;
        editor.setPlainText(text);
        QTextCursor cursor = editor.textCursor();
        cursor.setPosition(static_cast<int>(before.indexOf('|')));
        cursor.setPosition(static_cast<int>(before.lastIndexOf('|') - before.count('|') + 1), QTextCursor::KeepAnchor);
        editor.setTextCursor(cursor);
        QTest::keyClick(&editor, keys[0].key(), keys[0].keyboardModifiers());
        QTEST(editor.exactText(), "after");
        editor.undo();
        QCOMPARE(editor.exactText(), text);
    }

    void findsReplacesAndGoesToALine()
    {
        const Sandbox sandbox;
        const QString path = sandbox.write("a.py", "rate = 1\nRATE = rate\nprint(rate)\n");
        WindowDriver window;
        window.drop(path);
        auto &editor = window.get<gui::CodeEditor>("editor");
        editor.setFocus();
        QTest::keySequence(&editor, QKeySequence::Find);
        window.type("findText", "rate");
        QCOMPARE(window.text("matchCount"), "4 found");
        QCOMPARE(editor.textCursor().selectedText(), "RATE");

        QTest::keyClick(&editor, Qt::Key_H, Qt::ControlModifier);
        QTest::keyClicks(&window.get("replacement"), "my_rate");
        window.picture("editor-find");
        window.click("replaceAll");
        QTRY_COMPARE(readFile(path).value(), "my_rate = 1\nmy_rate = my_rate\nprint(my_rate)\n");
        editor.undo();
        QCOMPARE(editor.exactText(), "rate = 1\nRATE = rate\nprint(rate)\n");

        QTest::keyClick(&editor, Qt::Key_G, Qt::ControlModifier);
        window.type("lineNumber", "3");
        QCOMPARE(editor.textCursor().block().text(), "print(rate)");
        QCOMPARE(editor.window()->focusWidget(), &editor);
    }

    void aSyntaxErrorShowsWithoutARun()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.drop(sandbox.write("a.py", "open('ran', 'w')\n"));
        auto &editor = window.get<gui::CodeEditor>("editor");
        editor.moveCursor(QTextCursor::End);
        QTest::keyClicks(&editor, "print(1");
        AWAIT_TEXT(window, "findings", "'(' was never closed");
        QCOMPARE(window.text("python-syntax"), "Line 2");
        window.picture("editor-syntax");
        QTest::keyClicks(&editor, ")");
        QTRY_VERIFY_WITH_TIMEOUT(!window.find("findings"), 60'000);
        QVERIFY(!QFile::exists("ran") && !QFile::exists(sandbox.path("ran")));
    }

    void aProjectsFileOpensInATabAndIsSavedForTheRun()
    {
        const Sandbox sandbox;
        sandbox.write("p/helper.py", "WORD = 'old'\n");
        WindowDriver window;
        window.drop(sandbox.write("p/train.py", "import helper\nprint(helper.WORD)\n"));
        auto &files = window.get<QTreeView>("projectFiles");
        const auto first = [&] { return files.model()->index(0, 0, files.rootIndex()); };
        QTRY_COMPARE(first().data(), "helper.py");
        QTest::mouseClick(files.viewport(), Qt::LeftButton, {}, files.visualRect(first()).center());
        AWAIT_TEXT(window, "editor", "WORD = 'old'");
        window.get<gui::CodeEditor>("editor").setPlainText("WORD = 'edited'\n");
        window.click("run");
        window.openTab("Log");
        AWAIT_TEXT(window, "log", "edited");
        window.picture("editor-tabs");
        window.click("closeFile");
        VERIFY_CONTAINS(window.text("editor"), "import helper");
    }

    void aMissingPackageIsOfferedByItsName()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.drop(sandbox.write("a.py", "import sklearn.metrics\n"));
        window.click("run");
        AWAIT_TEXT(window, "installPackage", "scikit-learn");
        window.picture("missing-package");
        window.click("installPackage");
        QCOMPARE(window.text("packageNames"), "scikit-learn");
        VERIFY_CONTAINS(window.text("addedPackages"), "No packages have been added");
        window.picture("packages");
    }
};

QTEST_MAIN(TestEditor)
#include "tst_editor.moc"
