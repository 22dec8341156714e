// A researcher's day: a job's files and metrics, the same job by hand, and clearing up afterwards.

#include "base/files.h"
#include "base/installation.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/command_line.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::testing;

class TestResearch : public QObject
{
    Q_OBJECT

    static constexpr const char *script = R"(import os
from PIL import Image
os.makedirs("out", exist_ok=True)
Image.new("RGB", (64, 48), "red").save("out/plot.png")
open("scores.csv", "w", encoding="utf-8-sig", newline="").write('name,score\r\n"a, b",0.5\r\n')
open("weights.bin", "wb").write(bytes(100))
for epoch in range(1, 4):
    print(f"epoch {epoch} | val accuracy: {epoch / 4}")
)";

    static void lookAtTheResults(WindowDriver &window, const Sandbox &sandbox)
    {
        window.openTab("Metrics");
        QCOMPARE(window.chart("metric").title, "val accuracy, by epoch");
        QCOMPARE(window.chart("metric").series.first().points, QList<QPointF>({{1, 0.25}, {2, 0.5}, {3, 0.75}}));
        window.picture("metrics");

        window.click("showFiles");
        QTRY_VERIFY(window.find("previewPicture"));
        QCOMPARE(window.get<QLabel>("previewPicture").pixmap().toImage().pixelColor(5, 5), Qt::red);
        window.picture("files");
        for (const QString &copy : QStringList{"project/out/plot.png", "project/out/plot-2.png"}) {
            window.click("copyOutputs");
            AWAIT_TEXT(window, "filesMessage", copy);
            QCOMPARE(QImage(sandbox.path(copy)).size(), QSize(64, 48));
        }
        auto &outputs = window.get<QTreeWidget>("outputs");
        outputs.setCurrentItem(outputs.findItems("scores.csv", Qt::MatchExactly).at(0));
        QCOMPARE(window.get<QTreeWidget>("previewTable").headerItem()->text(0), "name");
        QCOMPARE(window.get<QTreeWidget>("previewTable").topLevelItem(0)->text(0), "a, b");
        outputs.setCurrentItem(outputs.findItems("weights.bin", Qt::MatchExactly).at(0));
        AWAIT_TEXT(window, "previewMessage", "no preview");
    }

    /// Types the commands as they are shown, with a wait for the job.
    static void doTheSameByHand(WindowDriver &window, const Sandbox &sandbox)
    {
        window.go("My scripts");
        window.get("run").parentWidget()->findChild<QPushButton *>("byHand")->click();
        AWAIT_TEXT(window, "byHandCommands", "sbatch");
        window.picture("by-hand");
        QStringList lines = window.text("byHandCommands").split('\n');
        window.click("closeDialog");

        window.go("Terminal");
        window.click("open-");
        window.enter("cd " + shellQuote(sandbox.path()));
        for (const QString &line : std::as_const(lines)) {
            if (line == "exit") {
                window.enter("while [[ $(squeue -h --me) ]]; do sleep 0.5; done; exit");
                AWAIT_TEXT(window, "terminal", "closed.");
            } else if (line.startsWith("rsync")) {
                window.enter(line + "; echo copied-$((n += 1))-$?");
                AWAIT_TEXT(window, "terminal", line.endsWith("results/") ? "copied-2-0" : "copied-1-0");
            } else {
                window.enter(line);
            }
            if (line.startsWith("ssh"))
                AWAIT_TEXT(window, "terminal", "@login01 ~]");
        }
        QVERIFY2(QFile::exists(sandbox.path("results/scores.csv")), qPrintable(window.text("terminal")));
    }

    static void clearTheCluster(WindowDriver &window, const Sandbox &sandbox, const CommandResult &run)
    {
        const QString runs = installation::home("practice/home/kindling/runs") + '/';
        QVERIFY(QFile::exists(runs + run.text("id")));
        VERIFY_OK(writeFile(runs + "mine/.kindling/file", "not from a run"));
        QVERIFY(QFile::link(sandbox.path("project"), runs + run.text("id") + "/link"));
        window.go("Runs");
        window.click("diskSpace");
        AWAIT_TEXT(window, "diskThere", "in 1 run");
        window.picture("disk");
        window.click("clearCluster");
        window.picture("disk-question");
        QVERIFY(QFile::exists(runs + run.text("id")));
        window.click("confirmDelete");
        AWAIT_TEXT(window, "diskThere", "in 0 runs");
        QCOMPARE(listFolder(runs).value(), QStringList{"mine"});
        QVERIFY(QFile::exists(sandbox.path("project/train.py")) && QFile::exists(run.file("outputs/scores.csv")));
    }

private slots:
    void aSweepsMetricsAreOverlaid()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.drop(sandbox.write("p/a.py", "import sys\nfor _ in range(2): print('score', sys.argv[1][-1])\n"));
        window.type("sweep", "--size=1,2,3");
        window.click("run");
        AWAIT_TEXT(window, "firstStatus", "3 of 3 tasks succeeded");
        window.openTab("Metrics");
        QStringList curves;
        for (const gui::ChartSpec::Series &series : window.chart("metric").series)
            curves << series.name + ": " + QString::number(series.points.last().y());
        QCOMPARE(curves, QStringList({"--size 1: 1", "--size 2: 2", "--size 3: 3"}));
        window.picture("sweep-metrics");
    }

    void aJobFromStartToClearingUp()
    {
        const QTest::ThrowOnFailEnabler throwOnFail;
        const Sandbox sandbox;
        qputenv("SHELL", "/bin/sh");
        WindowDriver window;
        window.drop(sandbox.write("project/train.py", script));
        window.click("runOnCluster");
        window.go("Home");
        QTRY_VERIFY_WITH_TIMEOUT(window.find("activity"), 60'000);
        window.picture("activity");
        AWAIT_TEXT(window, "notification", "train.py");
        QVERIFY(!window.find("activity"));
        window.picture("notification");
        window.click("showEndedRun");
        AWAIT_TEXT(window, "showFiles", "3 files");
        const CommandResult run = latestRun();

        lookAtTheResults(window, sandbox);
        doTheSameByHand(window, sandbox);
        clearTheCluster(window, sandbox, run);
    }
};

QTEST_MAIN(TestResearch)
#include "tst_research.moc"
