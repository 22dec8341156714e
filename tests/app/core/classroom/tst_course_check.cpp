#include "base/files.h"
#include "base/installation.h"
#include "tests/support/checks.h"
#include "tests/support/command_line.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::testing;

class TestCourseCheck : public QObject
{
    Q_OBJECT

private slots:
    void aNewCoursePassesAndLeavesNoRuns()
    {
        const Sandbox sandbox;
        const QString folder = sandbox.path("yes: #1");
        QCOMPARE(testing::kindling({"course", "new", folder}).status, 0);
        QCOMPARE(testing::kindling({"course", "new", folder}).status, 2);
        const CommandResult outline = testing::kindling({"course", "show", folder});
        QCOMPARE(outline.text("title"), "yes: #1");
        COMPARE_JSON(outline["episodes"][0]["steps"], 5);
        COMPARE_JSON(outline["episodes"][0]["challenges"], 2);
        const CommandResult checked = testing::kindling({"course", "check", folder});
        QVERIFY2(checked.status == 0, toText(checked.json).c_str());
        QCOMPARE(checked.number("exercises"), 3.0);
        QCOMPARE(checked.number("figures"), 2.0);
        QVERIFY(testing::kindling({"runs"})["runs"].empty());
    }

    void everyKindOfMistakeIsReportedByLine()
    {
        const Sandbox sandbox;
        const auto step = [](const QByteArray &kind, const QByteArray &yaml) -> QByteArray { // six lines
            return "## Step\n::: " + kind + "\n```yaml\n" + yaml + "\n```\n:::\n";
        };
        const QByteArray mlp = "{experiment: {model: mlp, steps: 1}, knobs: {steps: [1, 2]}, ";
        sandbox.write("c/config.yaml", "title: C");
        sandbox.write("c/episodes/oom.log", "step 1\nCUDA out of memory\n");
        sandbox.write("c/episodes/e.md",
                      "---\ntitle: E\n---\n" + step("experiment", mlp + "solution: {steps: 2}}")
                          + step("experiment", mlp + "solution: {steps: 2}, goal: {steps: 3}}")
                          + step("script", "file: ../../outside.py")
                          + step("log", "{file: oom.log, line: CUDA, cause: no-gpu}")
                          + step("terminal", "{goal: {log: {matches: gpu01}}, solution: [pwd]}")
                          + step("experiment", mlp + "needs: gpu}")
                          + "## Text\n[7]{of=steps set=\"model=mlp steps=1\"}\n![](gone.png)\n{{site.colour}}\n"
                          + step("terminal", "{goal: {log: {matches: /}}, solution: [pwd], on_site: {goal: {log: "
                                             "{matches: gpu01}}, solution: [pwd]}}"));
        sandbox.write("outside.py", "");
        const CommandResult checked = testing::kindling({"course", "check", sandbox.path("c")});
        QCOMPARE(checked.status, 1);
        QMap<int, QString> found;
        for (const Json &mistake : checked["mistakes"])
            found[mistake["line"].get<int>()] = plainText(mistake["message"]);
        const QMap<int, QString> wanted{{5, "the starter already meets"},
                                        {11, "was 2, and the goal is 3"},
                                        {19, "has no file"},
                                        {23, "is cuda-oom, not no-gpu"},
                                        {29, "the solution does not meet"},
                                        {41, "says 7, and the run gives 1"},
                                        {42, "gone.png"},
                                        {43, "site.colour"},
                                        {45, "on_site: the solution does not meet"}};
        QCOMPARE(found.keys(), wanted.keys());
        for (const auto &[line, words] : wanted.asKeyValueRange())
            VERIFY_CONTAINS(found[line], words);
        COMPARE_JSON(checked["unproved"][0]["line"], 35);
        QTRY_COMPARE(sandbox.processes(), QList<int>());
    }

    void misjudgedAnswersAreReported()
    {
        const Sandbox sandbox;
        const QString experiment =
            "## Step\n::: experiment\n```yaml\n{experiment: {model: mlp, steps: 1}, knobs: {steps: }, "
            "solution: {steps: 2}, goal: {steps: {at_least: 2, at_most: 3}}, %1}\n```\n:::\n";
        const QList<std::pair<QString, QString>> cases{
            {"right: {settings: {steps: 4}}", "right answer 1 does not meet the goal"},
            {"wrong: {settings: {steps: 3}, when: {steps: 3}, say: No.}", "wrong answer 1 meets the goal"},
            {"wrong: [{settings: {steps: 4}, when: {steps: {at_least: 4}}, say: A.}, {settings: {steps: 5}, when: "
             "{steps: 5}, say: B.}]",
             "wrong answer 2 does not get its own message, but this one: A."},
            {"wrong: {settings: {steps: 4}, say: No.}", "needs `when`"},
            {"runs: [{ask: A, from: starter, goal: {steps: {at_most: 2}}}, {ask: B}]", "alone is enough"},
            {"runs: [{ask: A, goal: {steps: 7}}, {ask: B}]", "the run for \"A\" does not meet its goal"},
            {"runs: [{ask: A}, {ask: B}]", "exactly one of these"}};
        QString text = "---\ntitle: E\n---\n";
        for (const auto &[yaml, problem] : cases)
            text += experiment.arg(yaml);
        sandbox.write("c/config.yaml", "title: C");
        sandbox.write("c/episodes/e.md", text.toUtf8());
        QMap<int, QString> found;
        const CommandResult checked = testing::kindling({"course", "check", sandbox.path("c")});
        for (const Json &mistake : checked["mistakes"])
            found[mistake["line"].get<int>()] = plainText(mistake["message"]);
        QCOMPARE(found.size(), cases.size());
        for (const auto &[message, wanted] : std::views::zip(found, cases | std::views::values))
            VERIFY_CONTAINS(message, wanted);
    }

    void theBuiltInCoursePasses()
    {
        const Sandbox sandbox;
        QCOMPARE(testing::kindling({"data", "fetch", "fashion-mnist", "--from", FASHION_MNIST}).status, 0);
        const Json episodes = testing::kindling({"course", "show"})["episodes"];
        QCOMPARE(episodes.size(), 18U);
        QStringList problems;
        for (const Json &episode : episodes) {
            const CommandResult checked = testing::kindling({"course", "check", "--only", plainText(episode["id"])});
            if (checked.status != 0)
                problems << qt(toText(checked.json));
            for (const Json &unproved : checked["unproved"])
                VERIFY_CONTAINS(plainText(unproved["message"]), " needs ");
        }
        QVERIFY2(problems.isEmpty(), qPrintable(problems.join('\n')));
    }
};

QTEST_GUILESS_MAIN(TestCourseCheck)
#include "tst_course_check.moc"
