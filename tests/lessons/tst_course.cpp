#include "lessons/course/course.h"
#include "lessons/course/markdown.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::course;
using namespace kindling::testing;

namespace {

Result<Episode> episodeOf(const QString &body)
{
    return readEpisode("---\ntitle: T\n---\n" + body, "episodes/01-e.md");
}

QStringList idsOf(const Episode &episode)
{
    QStringList ids;
    for (const Step &step : episode.steps)
        ids << step.id;
    return ids;
}

Verdict judge(const QString &goal, const Json &run)
{
    return Goal::read(YamlNode::parse(goal, "goal").value()).value().judge(run);
}

} // namespace

class TestCourse : public QObject
{
    Q_OBJECT

private slots:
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

    void anIdOutlastsRetitlingAndRenumbering()
    {
        QCOMPARE(idsOf(readEpisode("---\ntitle: U\n---\n## Quite new {#one}\nx", "07-e.md").value()),
                 idsOf(episodeOf("## Old {#one}\ny").value()));
    }

    void opensAsWindowsSavedIt()
    {
        const Sandbox sandbox;
        sandbox.write("config.yaml",
                      "\xEF\xBB\xBFtitle: Ours\r\ncarpentry: incubator\r\nepisodes:\r\n- b.md\r\n- a.md\r\n");
        for (const QString &name : QStringList{"a", "b"})
            sandbox.write("episodes/" + name + ".md",
                          "\xEF\xBB\xBF---\r\ntitle: E\r\nteaching: 5\r\n---\r\n## S\r\n::: hint\r\nx\r\n:::\r\n");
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
        QTest::newRow("solution") << experiment.arg("solution: {seed: 1}") << "the student has no such knob";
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

    void rawHtmlStaysText()
    {
        QCOMPARE(markdownToHtml("ssh <user>@host <!-- note -->").trimmed(), "<p>ssh &lt;user&gt;@host </p>");
        VERIFY_CONTAINS(markdownToHtml("<img src=x>\n"), "&lt;img");
        VERIFY_CONTAINS(markdownToHtml("| a |\n|---|\n| b |"), "<td>b</td>");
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
