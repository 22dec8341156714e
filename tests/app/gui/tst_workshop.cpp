// The practice cluster stands in for a site, and each window has a home of its own.

#include "app/core/classroom/presenting.h"
#include "app/core/classroom/terminal_step.h"
#include "app/core/classroom/workshop/hand_in.h"
#include "app/core/store/cluster_list.h"
#include "app/gui/instructor/instructor_page.h"
#include "app/gui/theme/theme.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/programs.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/command_line.h"
#include "tests/support/sandbox.h"

#include <QLineEdit>
#include <QListWidget>
#include <QTableView>
#include <QTcpSocket>

using namespace kindling;
using namespace kindling::testing;
using namespace std::chrono_literals;

class TestWorkshop : public QObject
{
    Q_OBJECT

    std::optional<Sandbox> m_instructor;
    CommandResult m_university;
    QString m_home;
    QString m_file;
    QString m_drop;

    void join(WindowDriver &window) const
    {
        window.drop(m_file);
        AWAIT_TEXT(window, "shellLines", "module load pytorch");
        QVERIFY(!window.get<QAbstractButton>("shares").isChecked());
        window.click("confirmJoin");
        AWAIT_TEXT(window, "joinProblem", "needs your user name");
        window.get<QLineEdit>("identity").setText(m_university.text("identity_file"));
        window.picture("join");
        QCOMPARE(window.unnamedControls(), QStringList());
        window.type("user", m_university.text("user"));
        AWAIT_TEXT(window, "doctorVerdict", "ready");
    }

    qsizetype handIns() const { return QDir(m_drop).entryList(QDir::Files).size(); }

private slots:
    void initTestCase()
    {
        m_instructor.emplace();
        m_home = installation::home();
        m_university = testing::kindling({"practice", "up"});
        m_file = m_instructor->path("day.yaml");
        m_drop = m_instructor->path("hand-ins");
        const QString key = QString::fromUtf8(
            runProgram({installation::runtime("bin/ssh-keygen"), {"-lf", installation::home("practice/keys/host")}},
                       30s)
                .value());
        const Json profile{{"name", "the university"},
                           {"partition", "gpu"},
                           {"setup", Json::array({"module load pytorch"})},
                           {"poll_seconds", 0.2},
                           {"late_seconds", 1},
                           {"defaults", {{"cpus", 1}, {"mem", "4G"}}},
                           {"login",
                            {{"host", "127.0.0.1"},
                             {"port", m_university["port"]},
                             {"user", m_university["user"]},
                             {"identity_file", m_university["identity_file"]},
                             {"fingerprints", key.section(' ', 1, 1)}}}};
        VERIFY_OK(writeJson(installation::home("clusters/uni.yaml"), profile));
    }

    void cleanup() { qputenv("KINDLING_HOME", QFile::encodeName(m_home)); }

    void theInstructorMakesAFileAndRehearsesIt()
    {
        WindowDriver window;
        window.go("Instructor");
        window.picture("instructor-empty");
        window.click("makeWorkshop");
        auto &lessons = window.get<QListWidget>("lessons");
        window.choose("route", "Three hours");
        VERIFY_CONTAINS(window.text("minutes"), "3:00");
        window.choose("route", "Two days");
        VERIFY_CONTAINS(window.text("minutes"), "14:00");
        window.choose("route", "My own");
        for (int row = 2; row < lessons.count(); ++row)
            lessons.item(row)->setCheckState(lessons.item(row)->text().startsWith("5.") ? Qt::Checked : Qt::Unchecked);
        VERIFY_CONTAINS(window.text("minutes"), "1:30");
        window.get<QLineEdit>("file").setText(m_file);
        window.get<QLineEdit>("handIns").setText(m_drop);
        window.click("confirmMake");
        AWAIT_TEXT(window, "makeNotice", "needs a title");
        window.picture("make-workshop");
        QCOMPARE(window.unnamedControls(), QStringList());
        window.type("title", "GPUs on a Friday");
        AWAIT_TEXT(window, "workshopFacts", "recorded runs: 0");

        window.openTab("Rehearsal", "instructorTabs");
        window.click("rehearse");
        AWAIT_TEXT(window, "rehearsalVerdict", "Passed: 4. Failed: 0.");
        VERIFY_CONTAINS(window.text("check-first-job/submit"), "Queued for");
        window.click("keepRecordings");
        AWAIT_TEXT(window, "workshopFacts", "recorded runs: 4");
        window.picture("rehearsal");
    }

