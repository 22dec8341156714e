// Takes the screenshots of docs/pictures from the real window, for `./dev pictures`. No test runs it.
// Each slot has a new home, so `./dev pictures SLOT` takes the same pictures as a whole run does.

#include "app/core/classroom/workshop/hand_in.h"
#include "app/core/classroom/workshop/workshop.h"
#include "app/gui/instructor/instructor_page.h"
#include "base/files.h"
#include "base/installation.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/command_line.h"

#include <QClipboard>
#include <QLineEdit>
#include <QLoggingCategory>
#include <QTemporaryDir>
#include <QThreadPool>

using namespace kindling;
using namespace kindling::testing;

class Pictures : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder; // not a Sandbox, whose awkward path would be in view

    /// Saves one of the example files that a page of the manual shows, so that the pictures agree with the text.
    QString example(const QString &page, const QString &name) const
    {
        const QString text = readText(installation::manual() + '/' + page).value();
        const QString path = m_folder->filePath("project/" + name);
        writeFile(path, text.section("title=\"" + name + "\"\n", 1).section("```", 0, 0).toUtf8()).value();
        return path;
    }

    static void chooseModel(WindowDriver &window, const QString &model, const QString &gpu)
    {
        window.go("Playground");
        window.choose("model", model);
        window.choose("data", "random");
        window.choose("target", gpu);
    }

    static void moveSlider(WindowDriver &window, const QString &setting, int notches)
    {
        for (int notch = 0; notch < notches; ++notch)
            QTest::keyClick(&window.slider(setting), Qt::Key_Right);
    }

