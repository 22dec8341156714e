#include "lessons/course/course.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::course;
using namespace kindling::testing;

namespace {

Result<Episode> episodeOf(const QString &body)
{
    Episode episode = readEpisode("---\ntitle: T\n---\n" + body, {"episodes/01-e.md", {}});
    if (episode.mistakes.isEmpty())
        return episode;
    return std::unexpected(episode.mistakes.first());
}

QStringList idsOf(const Episode &episode)
{
    QStringList ids;
    for (const Step &step : episode.steps)
        ids << step.id;
    return ids;
}

GoalResult judge(const QString &goal, const Json &run, const QString &log = {})
{
    return Goal::read(YamlNode::parse(goal, "goal").value()).value().judge({run, log});
}

} // namespace

class TestCourse : public QObject
{
    Q_OBJECT

private slots:
    void anEpisodePastALimitSaysSo()
    {
        const QList<std::pair<QString, QString>> cases{
            {QString("### a\n").repeated(6000), "5000 blocks"},
            {QString("word ").repeated(20'000), "50000 characters"},
            {"## " + QString(2000, 'a'), "1000 characters"},
            {"::: quiz\n" + QString("- [x] a\n").repeated(101) + ":::\n", "100 answers"}};
        for (const auto &[body, words] : cases)
            VERIFY_CONTAINS(errorOf(episodeOf(body)), words);
    }

    void aCoursePastALimitIsRefused()
    {
        const Sandbox sandbox;
        sandbox.write("c/config.yaml", "title: T");
        sandbox.write("c/episodes/big.log", "right\n" + QByteArray(3 << 20, 'x'));
        const auto load = [&](const QByteArray &body) {
            sandbox.write("c/episodes/e.md", "---\ntitle: T\n---\n" + body);
            return Course::load(sandbox.path("c"));
        };
        QCOMPARE(load(QByteArray("## a\n").repeated(2000)).value().steps().last()->id, "e/a-1999");
        VERIFY_CONTAINS(errorOf(load(QByteArray("## a\n").repeated(10'000))), "2000 steps");
        VERIFY_CONTAINS(
            errorOf(load(QByteArray("## a\n::: log\n```\n{file: big.log, line: right}\n```\n:::\n").repeated(500))),
            "16");
        VERIFY_CONTAINS(errorOf(load(QByteArray("[a]: b\n").repeated(20'000))), "link definitions");
    }

    void splitsAtTopLevelHeadings()
    {
        const auto episode =
            episodeOf("Hello\n\n## First step {#one}\n\n:::::::::: challenge\n## Not a step\n::: {.solution}\n```bash\n"
                      "## nor this\n:::\n```\n::::\n:::\n\n## Again?\n\n## Again?\ntext\n::: keypoints\n- a\n:::\n");
        VERIFY_OK(episode);
        QCOMPARE(idsOf(*episode), QStringList({"e/overview", "e/one", "e/again", "e/again-1", "e/key-points"}));
        QCOMPARE(episode->steps[1].title, "First step");
        const Block code = episode->steps[1].blocks.at(0).children.at(1).children.at(0);
        QCOMPARE(code.kind, "bash");
        QCOMPARE(code.text, "## nor this\n:::\n");
    }

    void splitsAtThirdLevelHeadingsWhereThereAreNoOthers()
    {
        QCOMPARE(idsOf(episodeOf("### A\nx\n### B\nx").value()), QStringList({"e/a", "e/b"}));
        QCOMPARE(idsOf(episodeOf("## A\nx\n### B\nx").value()), QStringList{"e/a"});
    }

    void anIdSurvivesRetitlingAndRenumbering()
    {
        QCOMPARE(idsOf(readEpisode("---\ntitle: U\n---\n## Quite new {#one}\nx", {"07-e.md", {}})),
                 idsOf(episodeOf("## Old {#one}\ny").value()));
    }

    void opensAsWindowsSavedIt()
    {
        const Sandbox sandbox;
        sandbox.write("config.yaml",
                      "\xEF\xBB\xBFtitle: Ours\r\ncarpentry: incubator\r\nepisodes:\r\n- b.md\r\n- a.md\r\n");
        for (const QString &name : QStringList{"a", "b"})
            sandbox.write(
                "episodes/" + name + ".md",
                "\xEF\xBB\xBF---\r\ntitle: E\r\nteaching: 5\r\n---\r\n##\xC2\xA0S\r\n::: hint\r\nx\r\n:::\r\n");
        const auto loaded = Course::load(sandbox.path());
        VERIFY_OK(loaded);
        QCOMPARE(loaded->steps().first()->id, "b/s");
        QCOMPARE(loaded->episodes.first().minutes, 5);
    }

    void namesAnAuthorsMistakeByLine_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("error");
        const QString experiment = "::: experiment\n```yaml\nexperiment: {model: mlp}\n%1\n```\n:::\n";
        QTest::newRow("open div") << "x\n::: hint\ny" << "01-e.md:5: this \"hint\" block is never closed";
        QTest::newRow("stray fence") << "x\n:::" << "01-e.md:5: this line of colons closes no block";
        QTest::newRow("open code") << "```\nx" << "01-e.md:4: this code block is never closed";
        QTest::newRow("id twice") << "## A {#a}\n## B {#a}" << "01-e.md:5: the id \"a\" is used twice";
        QTest::newRow("knob") << experiment.arg("knobs: {step: [1]}")
                              << "01-e.md:7: knobs.step: unknown key. Did you mean \"steps\"?";
        QTest::newRow("knob value") << experiment.arg("knobs: {steps: [0]}")
                                    << "01-e.md:7: knobs.steps: \"0\" is out of range";
        QTest::newRow("goal") << experiment.arg("goal: {accuracy: 1}") << "Did you mean \"test_accuracy\"?";
        QTest::newRow("solution") << experiment.arg("solution: {seed: 1}") << "the student cannot change this setting";
        QTest::newRow("quiz") << "::: quiz\n- [ ] a\n- [ ] b\n:::" << "01-e.md:4: a quiz needs";
    }

    void namesAnAuthorsMistakeByLine()
    {
        QFETCH(QString, body);
        QFETCH(QString, error);
        VERIFY_CONTAINS(errorOf(episodeOf(body)), error);
    }

    void anyTextIsReadOrRefusedByLine()
    {
        QVERIFY(rc::check([] {
            const auto episode = episodeOf(qt(*textOf({":::", ":::: hint", " quiz", " experiment", "\n", "\n", "```",
                                                       "~~~", "## ", "{#a}", "- [x] ", "x", "  "})));
            if (!episode)
                RC_ASSERT(episode.error().message.startsWith("episodes/01-e.md:"));
            QStringList ids = idsOf(episode.value_or(Episode()));
            RC_ASSERT(ids.removeDuplicates() == 0);
        }));
    }

    void aMistakeAffectsOnlyItsOwnExercise()
    {
        const Episode episode = readEpisode(
            "## A\n::: quiz\nx\n:::\n## B\n::: quiz\n- [ ] a\n- [x] b\n:::\n:::\n## C\n::: hint\ny", {"e.md", {}});
        QCOMPARE(episode.mistakes.size(), 4);
        QCOMPARE(idsOf(episode), QStringList({"e/a", "e/b", "e/c"}));
        QVERIFY(episode.steps[1].as<Quiz>());
    }

    void leavesOutWhatWorkbenchWouldNotShow()
    {
        const Episode episode = episodeOf("```{r setup, include=FALSE}\nsecret\n```\n<!--\n::: challenge\n## Old\n-->\n"
                                          "```{r, eval=FALSE}\nplot(x)\n```\n::: instructor\nwhisper\n:::")
                                    .value();
        QCOMPARE(episode.steps.size(), 1);
        QVERIFY(episode.steps[0].mentions("PLOT overview"));
        QVERIFY(!episode.steps[0].mentions("secret") && !episode.steps[0].mentions("whisper"));
    }

    void readsAFigure()
    {
        const Figure figure =
            episodeOf("## A\nx `[1]{of=code}`\n[1,024.5 MB]{of=at_peak.weights\n set=\"a=1 b=2\" run=solution}")
                .value()
                .steps[0]
                .figures.at(0);
        QCOMPARE(figure.line, 6);
        QCOMPARE(figure.run.settings, QStringList({"a=1", "b=2"}));
        QVERIFY(!figure.run.fromStarter && figure.holdsFor(1.03e9) && !figure.holdsFor(1.1e9));
        QVERIFY(Figure{.quoted = Quantity::parse("2").value()}.holdsFor(2.4));
        const Figure printed = episodeOf("[55%]{prints='got (.*)'}").value().steps[0].figures.at(0);
        QVERIFY(printed.holdsFor(printed.reading.takeFrom({.log = "got 55.28"}).value()));
        VERIFY_CONTAINS(errorOf(episodeOf("[lots]{of=steps}")), "01-e.md:4: \"lots\" is not a number");
        VERIFY_CONTAINS(errorOf(episodeOf("[3]{of=step}")), "Did you mean \"steps\"?");
    }

    void aGoalReadsTheLog()
    {
        const QString goal = "log: {matches: '^gap (\\S+)', about: the gap, times: 2, at_most: 1e-5}";
        const Json run{{"status", "succeeded"}};
        QVERIFY(judge(goal, run, "gap 1\ngap 3.0e-07\n").passed);
        QCOMPARE(judge(goal, run, "gap 0\ngap 0.25").message,
                 "For the gap, the output shows 0.25, and the goal is at most 1e-05.");
        QCOMPARE(judge(goal, run).message, "The output does not show the gap.");
        QVERIFY(!judge(goal, run, "gap 0").passed && !judge(goal, run, "gap 0\ngap nan").passed);
    }

    void aGoalHoldsOnAnyCluster()
    {
        const QString goal = "{on: 'cluster:practice', device.kind: [virtual, cuda], jobs: {at_least: 2}, "
                             "peak_allocated_bytes: {at_most: 1 GiB}}";
        Json run{{"status", "succeeded"},
                 {"on", "cluster:uni"},
                 {"device", {{"kind", "cuda"}}},
                 {"job_ids", {"1", "2"}},
                 {"peak_allocated_bytes", 1 << 30}};
        QVERIFY(judge(goal, run).passed);
        run["device"]["kind"] = "cpu";
        QCOMPARE(judge(goal, run).message, "The device was cpu, and the goal is virtual or cuda.");
    }

    void aFailedGoalSaysWhatWasSeenAndWanted()
    {
        const QString goal = "test_accuracy: {at_least: 0.9}";
        QVERIFY(judge(goal, {{"status", "succeeded"}, {"test_accuracy", 0.9}}).passed);
        QCOMPARE(judge(goal, {{"status", "succeeded"}, {"test_accuracy", 0.5}}).message,
                 "The test accuracy was 50.0%, and the goal is at least 90.0%.");
        QVERIFY(!judge(goal, {{"status", "succeeded"}, {"test_accuracy", nullptr}}).passed);
        QVERIFY(!judge(goal, {{"status", "failed"}, {"test_accuracy", 0.95}}).passed);
        QVERIFY(judge("cause: cuda-oom", {{"status", "failed"}, {"cause", "cuda-oom"}}).passed);
    }
};

QTEST_GUILESS_MAIN(TestCourse)
#include "tst_course.moc"
