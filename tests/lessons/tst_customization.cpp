#include "lessons/course/course.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::course;
using namespace kindling::testing;

namespace {

QString textOf(const QList<Block> &blocks)
{
    QString text;
    for (const Block &block : blocks)
        text += block.text + textOf(block.children);
    return text;
}

void writeSites(const Sandbox &sandbox, const QByteArray &config)
{
    sandbox.write("c/config.yaml", "title: C\n" + config);
    sandbox.write("c/episodes/files/customization/base/_config_options.yml",
                  "remote: {name: Base, prompt: '[you@base ~]$', portal: }\nsched: {submit: {name: sbatch}}\n");
    sandbox.write("c/episodes/files/customization/own/_config_options.yml", "remote: {name: Ours}\n");
}

constexpr auto byPath = "default_config: episodes/files/customization/base/_config_options.yml\n"
                        "custom_config: episodes/files/customization/own/_config_options.yml\n";

Course courseWith(const Sandbox &sandbox, const QByteArray &body)
{
    sandbox.write("c/episodes/e.Rmd", "---\ntitle: T\n---\n" + body);
    return Course::load(sandbox.path("c")).value();
}

} // namespace

class TestCustomization : public QObject
{
    Q_OBJECT

private slots:
    void inlineR_data()
    {
        QTest::addColumn<QString>("shown");
        QTest::newRow("`r config$remote$name`") << "Ours";
        QTest::newRow("`r config$remote$prompt` `r config$sched$submit$name`") << "[you@base ~]$ sbatch";
        QTest::newRow("`r config$sched$submit.name`") << "sbatch";
        QTest::newRow("a`r config$remote$missing`b") << "ab";
        QTest::newRow(R"(`r paste("ssh ", config$remote$name, '@x', sep="")`)") << "ssh Ours@x";
        QTest::newRow(R"(`r paste(config$remote$name, config$no, "a")`)") << "Ours a";
        QTest::newRow(R"(`r if (config$remote$name == "Ours") {print("y")} else {print("n")}`)") << "y";
        QTest::newRow(R"(`r if (!is.null(config$remote$portal)) "y" else "n"`)") << "n";
        for (const char *unknown : {R"(`r system("id")`)", "`r 1 + 1`", "`r other$name`", "`r paste(`", "`rm x`"})
            QTest::newRow(unknown) << qt(unknown);
    }

    void inlineR()
    {
        const Sandbox sandbox;
        writeSites(sandbox, byPath);
        QTEST(Customization::load(sandbox.path("c")).value().fillIn(qt(QTest::currentDataTag())), "shown");
    }

    void eachLayoutIsFound()
    {
        const Sandbox sandbox;
        sandbox.write("c/episodes/lesson_config.yaml", "main_config: second.yaml\nremote: {name: First}");
        sandbox.write("c/episodes/second.yaml", "remote: {name: Second}");
        const QList<std::pair<QByteArray, QString>> layouts{{byPath, "Ours"},
                                                            {"base_snippets: base\n", "Base"},
                                                            {"base_snippets: base\ncustom_snippets: own\n", "Ours"},
                                                            {"base_snippets: base\ncustom_snippets:\n", "Base"},
                                                            {"", "Second"}};
        for (const auto &[config, name] : layouts) {
            writeSites(sandbox, config);
            const Course course =
                courseWith(sandbox, "## Log in to `r config$remote$name`\n```bash\n`r config$remote$name`\n```\n");
            QCOMPARE(course.steps().first()->title, "Log in to " + name);
            QCOMPARE(course.steps().first()->id, "e/log-in-to-r-config-remote-name"); // as before values were shown
            QCOMPARE(textOf(course.steps().first()->blocks), name + '\n');
        }
    }

    void snippetsAreIncluded()
    {
        const Sandbox sandbox;
        writeSites(sandbox, byPath);
        const QString folder = "c/episodes/files/customization/";
        sandbox.write(folder + "base/snippets/a.Rmd", "base a");
        sandbox.write(folder + "own/snippets/a.Rmd", "own a");
        sandbox.write(folder + "base/snippets/b.Rmd", "```output\nb at `r config$remote$name`\n```");
        sandbox.write("c/episodes/files/child.Rmd", "child");
        const Course course =
            courseWith(sandbox, "```{r, echo=FALSE, results='asis'}\nsnippets('a.Rmd')\n```\n"
                                "```{r, eval=!is.null(config$remote$portal)}\nsnippets('a.Rmd')\n```\n"
                                "```{r, echo=FALSE}\nsnippets(\"b.Rmd\")\n```\n"
                                "```{r, child=paste('files/child', '.Rmd', sep=''), eval=TRUE}\n```\n"
                                "```{r}\nplot(x)\n```\n");
        QVERIFY(course.mistakes().isEmpty());
        QCOMPARE(textOf(course.steps().first()->blocks).simplified(), "own a b at Ours child plot(x)");
    }

    void whatCannotBeReadIsReported()
    {
        const Sandbox sandbox;
        writeSites(sandbox, byPath);
        sandbox.write("secret.Rmd", "secret");
        sandbox.write("c/loop.Rmd", "```{r child='loop.Rmd'}\n```\n```{r child='loop.Rmd'}\n```\n");
        const auto problem = [&](const QByteArray &body) {
            return courseWith(sandbox, body).mistakes().value(0).text();
        };
        VERIFY_CONTAINS(problem("\n```{r child='../../secret.Rmd'}\n```\n"), "e.Rmd:5: the course has no snippet");
        VERIFY_CONTAINS(problem("```{r child='loop.Rmd'}\n```\n"), "include each other without end");
        writeSites(sandbox, "default_config: ../secret.Rmd");
        VERIFY_CONTAINS(problem("text"), "config.yaml:2: default_config: the course has no file");
    }

    void anyExpressionEnds()
    {
        QVERIFY(rc::check([] {
            const QString text = qt(*testing::textOf(
                {"paste(", "if", "(", ")", "{", "}", ",", "'a'", "\"", "!", "==", "sep", "=", " else ", "x"}));
            const auto value = evaluateR(text, [](const QString &) { return std::nullopt; });
            RC_ASSERT(!value || text.count('(') == text.count(')') || text.contains('"'));
        }));
    }
};

QTEST_GUILESS_MAIN(TestCustomization)
#include "tst_customization.moc"
