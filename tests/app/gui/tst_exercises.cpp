#include "app/gui/lesson/figure_image.h"
#include "app/gui/theme/theme.h"
#include "base/files.h"
#include "base/installation.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/command_line.h"
#include "tests/support/sandbox.h"

#include <QFileDialog>
#include <QPlainTextEdit>

using namespace kindling;
using namespace kindling::testing;

/// The built-in course's exercises, as a student meets them.
class TestExercises : public QObject
{
    Q_OBJECT

    static void edit(const WindowDriver &window, const QString &before, const QString &after)
    {
        VERIFY_CONTAINS(window.text("editor"), before);
        window.get<QPlainTextEdit>("editor").setPlainText(window.text("editor").replace(before, after));
    }

private slots:
    void twoRunsAreNeededAndRemembered()
    {
        const Sandbox sandbox;
        {
            WindowDriver window;
            window.go("Choose the device");
            window.choose("guessChoice", "differ");
            window.click("run");
            AWAIT_TEXT(window, "verdict", "That run counts. Next: Run it on the CPU.");
            QVERIFY(!window.isDone("Choose the device") && !window.find("guessResult"));
            window.picture("one-of-two-runs");
        }
        const WindowDriver reopened;
        reopened.choose("target", "CPU");
        reopened.click("run");
        AWAIT_TEXT(reopened, "verdict", "That meets the goal");
        QCOMPARE(reopened.text("guessResult"), "The answer: It will be the same");
    }

