#include "app/core/classroom/workshop/board.h"
#include "base/files.h"
#include "base/installation.h"
#include "lessons/course/progress.h"
#include "tests/support/checks.h"
#include "tests/support/command_line.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::testing;
using sharedFolders::Dropped;

class TestBoard : public QObject
{
    Q_OBJECT

    course::Course m_course = course::Course::load(installation::builtInCourse()).value();

    QString guessedStep() const
    {
        const auto steps = m_course.steps();
        const auto asksForANumber = [](const course::Step *step) {
            return step->prediction() && step->prediction()->choices.isEmpty();
        };
        return (*std::ranges::find_if(steps, asksForANumber))->id;
    }

    static Dropped entry(const QString &file, const QByteArray &bytes, const QString &owner = {})
    {
        return {file, owner, bytes.size(), true, bytes};
    }

    static QByteArray bytesOf(HandIn handIn)
    {
        handIn.course = handIn.course.isEmpty() ? QString("gpu-training") : handIn.course;
        return QByteArray::fromStdString(toText(handIn));
    }

    static QString namesOf(const Board &board)
    {
        QStringList names;
        std::ranges::transform(board.students, std::back_inserter(names), &Board::Student::name);
        return names.join(',');
    }

    static QString kindsOf(const Board &board)
    {
        QStringList kinds;
        std::ranges::transform(board.problems, std::back_inserter(kinds), &Board::Problem::kind);
        return kinds.join(',');
    }

private slots:
    void aHandInSaysWhatWasDoneAndWhyTheStudentIsStuck()
    {
        const Sandbox sandbox;
        const QString stuckAt = "out-of-memory/accumulate";
        const CommandResult failed = runExperiment("model=resnet50 batch_size=256", "virtual:t4", {"--dry"});
        const course::Progress progress{.current = stuckAt,
                                        .steps = {{guessedStep().toStdString(), {.done = true, .guess = 42}},
                                                  {stuckAt.toStdString(), {.localRun = failed.text("id")}}}};
        VERIFY_OK(progress.save(course::Progress::fileOf(m_course.id), {}));

        for (const QString &name : QStringList{"Zoë  Ng", "../../Zoë Ng", "zoë ng", "李雷"})
            QCOMPARE(testing::kindling({"hand-in", "--name", name, "-o", sandbox.path("sent")}).status, 0);
        QCOMPARE(QDir(sandbox.path("sent")).entryList(QDir::Files).size(), 3); // handing in again replaces the file
        const CommandResult board = testing::kindling({"class", sandbox.path("sent")});
        COMPARE_JSON(board["problems"], Json::array());
        COMPARE_JSON(board["stuck"], Json::array({{{"cause", "cuda-oom"},
                                                   {"step", stuckAt},
                                                   {"students", {"../../Zoë Ng", "zoë ng", "李雷"}}}}));
        COMPARE_JSON(board["students"][0]["done"], 1);
        COMPARE_JSON(board["predictions"][0]["median"], 42.0);
        QVERIFY(!qt(toText(board["students"])).contains(sandbox.path()));

        QCOMPARE(testing::kindling({"hand-in", "--name", " ", "-o", sandbox.path("sent")}).status, 2);
        VERIFY_CONTAINS(testing::kindling({"hand-in", "--name", "Al"}).errorMessage(), "-o FOLDER");
        VERIFY_CONTAINS(testing::kindling({"class", sandbox.path("nowhere")}).errorMessage(), "no folder");
    }

    void aLogThatCannotBeReadIsNotAMissedGoal()
    {
        const Sandbox sandbox;
        const CommandResult ran = runExperiment("model=mlp", "virtual:t4", {"--dry"});
        const course::Progress progress{.steps = {{"out-of-memory/accumulate", {.localRun = ran.text("id")}}}};
        VERIFY_OK(progress.save(course::Progress::fileOf(m_course.id), {}));
        const QString log = ran.text("directory") + "/output.log";
        QVERIFY(QFile::remove(log) && QDir().mkdir(log));

        const Result<HandIn> handIn = HandIn::gather(m_course, "Al");
        QVERIFY(!handIn);
        VERIFY_CONTAINS(handIn.error().message, "output.log");
    }

    void aFailedRunOfTheirOwnCountsUntilTheyMoveOn()
    {
        const Sandbox sandbox;
        runExperiment("model=resnet50 batch_size=256", "virtual:t4", {"--dry"});
        QCOMPARE(HandIn::gather(m_course, "Al")->stuckOn, "cuda-oom");
        VERIFY_OK(course::Progress{.current = guessedStep()}.save(course::Progress::fileOf(m_course.id), {}));
        QCOMPARE(HandIn::gather(m_course, "Al")->stuckOn, std::nullopt);
    }