    void aStudentJoinsAndSharesOnlyWhileTheyConsent()
    {
        const Sandbox student;
        WindowDriver window;
        join(window);
        QCOMPARE(window.get<QTreeWidget>("navigation").topLevelItemCount(), 3);
        QCOMPARE(window.unnamedControls(), QStringList());

        window.go("Submit a job");
        window.click("showRecording");
        AWAIT_TEXT(window, "secondStatus", "Recorded at the rehearsal");
        window.openTab("Loss");
        QVERIFY(window.chart("loss").series.first().points.size() > 1);
        window.picture("recording");
        QVERIFY(!window.isDone("Submit a job"));
        QCOMPARE(handIns(), 0);

        window.go("Workshop");
        window.click("shares");
        AWAIT_TEXT(window, "sharing", "Your instructor has your progress");
        window.picture("workshop");
        window.go("Ask for a GPU");
        const auto sent = [this] {
            return QString::fromUtf8(readFile(QDir(m_drop).entryInfoList(QDir::Files).first().filePath()).value_or(""));
        };
        QTRY_VERIFY_WITH_TIMEOUT(sent().contains("first-job/ask-for-a-gpu"), 60'000);

        window.go("Workshop");
        window.click("shares");
        AWAIT_TEXT(window, "sharing", "no hand-in from you");
        QCOMPARE(handIns(), 0);
        QCOMPARE(testing::kindling({"hand-in"}).status, 0);
        window.click("leaveWorkshop");
        QCOMPARE(window.get<QTreeWidget>("navigation").topLevelItemCount(), 18);
    }

    void anOfflineWithdrawalCompletesLater()
    {
        const Sandbox student;
        const qsizetype others = handIns();
        QCOMPARE(testing::kindling({"workshop", "join", m_file, "--accept", "--share", "--user",
                                    m_university.text("user"), "--identity", m_university.text("identity_file")})
                     .status,
                 0);
        QCOMPARE(testing::kindling({"hand-in"}).status, 0);
        const QString cluster = Membership::load().value().value().cluster;
        const auto usePort = [&](int port) {
            return clusterList::update(cluster, [=](Site &site) { site.login.port = port; });
        };
        QTcpSocket closedPort; // bound, so that nothing else takes it, and not listening
        QVERIFY(closedPort.bind(QHostAddress::LocalHost));
        VERIFY_OK(usePort(closedPort.localPort()));
        {
            WindowDriver offline;
            offline.go("Workshop");
            offline.click("shares");
            AWAIT_TEXT(offline, "sharing", "your hand-in is still on the cluster");
            offline.click("leaveWorkshop");
            VERIFY_CONTAINS(offline.text("sharing"), "keeps trying");
            offline.picture("withdrawal-owed");
        }
        QCOMPARE(handIns(), others + 1);

        VERIFY_OK(usePort(m_university["port"].get<int>()));
        const WindowDriver online;
        QTRY_VERIFY_WITH_TIMEOUT(Withdrawal::owed().value().isEmpty(), 120s);
        QCOMPARE(handIns(), others);
    }

    void withNoPracticeClusterSlurmStepsUseTheSite()
    {
        const Sandbox student;
        qputenv("KINDLING_PRACTICE", "off");
        const auto restore = qScopeGuard([] { qunsetenv("KINDLING_PRACTICE"); });
        WindowDriver window;
        window.go("Get it started");
        VERIFY_CONTAINS(window.text("terminalNote"), "open a workshop file");
        join(window);

        const Membership membership = Membership::load().value().value();
        const course::Course course = currentCourse().value();
        for (const course::Step *step :
             {course.findStep("first-job/past-a-refusal"), course.findStep("first-job/get-it-started")}) {
            window.go(step->title);
            VERIFY_CONTAINS(window.text("terminalNote"), "real cluster");
            const TerminalStep terminal(*step->as<course::TerminalExercise>(), findSite(membership.cluster).value(),
                                        {});
            window.click("connectTerminal");
            window.enter(terminal.task().solution.join("; "));
            window.picture("terminal-on-site");
            AWAIT_TEXT(window, "verdict", "meets the goal");
        }
        QVERIFY(!QFile::exists(installation::home("practice")));
    }

    void theBoardShowsTheClass()
    {
        WindowDriver window;
        window.go("Instructor");
        window.click("boardFromCluster");
        AWAIT_TEXT(window, "boardCount", "Students: 1.");
        QCOMPARE(window.get<QTableView>("board").model()->headerData(0, Qt::Vertical), m_university.text("user"));

        const course::Course course = Workshop::read(m_file).and_then(&Workshop::loadCourse).value();
        for (int number = 10; number < 34; ++number) {
            HandIn handIn{.name = QString("student%1").arg(number), .course = course.id};
            for (const course::Step *step : course.steps().first(9 + ((number * 7) % 9)))
                handIn.steps[(handIn.current = step->id).toStdString()] = {.done = true};
            HandIn::Step &guessed = handIn.steps["memory/five-kinds"];
            guessed.guess = ((number % 7) + 1) * 4e9;
            guessed.result = 2e10;
            handIn.steps["first-job/ask-for-a-gpu"].guess = number % 3;
            handIn.stuckOn = number % 8 == 0 ? std::optional<QString>("cuda-oom") : std::nullopt;
            VERIFY_OK(handIn.writeInto(m_instructor->path("sent")));
        }
        m_instructor->write("sent/torn.json", "{");
        window.get<gui::InstructorPage>("instructorPage").session().watchBoard(m_instructor->path("sent"));
        AWAIT_TEXT(window, "boardCount", "Students: 24.");
        VERIFY_CONTAINS(window.text("stuck"), "student16");
        VERIFY_CONTAINS(window.text("handInProblems"), "torn.json is damaged");
        QCOMPARE(window.unnamedControls(), QStringList());
        window.picture("board");

        window.openTab("Predictions", "instructorTabs");
        QCOMPARE(window.chart("guesses").series.size(), 1);
        QCOMPARE(window.chart("guesses").series.first().points.size(), 24);
        window.click("reveal");
        QCOMPARE(window.chart("guesses").series.size(), 2);
        window.picture("guesses");
        window.choose("guessedStep", "Ask for a GPU");
        QVERIFY(!window.text("spread").contains("right"));
        window.click("reveal");
        VERIFY_CONTAINS(window.text("spread"), "Train on the CPU: 8 (right)");
        window.picture("choices");
    }

    void notesAndSolutionsStayOffTheProjector()
    {
        WindowDriver window;
        window.go("Instructor");
        AWAIT_TEXT(window, "workshopFacts", "day.yaml");
        window.click("present");
        window.go("Ask for a GPU");
        VERIFY_CONTAINS(window.text("clock"), "from 0:25 to 1:05");
        VERIFY_CONTAINS(window.text("notes"), "Solution");
        const course::Course course = currentCourse().value();
        const QString note = presenting::notesOf(course.episodes[1].steps.first()).first().text.trimmed().left(20);
        window.go("Overview");
        VERIFY_CONTAINS(window.text("notes"), note);
        QVERIFY(!window.text("stepText").contains(note));
        window.picture("notes", "notesWindow");
        window.click("startClock");
        VERIFY_CONTAINS(window.text("clock"), "25 min ahead");

        window.click("largeType");
        QVERIFY(gui::Theme::instance().zoom() > 1.5 && !window.find("sidebar"));
        for (int step = 0; step < 15; ++step) {
            window.click("notesNext");
            QCoreApplication::processEvents();
            QCOMPARE(window.size(), QSize(1366, 768));
        }
        window.picture("large-type");
        window.click("leaveLargeType");
        QVERIFY(gui::Theme::instance().zoom() == 1 && window.find("sidebar"));
    }
};

QTEST_MAIN(TestWorkshop)
#include "tst_workshop.moc"
