#include "app/gui/editor/code_editor.h"
#include "base/files.h"
#include "base/installation.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/command_line.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::testing;

class TestScripts : public QObject
{
    Q_OBJECT

private slots:
    void aFailureLeadsToItsLineAndTheFixedScriptRuns()
    {
        const Sandbox sandbox;
        const QByteArray correct = readFile(installation::resource("starters/train.py")).value();
        const QString path = sandbox.write("train.py", QByteArray(correct).replace("32, device=device)", "32)"));
        WindowDriver window;
        window.go("My scripts");
        window.picture("scripts-empty");
        window.drop(path);
        const auto &editor = window.get<gui::CodeEditor>("editor");

        window.click("runOnCluster");
        AWAIT_TEXT(window, "secondStatus", "Not submitted");
        QCOMPARE(editor.textCursor().blockNumber() + 1, 18);
        QVERIFY(latestRun()["job_id"].is_null());
        window.picture("held-back");
        window.click("submitAnyway");
        AWAIT_TEXT(window, "evidence", "Expected all tensors");
        QTRY_VERIFY_WITH_TIMEOUT(!latestRun()["job_id"].is_null() && latestRun().text("cause") == "device-mismatch",
                                 120'000);
        AWAIT_TEXT(window, "goToLine", "line 18 of train.py");

        sandbox.write("train.py", correct); // in another editor
        QTRY_COMPARE(editor.exactText(), QString::fromUtf8(correct));
        window.type("arguments", "--steps 7");
        window.click("preflight");
        AWAIT_TEXT(window, "preflightVerdict", "Pass");
        window.picture("preflight");
        window.click("run");
        AWAIT_TEXT(window, "firstStatus", "Finished 7 steps");
        window.openTab("Memory");
        VERIFY_CONTAINS(window.chart("memoryInStep").title, "MiB of other memory");
        QVERIFY(window.chart("memoryInStep").y.maximum < 2 * mebibyte);
        window.picture("small-script");
    }

    void aNotebookIsCheckedByCell()
    {
        const Sandbox sandbox;
        const Json text{{"cell_type", "markdown"}, {"metadata", Json::object()}, {"source", "Text"}};
        Json code = text;
        code.update({{"cell_type", "code"},
                     {"outputs", Json::array()},
                     {"execution_count", nullptr},
                     {"source", "!nvidia-smi\nimport torch\ntorch.ones(2).cuda() + torch.ones(2)"}});
        const Json notebook{
            {"nbformat", 4}, {"nbformat_minor", 4}, {"metadata", Json::object()}, {"cells", {text, code}}};
        const QString path = sandbox.write("n.ipynb", QByteArray::fromStdString(toText(notebook)));
        WindowDriver window;
        window.drop(path);
        AWAIT_TEXT(window, "editor", "# %% cell 2");
        const auto &editor = window.get<gui::CodeEditor>("editor");
        QVERIFY(editor.isReadOnly());
        window.click("preflight");
        AWAIT_TEXT(window, "preflightDetails", "lines are skipped");
        AWAIT_TEXT(window, "goToLine", "line 3 of cell 2");
        window.picture("notebook");
        window.click("goToLine");
        QTRY_VERIFY(editor.textCursor().block().text().startsWith("torch.ones(2)"));
    }

    void aJobIsCheckedWholeAndItsDataIsOffered()
    {
        const Sandbox sandbox;
        sandbox.write("p/data.bin", QByteArray(21 << 20, 'x'));
        sandbox.write("p/train.py", "import torch\nprint(torch.tensor(len(open('data.bin').read())).cuda().item())\n");
        WindowDriver window;
        window.drop(sandbox.write("p/job.sh",
                                  "#!/bin/bash\n#SBATCH --gres=gpu:1\nmodule load pytorch\nsrun python train.py\n"));
        window.click("preflight");
        AWAIT_TEXT(window, "preflightDetails", "It read data.bin (21.0 MiB)");
        window.click("runOnCluster");
        AWAIT_TEXT(window, "secondStatus", "It reads data.bin");
        window.picture("data-offer");
        window.click("sendData");
        QTRY_COMPARE_WITH_TIMEOUT(latestRun().text("status"), "succeeded", 120'000);
    }

    void aBatchScriptIsCheckedAsItIsTyped()
    {
        const Sandbox sandbox;
        const QString path = sandbox.write("job.sh", "#!/bin/bash\r\n#SBATCH --mem=8G\r\n");
        WindowDriver window;
        window.drop(path);
        auto &editor = window.get<gui::CodeEditor>("editor");
        editor.moveCursor(QTextCursor::End);
        QTest::keyClicks(&editor, "#SBATCH --time=2h");
        AWAIT_TEXT(window, "findings", "Write --time=02:00:00");
        window.picture("lint");
        window.click("makePlain");
        QTRY_VERIFY(!window.find("dos-line-endings"));
        QTRY_COMPARE(readFile(path).value(), "#!/bin/bash\n#SBATCH --mem=8G\n#SBATCH --time=2h");
    }

    void theUserChoosesBetweenTwoVersions()
    {
        const Sandbox sandbox;
        const QString path = sandbox.write("a.py", "");
        WindowDriver window;
        window.drop(path);
        auto &editor = window.get<gui::CodeEditor>("editor");
        editor.insertPlainText("mine");
        sandbox.write("a.py", "theirs");
        AWAIT_TEXT(window, "editorNotice", "Choose which version");
        window.picture("conflict");
        window.click("keepDiskVersion");
        QCOMPARE(editor.exactText(), "theirs");
        AWAIT_TEXT(window, "editorNotice", "set-aside");
    }

    void theEditorIndents()
    {
        gui::CodeEditor editor;
        QTest::keyClicks(&editor, "if a:\rb\r");
        QTest::keyClick(&editor, Qt::Key_Backtab);
        QTest::keyClicks(&editor, "c");
        QCOMPARE(editor.exactText(), "if a:\n    b\nc");
        editor.selectAll();
        QTest::keyClick(&editor, Qt::Key_Tab);
        QCOMPARE(editor.exactText(), "    if a:\n        b\n    c");
    }

    void aDroppedLogLeadsToItsLesson()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.drop(TESTS_FOLDER "/cases/logs/cuda-oom-shared-gpu__torch22-other-pid.log");
        AWAIT_TEXT(window, "logSummary", "Another process holds most of the GPU");
        window.picture("diagnosis");
        window.click("goToLesson");
        AWAIT_TEXT(window, "lessonPage", "Out of memory");
    }
};

QTEST_MAIN(TestScripts)
#include "tst_scripts.moc"