    void aBadHandInDoesNotAffectOthers()
    {
        const Sandbox sandbox;
        const QByteArray good = bytesOf({.name = "Ann", .made = "2", .steps = {{"no/such-step", {.done = true}}}});
        sandbox.write("in/a.json", good);
        sandbox.write("in/b, older.json", bytesOf({.name = "ANN", .made = "1"}));
        sandbox.write("in/c.json", good.left(40));
        sandbox.write("in/d.json", good + QByteArray(HandIn::largestBytes, ' '));
        sandbox.write("in/e.json", R"({"format": 2, "name": []})");
        sandbox.write("in/f.json", bytesOf({.name = "Fay", .course = "another"}));
        sandbox.write("in/g.json", QByteArray(100'000, '[') + QByteArray(100'000, ']'));
        QFile::link(sandbox.path("in/a.json"), sandbox.path("in/h.json"));
        sandbox.write("in/class.csv", "an earlier export");
        sandbox.write("in/mailed/Bo.txt", QStringEncoder(QStringConverter::Utf16, QStringConverter::Flag::WriteBom)(
                                              QString::fromUtf8(bytesOf({.name = "Bo\x1b[2J\n"}))));

        const Board board = Board::readFolder(m_course, sandbox.path("in")).value();
        QCOMPARE(namesOf(board), "Ann,Bo[2J");
        QCOMPARE(kindsOf(board), "duplicate,damaged,oversized,newer-format,other-course,damaged,unreadable");
        QCOMPARE(board.problems.first().file, "b, older.json");
        QCOMPARE(board.students.first().handIn.stepsDone(), 0);
    }

    void theOwnerIsTheIdentity()
    {
        const Board board = Board::from(
            m_course, {entry("1", bytesOf({.name = "ann", .made = "1"}), "ann"),
                       entry("2", bytesOf({.name = "ann", .made = "9", .stuckOn = "x"}), "eve"),
                       entry("3", bytesOf({.name = "bo", .made = "2"}), "eve"), entry("secret", "{", "eve")});
        QCOMPARE(namesOf(board), "ann,eve");
        QCOMPARE(board.stuck.first().students, QStringList{"eve"});
        QCOMPARE(kindsOf(board), "duplicate,damaged");
        QVERIFY(!board.problems.last().message.contains("secret"));
    }

    void twoStudentsMayShareAName()
    {
        const Board board = Board::from(m_course, {entry("1", bytesOf({.name = "Wei", .computer = "a"})),
                                                   entry("2", bytesOf({.name = "Wei", .computer = "b"}))});
        QCOMPARE(namesOf(board), "Wei,Wei");
        QCOMPARE(kindsOf(board), "same-name");
    }

    void guessesHaveQuartiles()
    {
        QList<Dropped> entries;
        for (const double guess : {50, 10, 40, 20, 30})
            entries << entry({}, bytesOf({.name = QString::number(guess),
                                          .steps = {{guessedStep().toStdString(), {.guess = guess, .result = 7}}}}));
        const Board::Spread spread = Board::from(m_course, entries).predictions.first();
        QCOMPARE(
            (QList<double>{spread.quantile(0.25), spread.quantile(0.5), spread.quantile(0.875), spread.quantile(1)}),
            (QList<double>{20, 30, 45, 50}));
        QCOMPARE(spread.result, 7);
    }

    void namesStayTextInASpreadsheet()
    {
        const QList<std::pair<QString, QString>> cells{{"=1+1", "\"'=1+1\""}, {" @SUM(A1)", "\"'@SUM(A1)\""},
                                                       {"-2", "\"'-2\""},     {"007", "\"'007\""},
                                                       {"1e5", "\"'1e5\""},   {"May 5", "\"'May 5\""},
                                                       {"TRUE", "\"'TRUE\""}, {"May Li", "\"May Li\""},
                                                       {"s123", "\"s123\""},  {"O\"Neil, Zoë", "\"O\"\"Neil, Zoë\""}};
        for (const auto &[name, cell] : cells) {
            const QByteArray csv =
                Board::from(m_course, {entry("a", bytesOf({.name = name, .current = "=A1", .stuckOn = "+x"}))}).toCsv();
            VERIFY_CONTAINS(QString::fromUtf8(csv), "\r\n" + cell + ',' + cell + R"(,"",0,"'=A1","'+x",)");
        }
    }

    void anyBytesAreAStudentOrAProblem()
    {
        const QByteArray good = bytesOf(
            {.name = "Ann", .stuckOn = "x", .steps = {{guessedStep().toStdString(), {.done = true, .guess = 1}}}});
        QVERIFY(rc::check([&] {
            QByteArray bytes = good;
            const std::string piece =
                *textOf({"null", "[", "{", "}", "\"", ":", ",", "1e999", "-1", "\\u0000", "\xff", "true"});
            bytes.replace(*rc::gen::inRange<qsizetype>(0, good.size()), *rc::gen::inRange(0, 8),
                          QByteArray::fromStdString(piece));
            const Board board = Board::from(m_course, {entry("a", bytes, "eve"), entry("b", good, "ann")});
            RC_ASSERT(board.students.size() + board.problems.size() == 2);
            RC_ASSERT(board.students.first().name == "ann");
            RC_ASSERT(board.toCsv().count("\r\n") == board.students.size() + 1);
        }));
    }
};

QTEST_GUILESS_MAIN(TestBoard)
#include "tst_board.moc"