private slots:
    void initTestCase() { QLoggingCategory::setFilterRules("kindling.*=false"); }

    void init()
    {
        m_folder.emplace(QDir::tempPath() + "/student-XXXXXX");
        qputenv("KINDLING_HOME", m_folder->filePath("kindling").toUtf8());
        QTest::defaultTryTimeout = std::chrono::minutes(2);
    }

    void cleanup()
    {
        QThreadPool::globalInstance()->waitForDone(QDeadlineTimer(std::chrono::minutes(1)));
        if (QFile::exists(installation::home("practice")))
            testing::kindling({"practice", "down"});
        m_folder.reset();
    }

    void course()
    {
        WindowDriver window(WindowDriver::Start::AsItOpens);
        window.picture("welcome");
        window.click("welcome-course");
        window.go("Fill the GPU");
        window.click("run");
        AWAIT_TEXT(window, "verdict", "That run counts");
        moveSlider(window, "batch_size", 4);
        window.click("run");
        QTRY_VERIFY(window.isDone("Fill the GPU"));
        window.picture("lesson");

        window.go("Make it fit");
        window.click("run");
        AWAIT_TEXT(window, "requirementList", "✗ The run ends without an error.");
        window.picture("script");
    }

    void playground()
    {
        WindowDriver window;
        chooseModel(window, "resnet50", "T4");
        moveSlider(window, "batch_size", 4);
        AWAIT_TEXT(window, "firstStatus", "it does not fit");
        window.picture("playground");
        window.openTab("Fixes");
        AWAIT_TEXT(window, "fitVerdict", "The largest batch that fits is");
        window.picture("fixes");
    }

    void speed()
    {
        WindowDriver window;
        chooseModel(window, "resnet18", "L40S");
        window.openTab("Scaling");
        window.click("predictScaling");
        AWAIT_TEXT(window, "scalingVerdict", "Ask for no more than");
        window.picture("scaling");
        window.openTab("Timeline");
        window.type("sample_cost_ms", "2");
        AWAIT_TEXT(window, "timelineVerdict", "waiting for data");
        window.picture("timeline");
    }

    void sweep()
    {
        WindowDriver window;
        window.go("Playground");
        window.choose("model", "mlp");
        window.get<QLineEdit>("sweep").setText("learning_rate=0.01,0.001,0.0001");
        window.click("run");
        AWAIT_TEXT(window, "firstStatus", "3 of 3 tasks succeeded");
        QTRY_COMPARE(window.chart("taskLosses").series.size(), 3);
        window.picture("sweep");
    }

    void runs()
    {
        const QString file = example("tutorial.md", "small.yaml");
        for (const QString &rate : QStringList{"0.0001", "0.0003", "0.001", "0.003"}) {
            QCOMPARE(testing::kindling({"run", file, "--on", "virtual:t4", "--set", "learning_rate=" + rate}).status,
                     0);
        }
        WindowDriver window;
        window.go("Runs");
        auto &list = window.get<QTreeView>("runList");
        QTRY_COMPARE(list.model()->rowCount(), 4);
        list.selectAll();
        QTRY_VERIFY(window.find("resultTabs"));
        QTRY_COMPARE(window.get("resultTabs").findChild<QTreeWidget *>("comparison")->topLevelItemCount(), 4);
        window.openTab("Loss");
        window.picture("overlay");
    }

    void ownScript()
    {
        WindowDriver window;
        window.drop(example("from-script-to-results.md", "train.py"));
        window.click("preflight");
        AWAIT_TEXT(window, "preflightVerdict", "Pass");
        window.picture("preflight", "resultTabs");
        window.click("runOnCluster");
        AWAIT_TEXT(window, "secondStatus", "Next time ask for");
        window.openTab("Metrics");
        window.picture("metrics", "resultTabs");
    }

    void diagnosis()
    {
        WindowDriver window;
        window.go("Diagnose a log");
        QGuiApplication::clipboard()->setText(readText(example("diagnosis.md", "slurm-1234.out")).value());
        window.click("pasteLog");
        AWAIT_TEXT(window, "logSummary", "cannot import");
        window.picture("diagnosis");
    }

    void cluster()
    {
        WindowDriver window;
        window.go("Clusters");
        window.click("addCluster");
        window.choose("site", "Any Slurm cluster");
        window.get<QLineEdit>("clusterName").setText("university");
        window.get<QLineEdit>("host").setText("login.example.edu");
        window.picture("add-cluster");
        QApplication::activeModalWidget()->close();

        chooseModel(window, "resnet18", "T4");
        window.click("reviewJob");
        AWAIT_TEXT(window, "cardAdvice", "least busy");
        AWAIT_TEXT(window, "forecast", "A dry run estimates");
        window.picture("job");
    }

    void terminal()
    {
        WindowDriver window;
        window.go("Terminal");
        window.click("open-practice");
        AWAIT_TEXT(window, "terminal", "@login01 ~]");
        window.enter("sinfo");
        AWAIT_TEXT(window, "terminal", "idle");
        window.enter("srun --gres=gpu:t4:1 --pty bash");
        AWAIT_TEXT(window, "terminal", "@gpu01 ~]");
        window.enter("nvidia-smi");
        AWAIT_TEXT(window, "terminal", "Tesla T4");
        window.enter("squeue");
        AWAIT_TEXT(window, "terminal", "NODELIST(REASON)");
        window.picture("terminal");
    }

    void workshop()
    {
        const QString file = m_folder->filePath("day.yaml");
        QCOMPARE(
            testing::kindling({"workshop", "new", file, "--title", "GPUs in an afternoon", "--route", "90-minutes"})
                .status,
            0);
        const course::Course course = Workshop::read(file).and_then(&Workshop::loadCourse).value();
        const QStringList names{"Amara", "Bao",   "Carlos", "Dina", "Emre", "Fatima",
                                "Goran", "Hanna", "Ines",   "Jun",  "Kofi", "Lena"};
        for (int number = 0; number < names.size(); ++number) {
            HandIn handIn{.name = names[number], .course = course.id};
            for (const course::Step *step : course.steps().first(9 + ((number * 7) % 9)))
                handIn.steps[(handIn.current = step->id).toStdString()] = {.done = true};
            if (number % 5 == 1) {
                handIn.stuckOn = "no-gpu";
                handIn.steps[handIn.current.toStdString()].done = false;
            }
            VERIFY_OK(handIn.writeInto(m_folder->filePath("hand-ins")));
        }
        QCOMPARE(testing::kindling({"workshop", "join", file}).status, 0);

        WindowDriver window;
        window.go("Workshop");
        window.picture("workshop");
        window.go("Instructor");
        window.get<gui::InstructorPage>("instructorPage").session().watchBoard(m_folder->filePath("hand-ins"));
        AWAIT_TEXT(window, "boardCount", "Students: 12.");
        window.picture("board");
    }
};

QTEST_MAIN(Pictures)
#include "take_pictures.moc"