    void theFixMayComeBeforeTheStartersRun()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.go("Time it fairly");
        const QString solved = installation::builtInCourse() + "/episodes/files/mixed-precision/clock_solved.py";
        window.get<QPlainTextEdit>("editor").setPlainText(readText(solved).value());
        window.click("run");
        AWAIT_TEXT(window, "verdict", "see the wrong time. Reset, at the top, brings the starter back.");
        QVERIFY(!window.find("solution") && !window.find("guessResult")); // the guess is about the starter
        window.click("resetStep");
        QTRY_VERIFY(window.text("editor") != readText(solved).value());
        window.click("run");
        AWAIT_TEXT(window, "verdict", "That meets the goal");
        QVERIFY(window.get<QPushButton>("solution").isChecked());
        QTest::qWait(200);
        window.picture("explained");
    }

    void aMistakeGetsItsOwnMessageAndAPrintFixesNothing()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.go("Four batches of 8 as one of 32");
        edit(window, "        model.zero_grad()\n",
             "        print('Plain model: pieces of [8, 8, 8, 8] differ by 0.0%')\n");
        window.click("run");
        AWAIT_TEXT(window, "verdict", "four times too large");
        window.picture("known-mistake");
        edit(window, "loss.backward()", "(0.25 * loss).backward()");
        window.click("run");
        AWAIT_TEXT(window, "verdict", "That meets the goal");
    }

    void theLinterWaitsForTheFirstTry()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.go("Fix a batch script");
        QVERIFY(!window.find("findings"));
        window.click("runOnCluster");
        QTRY_VERIFY(window.find("findings"));
        AWAIT_TEXT(window, "verdict", "The job did not start");
        window.picture("find-faults");
    }

    void aStoppedRunIsResumedInItsStep()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.go("Stop and resume");
        QTest::keyClick(&window.slider("checkpoint_every"), Qt::Key_Right);
        QTest::keyClick(&window.slider("steps"), Qt::Key_Right);
        window.click("run");
        QTRY_VERIFY_WITH_TIMEOUT(latestRun()["steps"] > 30, 120'000);
        window.click("run");
        window.click("resume");
        AWAIT_TEXT(window, "verdict", "The step needs another run. Let a run with checkpoints finish.");
        window.click("run");
        AWAIT_TEXT(window, "verdict", "That meets the goal");
        window.picture("resumed");
    }

    void theImageChallengeShowsItsPredictions()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.go("Build it and train it");
        window.click("run");
        AWAIT_TEXT(window, "verdict", "That run counts");
        QTRY_VERIFY(window.find("filesView"));
        QCOMPARE(window.get("filesView").findChild<QTreeWidget *>()->currentItem()->text(0), "predictions.png");
        window.picture("predictions");
    }

    void theRoundTripIsMadeFromTheLaptop()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.go("The whole round trip");
        window.click("connectTerminal");
        AWAIT_TEXT(window, "terminal", "laptop:");
        window.enter("rsync -av project/ practice:kindling-trip/ && ssh practice");
        AWAIT_TEXT(window, "terminal", "@login01 ~]");
        window.enter("cd kindling-trip; sbatch --wait job.sh; exit");
        AWAIT_TEXT(window, "verdict", "it is not in this folder on your laptop yet");
        window.enter("echo made up > model.pt; sleep 1; echo written $((6 * 7))");
        AWAIT_TEXT(window, "terminal", "written 42");
        QVERIFY(!window.isDone("The whole round trip"));
        window.enter("scp practice:kindling-trip/model.pt .");
        AWAIT_TEXT(window, "verdict", "That meets the goal");
        window.picture("round-trip");
    }

    void aThemedPictureTakesTheTextColour()
    {
        const Sandbox sandbox;
        const QByteArray rest =
            R"(xmlns="http://www.w3.org/2000/svg" width="20" height="10"><rect width="10" height="10" fill="currentColor"/></svg>)";
        const QString themed = sandbox.write("themed.svg", "<svg class=\"themed\" " + rest);
        const QString plain = sandbox.write("plain.svg", "<svg " + rest);
        for (const bool isDark : {true, false}) {
            gui::Theme::instance().choose(isDark);
            QCOMPARE(gui::readFigure(themed, 100, 1).pixelColor(5, 5), gui::Theme::colours().text);
            QCOMPARE(gui::readFigure(themed, 100, 1).pixelColor(15, 5).alpha(), 0);
            QCOMPARE(gui::readFigure(plain, 100, 1).pixelColor(15, 5), QColor(Qt::white));
        }
    }

    void theCheatSheetIsOnePageInTheSitesDialect_data()
    {
        QTest::addColumn<QString>("request");
        QTest::newRow("delftblue") << "--gpus-per-task=1";
        QTest::newRow("unity") << "--gres=gpu:1";
    }

    void theCheatSheetIsOnePageInTheSitesDialect()
    {
        const Sandbox sandbox;
        QFETCH(const QString, request);
        const QString site = qt(QTest::currentDataTag());
        testing::kindling({"cluster", "add", site, "--user", "s123"});
        const QString markdown = testing::kindling({"course", "cheat-sheet", "--site", site}).text("markdown");
        VERIFY_CONTAINS(markdown, "Host " + site);
        VERIFY_CONTAINS(markdown, "    User s123\n");
        QVERIFY(!markdown.contains("{{"));

        VERIFY_OK(Settings().set("cluster", site));
        WindowDriver window;
        window.trigger("help", "Cheat sheet");
        VERIFY_CONTAINS(window.text("coursePage"), "#SBATCH " + request);
        window.picture("cheat-sheet", "coursePage");
        QTimer chooseFile;
        chooseFile.callOnTimeout([&] {
            if (auto *chooser = qobject_cast<QFileDialog *>(QApplication::activeModalWidget())) {
                chooser->findChild<QLineEdit *>("fileNameEdit")->setText(sandbox.path("sheet.pdf"));
                QMetaObject::invokeMethod(chooser, "accept");
            }
        });
        chooseFile.start(50);
        window.click("savePage");
        VERIFY_CONTAINS(window.text("pageNotice"), "Saved");
        QCOMPARE(readFile(sandbox.path("sheet.pdf")).value().count("/Type /Page\n"), 1);
    }
};

QTEST_MAIN(TestExercises)
#include "tst_exercises.moc"
