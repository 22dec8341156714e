// Each kind of step, in a course that any author could have written.

#include "app/core/classroom/workshop/hand_in.h"
#include "app/core/store/targets.h"
#include "app/gui/theme/theme.h"
#include "base/files.h"
#include "base/installation.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/command_line.h"
#include "tests/support/sandbox.h"

#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>

using namespace kindling;
using namespace kindling::testing;

class TestSteps : public QObject
{
    Q_OBJECT

    static void open(WindowDriver &window, const QString &step)
    {
        window.drop(TESTS_FOLDER "/cases/course");
        window.go(step);
    }

    static QString stuckOn() { return HandIn::gather(currentCourse().value(), "Ann").value().stuckOn.value_or(""); }

private slots:
    void theCourseGivesAResultInTwoClicks()
    {
        const Sandbox sandbox;
        const WindowDriver window;
        window.click("next");
        window.click("run");
        QTRY_VERIFY_WITH_TIMEOUT(!window.text("verdict").isEmpty(), 60'000);
    }

    void aGuessIsShownBesideTwoRuns()
    {
        const Sandbox sandbox;
        WindowDriver window;
        open(window, "Compare");
        QCOMPARE(window.text("next"), "Skip");
        window.type("guess", "2,5");
        window.click("run");
        AWAIT_TEXT(window, "guessResult", "You guessed 2.5 MiB, and this run gave");
        AWAIT_TEXT(window, "verdict", "That is one run");
        window.slideToEnd("batch_size");
        window.click("run");
        AWAIT_TEXT(window, "verdict", "That meets the goal");
        QCOMPARE(window.chart("loss").series.at(1).name, "Loss, batch size 8");
        QCOMPARE(window.text("next"), "Next");
        window.picture("compare");
    }

    void hintsComeOneAtATimeAndAScriptCanBeReset()
    {
        const Sandbox sandbox;
        WindowDriver window;
        open(window, "Mend");
        QVERIFY(!window.find("solution"));
        window.click("hint");
        QVERIFY(!window.find("solution"));
        window.get("stepText").findChildren<QAbstractButton *>("hint").last()->click();
        window.click("solution");
        VERIFY_CONTAINS(window.get("stepText").findChild<QPlainTextEdit *>()->toPlainText(), "6 * 7");

        window.click("run");
        AWAIT_TEXT(window, "verdict", "shows 13, and the goal is at least 42");
        window.get<QPlainTextEdit>("editor").setPlainText("print('answer', 40 + 2)\n");
        window.click("runOnCluster");
        AWAIT_TEXT(window, "verdict", "That meets the goal");
        window.picture("script-step");

        window.click("resetStep");
        AWAIT_TEXT(window, "editor", "6 + 7");
        QVERIFY(!window.isDone("Mend"));
        QCOMPARE(QDir(installation::home("work/every-kind/steps/mend")).entryList({"answer.py*"}).size(), 2);
    }

    void editingAJobKeepsTheStepsResources()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.go("Three jobs, one curve");
        window.click("reviewJob");
        QVERIFY(window.text("max-jobs").toInt() > 1);
        window.get<QLineEdit>("cpus").setText("3");
        AWAIT_TEXT(window, "batchScript", "--cpus-per-task=3");
        VERIFY_CONTAINS(window.text("batchScript"), "--time=" + window.text("time") + '\n');
        window.picture("step-job");
        window.click("submit");
        QTRY_VERIFY(latestRun()["resources"]["max_jobs"] > 1);
        testing::kindling({"cancel", latestRun().text("id")});
    }

    void pickingTheRightLogLineShowsTheDiagnosis()
    {
        const Sandbox sandbox;
        WindowDriver window;
        open(window, "Read a log");
        window.get<QListWidget>("logLines").setCurrentRow(3);
        window.click("check");
        VERIFY_CONTAINS(window.text("verdict"), "Not yet");
        QVERIFY(!window.find("logSummary"));
        QTRY_COMPARE(stuckOn(), "wrong-answer");
        window.get<QListWidget>("logLines").setCurrentRow(0);
        window.click("check");
        QVERIFY(window.isDone("Read a log") && window.find("logSummary"));
        QTRY_COMPARE(stuckOn(), "");
        window.picture("log-step");
    }

