#include "app/gui/experiment/data_offer.h"
#include "base/files.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/command_line.h"
#include "tests/support/sandbox.h"

#include <QTextDocument>

#include <csignal>

using namespace kindling;
using namespace kindling::testing;

class TestLesson : public QObject
{
    Q_OBJECT

    /// The start of each text that is wider than its label, and by how much.
    static QStringList clippedProse(const QWidget &page)
    {
        QCoreApplication::processEvents();
        QStringList clipped;
        for (const QLabel *label : page.findChildren<QLabel *>()) {
            if (label->property("role") != "prose" || !label->isVisible())
                continue;
            QTextDocument document;
            document.setDefaultFont(label->font());
            document.setDocumentMargin(0);
            document.setHtml(label->text());
            document.setTextWidth(label->width());
            if (const int excess = qFloor(document.size().width()) - label->width(); excess > 0)
                clipped << QString("%1 px: %2").arg(excess).arg(document.toPlainText().left(40).simplified());
        }
        return clipped;
    }

    static void trainWithLiveCharts(WindowDriver &window)
    {
        window.go("The training loop");
        window.go("Overview");
        window.click("next");
        window.slideToEnd("steps");
        window.click("run");
        QTRY_VERIFY_WITH_TIMEOUT(!window.chart("loss").series.isEmpty(), 60'000);
        const double reached = window.chart("loss").series.first().points.last().x();
        QTRY_VERIFY_WITH_TIMEOUT(window.chart("loss").series.first().points.last().x() > reached, 60'000);
        window.picture("running");
        QCOMPARE(window.text("run"), "Stop");
        window.click("run");
        AWAIT_TEXT(window, "firstStatus", "Cancelled after");
        QVERIFY(latestRun().number("steps") < 20'000);
    }

    static void runOutOfMemory(WindowDriver &window)
    {
        window.go("Fill the GPU");
        window.click("run");
        AWAIT_TEXT(window, "verdict", "That run counts");
        QCOMPARE(window.chart("memoryInStep").series.size(), 5);
        QVERIFY(!window.chart("memoryInStep").refusal);
        for (int notch = 0; notch < 4; ++notch)
            QTest::keyClick(&window.slider("batch_size"), Qt::Key_Right);
        window.click("run");
        AWAIT_TEXT(window, "firstStatus", "CUDA out of memory. Tried to allocate");
        QVERIFY(window.chart("memoryInStep").refusal);
        QCOMPARE(window.chart("memoryInStep").limit.value().y, 256.0 * mebibyte);
        QTRY_VERIFY(window.isDone("Fill the GPU"));
        window.picture("out-of-memory");

        window.openTab("Code");
        AWAIT_TEXT(window, "code", "BATCH_SIZE = 768\n");
        window.picture("code");
        window.click("job.sh");
        VERIFY_CONTAINS(window.text("code"), "#SBATCH --gres=gpu:toy:1\n");
    }

    static void runOnTheCluster(WindowDriver &window)
    {
        window.go("Send it to a cluster");
        window.click("run");
        AWAIT_TEXT(window, "verdict", "Next: Run it on the cluster");

        // Another job holds the GPU, so ours must queue.
        const QString holder =
            testing::kindling({"practice", "shell", "--", "sbatch --parsable --gres=gpu:l40s:1 --wrap 'sleep 300'"})
                .text("output");
        window.click("runOnCluster");
        AWAIT_TEXT(window, "secondStatus", "is in the queue, until what it asked for is free");
        window.picture("queued");
        testing::kindling({"practice", "shell", "--", "scancel", holder.trimmed()});
        AWAIT_TEXT(window, "secondStatus", "is running");
        AWAIT_TEXT(window, "verdict", "That meets the goal");
        VERIFY_CONTAINS(window.text("secondStatus"), "a virtual NVIDIA L40S of the practice cluster");

        const auto &curves = window.chart("loss").series;
        QCOMPARE(curves.size(), 2);
        VERIFY_CLOSE(curves[1].points.last().y(), curves[0].points.last().y(), 1e-4);
        window.picture("cluster");
        window.openTab("Speed");
        QCOMPARE(window.chart("speed").series.size(), 3);
        window.picture("speed");
        window.openTab("Log");
        VERIFY_CONTAINS(window.text("log"), "step 300 loss");
    }

private slots:
    void fromTheFirstStepToTheClusterAndBack()
    {
        QTest::ThrowOnFailEnabler throwOnFail;
        const Sandbox sandbox;
        {
            WindowDriver window;
            QCOMPARE(window.text("stepTitle"), "Overview");
            trainWithLiveCharts(window);
            runOutOfMemory(window);
            runOnTheCluster(window);
        }
        QTRY_COMPARE_WITH_TIMEOUT(sandbox.processes(), QList<int>(), 200);
        QVERIFY(!readFile("/proc/self/maps").value().contains("libtorch"));

        WindowDriver reopened;
        QCOMPARE(reopened.text("stepTitle"), "Send it to a cluster");
        QVERIFY(reopened.isDone("Overview") && reopened.isDone("Fill the GPU") && !reopened.isDone("Two devices"));
        QTRY_COMPARE(reopened.chart("loss").series.size(), 2);
        reopened.go("Fill the GPU");
        QCOMPARE(reopened.text("batch_size"), "768");
        QTRY_VERIFY(reopened.chart("memoryInStep").refusal);
        reopened.go("Runs");
        QTRY_COMPARE(reopened.get<QTreeView>("runList").model()->rowCount(), 5);
        AWAIT_TEXT(reopened, "firstStatus", "practice cluster");
        reopened.picture("runs");
    }

    void aKilledWorkerLeavesAWorkingWindow()
    {
        const Sandbox sandbox;
        {
            WindowDriver window;
            window.go("Move it to a GPU");
            window.slideToEnd("steps");
            window.click("run");
            AWAIT_TEXT(window, "firstStatus", "Step ");
            ::kill(sandbox.processes("kindling-worker").at(0), SIGKILL);
            AWAIT_TEXT(window, "firstStatus", "The worker was killed");
            window.click("run");
            AWAIT_TEXT(window, "firstStatus", "Step ");
        }
        QCOMPARE(sandbox.processes(), QList<int>());
        QCOMPARE(latestRun().text("status"), "cancelled");
    }

    void aJobLeftOnTheClusterIsCollectedOnReopening()
    {
        const Sandbox sandbox;
        {
            WindowDriver window;
            window.go("Send it to a cluster");
            window.click("runOnCluster");
            AWAIT_TEXT(window, "secondStatus", "Job ");
        }
        const WindowDriver reopened;
        AWAIT_TEXT(reopened, "verdict", "That run counts. Next: Run it on this computer.");
        QCOMPARE(latestRun()["job_ids"].size(), 1U);
    }

    void aQuizGivesItsReasons()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.go("Python runs ahead");
        window.click("answer0");
        QVERIFY(!window.isDone("Python runs ahead"));
        window.picture("quiz");
        window.click("answer1");
        QVERIFY(window.isDone("Python runs ahead"));
        window.click("next");
        QTRY_COMPARE(window.text("stepTitle"), "Real images");
        window.click("back");
        QTRY_VERIFY(window.get<QAbstractButton>("answer1").isChecked());
    }

    void missingDataIsOfferedInPlace()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.go("Real images");
        QTRY_VERIFY(!window.get("run").isEnabled());
        window.picture("data");
        window.get<gui::DataOffer>("dataOffer").importFrom(sandbox.path());
        AWAIT_TEXT(window, "dataOffer", "which is not there");
        window.get<gui::DataOffer>("dataOffer").importFrom(FASHION_MNIST);
        QTRY_VERIFY_WITH_TIMEOUT(window.get("run").isEnabled(), 60'000);
        QVERIFY(!window.find("dataOffer"));
    }

    void everyStepAndPageFitsASmallScreenAndNamesItsControls()
    {
        const Sandbox sandbox;
        WindowDriver window;
        QStringList clipped;
        for (int step = 1; window.find("lessonPage"); ++step) {
            QCOMPARE(window.size(), QSize(1366, 768));
            clipped += clippedProse(window.get("lessonPage"));
            window.picture(QString("step-%1").arg(step, 2, 10, QChar('0')));
            const QPointer<QWidget> title = window.find("stepTitle");
            QVERIFY2(window.unnamedControls().isEmpty(), qPrintable(window.unnamedControls().join(' ')));
            window.click("next");
            QTRY_VERIFY(!title || !title->isVisible());
        }
        QVERIFY2(clipped.isEmpty(), qPrintable(clipped.join('\n')));
        QVERIFY(window.find("playgroundPage"));
        for (const QString &theme : QStringList{"light", "dark"}) {
            for (const QString &page : QStringList{"Playground", "My scripts", "Runs", "Clusters", "Diagnose a log"}) {
                window.go(page);
                QCOMPARE(window.size(), QSize(1366, 768));
                QVERIFY2(window.unnamedControls().isEmpty(), qPrintable(window.unnamedControls().join(' ')));
                window.picture(theme + '-' + page.section(' ', -1).toLower());
            }
            window.click("theme");
        }
    }
};

QTEST_MAIN(TestLesson)
#include "tst_lesson.moc"
