#include "app/core/classroom/judging.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::testing;

namespace {

course::RunExercise exerciseOf(const QString &yaml)
{
    const course::Episode episode = course::readEpisode(
        "---\ntitle: T\n---\n::: experiment\n```yaml\nexperiment: {model: mlp}\n" + yaml + "\n```\n:::\n",
        {"e.md", {}});
    if (!episode.mistakes.isEmpty())
        qFatal("%s", qPrintable(episode.mistakes.first().text()));
    return *episode.steps.first().runExercise();
}

/// Each word is a run that succeeded, and took that many seconds. "9@t4" ran on another GPU.
QList<Run> runsOf(const Sandbox &sandbox, const QString &words)
{
    QList<Run> runs;
    for (const QString &word : words.split(' ')) {
        Run &run = runs.emplace_back(Run{.id = QString::number(runs.size()), .directory = sandbox.path()});
        run.spec.workload = Experiment();
        run.spec.target = VirtualGpu{word.contains('@') ? word.section('@', 1) : QString("a100")};
        run.summary.status = word == "cancelled" ? Status::Cancelled : Status::Succeeded;
        run.summary.facts = std::map<std::string, Json>{{"seconds", word.section('@', 0, 0).toDouble()}};
    }
    sandbox.write("output.log", "seconds 1\n");
    return runs;
}

} // namespace

class TestJudging : public QObject
{
    Q_OBJECT

private slots:
    void severalRuns_data()
    {
        QTest::addColumn<bool>("isDone");
        QTest::addColumn<QString>("message");
        QTest::newRow("10") << false << "That run counts. Next: Speed it up.";
        QTest::newRow("1") << false << "The step needs another run. Run it slowly.";
        QTest::newRow("10 1") << true << "";
        QTest::newRow("1 10") << true << "";
        QTest::newRow("10 cancelled 4 2") << true << "";
        QTest::newRow("10 10") << false << "This is still to do: It is five times faster. This run gave 100.0%.";
        QTest::newRow("10 5") << false << "That is only half.";
        QTest::newRow("10 1 5") << true << "That is only half.";
        QTest::newRow("10 1@t4") << false << "There is no first run on this target to compare it with.";
    }

    void severalRuns()
    {
        const Sandbox sandbox;
        const course::RunExercise exercise = exerciseOf(R"(
runs:
  - {ask: Run it slowly., goal: {facts.seconds: {at_least: 9}}}
  - ask: Speed it up.
goal: {ratio.facts.seconds: {at_most: 0.2, means: It is five times faster.}}
wrong: {when: {ratio.facts.seconds: {at_least: 0.45, at_most: 0.55}}, say: That is only half.})");
        const Judgement judgement = judgeRuns(exercise, runsOf(sandbox, qt(QTest::currentDataTag())));
        QTEST(judgement.goalIsMet, "isDone");
        QTEST(judgement.latest.value().message, "message");
    }

    void theChecklistHasTheRunsAndThenTheGoal()
    {
        const Sandbox sandbox;
        const course::RunExercise exercise =
            exerciseOf("runs: [{ask: A, goal: {facts.seconds: 1}}, {ask: B, goal: {facts.seconds: 2}}, {ask: "
                       "C}]\ngoal: {facts.seconds: {at_least: 3}}");
        QCOMPARE(judgeRuns(exercise, runsOf(sandbox, "2 3")).latest.value().met,
                 QList({false, true, true, true, true}));
        QCOMPARE(judgeRuns(exercise, runsOf(sandbox, "2")).latest.value().met, QList({false, true, false}));
        QCOMPARE(judgeRuns(exercise, runsOf(sandbox, "3 1")).latest.value().met,
                 QList({true, false, true, true, true}));
    }

    void aGuessIsAboutOneOfTheRuns_data()
    {
        QTest::addColumn<QString>("which");
        QTest::addColumn<double>("result"); // 0 for none
        QTest::newRow("10") << "" << 0.0;
        QTest::newRow("10 1 5") << "" << 1.0;
        QTest::newRow("10 1") << ", for: 1" << 10.0;
        QTest::newRow("10 1 12") << ", for: 1" << 12.0;
        QTest::newRow("1") << ", for: 1" << 0.0;
    }

    void aGuessIsAboutOneOfTheRuns()
    {
        QFETCH(const QString, which);
        const Sandbox sandbox;
        const course::RunExercise exercise =
            exerciseOf("runs: [{ask: A, goal: {facts.seconds: {at_least: 9}}}, {ask: B}]\n"
                       "goal: {facts.seconds: {at_most: 2}}\npredict: {ask: Time, of: facts.seconds"
                       + which + '}');
        QTEST(judgeRuns(exercise, runsOf(sandbox, qt(QTest::currentDataTag()))).result.value_or(0), "result");
    }

    void aPrintIsNoFact()
    {
        const Sandbox sandbox;
        QList<Run> runs = runsOf(sandbox, "1");
        const course::RunExercise exercise = exerciseOf("goal: {facts.seconds: {at_most: 2}}");
        QVERIFY(judgeRuns(exercise, runs).goalIsMet);
        runs.first().summary.facts.reset();
        QCOMPARE(judgeRuns(exercise, runs).latest.value().message,
                 "This run has no seconds, and the goal is at most 2.");
    }
};

QTEST_GUILESS_MAIN(TestJudging)
#include "tst_judging.moc"