    void aTerminalKeepsItsStateAndCleansUp()
    {
        const Sandbox sandbox;
        {
            WindowDriver window;
            open(window, "Type");
            window.picture("terminal-step-new");
            window.click("connectTerminal");
            AWAIT_TEXT(window, "terminal", "@login01 ~]");
            window.enter("module load pytorch; cd /usr; name=stray; squeue -h -n stray -o first=%i");
            AWAIT_TEXT(window, "verdict", "still shows the stray job");
            QCOMPARE(stuckOn(), "");
            const QString job = QRegularExpression(R"(first=(\d+))").match(window.text("terminal")).captured(1);

            window.go("Overview");
            window.go("Type");
            window.enter("echo $name in $PWD with $LOADEDMODULES; squeue -h -n stray -o then=%i");
            AWAIT_TEXT(window, "terminal", "then=" + job + '\n');
            VERIFY_CONTAINS(window.text("terminal"), "stray in /usr with pytorch");
            QTRY_COMPARE(stuckOn(), "goal-not-met");
            window.enter("sleep 1; scancel --name=$name");
            window.go("Overview"); // it is judged all the same
            QTRY_VERIFY_WITH_TIMEOUT(window.isDone("Type"), 60'000);
            window.go("Type");
            window.picture("terminal-step");
        }
        QTRY_COMPARE_WITH_TIMEOUT(sandbox.processes(), QList<int>(), 60'000); // so the other jobs were cancelled too
    }

    void anEchoDoesNotPassForAJob()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.go("Get past a refusal");
        window.click("connectTerminal");
        window.enter("echo 1 COMPLETED gres:gpu:rtx-pro-6000 NVIDIA RTX PRO 6000");
        AWAIT_TEXT(window, "verdict", "Not yet");
        window.enter("srun --gres=gpu:rtx-pro-6000:1 nvidia-smi -L");
        AWAIT_TEXT(window, "verdict", "meets the goal");

        window.go("Load a module");
        window.click("connectTerminal");
        window.enter("echo torch");
        AWAIT_TEXT(window, "verdict", "Not yet");
        window.enter("module load pytorch");
        AWAIT_TEXT(window, "verdict", "meets the goal");
    }

    void theTextFollowsTheChosenSite()
    {
        const Sandbox sandbox;
        testing::kindling({"cluster", "add", "delftblue"});
        WindowDriver window;
        open(window, "Overview");
        VERIFY_CONTAINS(window.text("stepText"), "--gres=gpu:l40s:1");
        window.picture("carpentries-format");
        VERIFY_OK(Settings().set("cluster", "delftblue")); // as another window would
        window.go("Runs");
        window.go("Overview");
        VERIFY_CONTAINS(window.text("stepText"), "--gpus-per-task=1");
    }

    void progressSurvivesASecondWindowAndAReordering()
    {
        const Sandbox sandbox;
        sandbox.write("c/config.yaml", "title: C");
        sandbox.write("c/episodes/1-e.md", "---\ntitle: E\n---\n## A {#a}\nx\n## B {#b}\nx\n## C {#c}\nx\n## D\nx");
        {
            WindowDriver first;
            first.drop(sandbox.path("c"));
            const WindowDriver second;
            first.click("next");
            second.go("C");
            second.click("next");
        }
        QVERIFY(QFile::remove(sandbox.path("c/episodes/1-e.md")));
        sandbox.write("c/episodes/7-e.md", "---\ntitle: E\n---\n## New C {#c}\nx\n## B {#b}\nx\n## A {#a}\nx\n");
        const WindowDriver reopened;
        QVERIFY(reopened.isDone("A") && reopened.isDone("New C") && !reopened.isDone("B"));
    }

    void searchAndTextZoom()
    {
        const Sandbox sandbox;
        WindowDriver window;
        open(window, "Overview");
        window.type("search", "STRAY cancel");
        QCOMPARE(window.text("stepTitle"), "Type");
        QVERIFY(window.navigationItem("Mend")->isHidden());
        window.get<QLineEdit>("search").clear();
        QVERIFY(!window.navigationItem("Mend")->isHidden());

        const qreal before = gui::Theme::instance().codeFont().pointSizeF();
        gui::Theme::instance().setZoom(1.5);
        QTRY_COMPARE(gui::Theme::instance().codeFont().pointSizeF(), 1.5 * before);
        window.go("Compare");
        window.picture("zoomed");
        gui::Theme::instance().setZoom(1);
    }
};

QTEST_MAIN(TestSteps)
#include "tst_steps.moc"
