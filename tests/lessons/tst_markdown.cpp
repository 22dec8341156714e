#include "lessons/course/markdown.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

#include <future>

using namespace kindling;
using namespace kindling::course;
using namespace kindling::testing;

class TestMarkdown : public QObject
{
    Q_OBJECT

    Sandbox m_sandbox;
    Source m_source{m_sandbox.write("course/episodes/01-a.md", ""), m_sandbox.path("course")};

    QString html(const QString &markdown) const
    {
        return render(markdown, m_source, "[far]: https://example.org/x\n").html.trimmed();
    }

private slots:
    /// This comes first, since only the first use of the parser sets it up.
    void threadsCanBeginAtOnce()
    {
        std::vector<std::future<Rendering>> renderings(8);
        std::ranges::generate(renderings,
                              [] { return std::async(std::launch::async, [] { return render("|a|\n|-|"); }); });
        for (std::future<Rendering> &rendering : renderings)
            VERIFY_CONTAINS(rendering.get().html, "<table>");
    }

    void initTestCase()
    {
        for (const QString &name : QStringList{"secret.png", "course/episodes/02-b.Rmd", "course/episodes/fig/a b.png",
                                               "course/learners/setup.md"})
            m_sandbox.write(name, "x");
        m_sandbox.write("course/episodes/fig/sly.svg", "<svg><image href='../../../secret.png'/></svg>");
        QVERIFY(QFile::link(m_sandbox.path("secret.png"), m_sandbox.path("course/episodes/fig/link.png")));
    }

    void placeholdersStayTextAndSimpleHtmlIsKept()
    {
        QCOMPARE(html("ssh <user>@host <!-- note -->"), "<p>ssh &lt;user&gt;@host </p>");
        VERIFY_CONTAINS(html("| a |\n|---|\n| <kbd style='x'>C</kbd> <name> |"), "<td><kbd>C</kbd> &lt;name&gt;</td>");
        QCOMPARE(html("<div onclick='x'>a &amp; b<script>c</script></div>"), "<div>a &amp; b</div>");
    }

    void attributesAreNotShown()
    {
        QCOMPARE(html("[2 GB]{of=x prints=\"a{2}\"} `[a]{.b}` ${x=1}"), "<p>2 GB <code>[a]{.b}</code> ${x=1}</p>");
        QCOMPARE(html("[a][far] [b](https://example.org){target=_blank}").count("<a "), 2);
        const QString figure = html("![A caption](fig/a%20b.png){alt='The user's\nhome, {nested}' width=50%}");
        VERIFY_CONTAINS(figure, "a%20b.png\" alt=\"The user");
        VERIFY_CONTAINS(figure, "home, {nested}\" /><br><em>A caption</em></p>");
    }

    void linksLeadToStepsAndFiles()
    {
        VERIFY_CONTAINS(html("[x](02-b.html#two)"), "href=\"course-step:b/two\"");
        VERIFY_CONTAINS(html("[x](#one)"), "href=\"course-step:a/one\"");
        VERIFY_CONTAINS(html("[x](../learners/setup.md)"), "href=\"course-file:/");
    }

    void nothingReachesOutsideTheCourse()
    {
        const QString secret = m_sandbox.path("secret.png");
        for (const QString &target :
             QStringList{"../../secret.png", "fig/link.png", secret, "file://" + secret, "%2E%2E/%2E%2E/secret.png",
                         "kindling:/etc/passwd#1", "course-image:" + secret, "//host/a.png"}) {
            const Rendering rendering =
                render(QString("![a](<%1>) [b](<%1>) <img src=\"%1\"> <a href=\"%1\">c</a>").arg(target), m_source);
            QCOMPARE(rendering.html.trimmed(), "<p>a b  <a href=\"\">c</a></p>");
            QCOMPARE(rendering.brokenLinks, QStringList{target});
        }
        QVERIFY(!html("![](fig/sly.svg) ![](https://example.org/a.png)").contains("<img"));
    }

    void noInputProducesAnUnsafeTag()
    {
        QVERIFY(rc::check([this] {
            const auto text = textOf({"<",     ">",  "img", "link", " src=x",  " href=x", " background=x", "\"",  "'",
                                      "table", "![", "](",  ")",    "x",       "\n",      "<!--",          "-->", "{",
                                      "}",     "`",  "/",   "&lt;", "<style>", "<p>"});
            static const QRegularExpression unsafe(
                R"(<(?:img|link|style)|<\w+ (?!href=\x22(?:course-step:[^\x22]*)?\x22))");
            RC_ASSERT(!html(qt(*text)).contains(unsafe));
        }));
    }

    void deepNestingIsNotShown()
    {
        for (const char *level : {"> ", "- ", "<blockquote>", "<ul><li>"}) {
            QVERIFY2(!render(qt(level).repeated(30) + 'x').isTooDeep, level);
            QVERIFY2(render(qt(level).repeated(10'000) + 'x').isTooDeep, level);
        }
        QVERIFY(render(QString("<table><tr><td>").repeated(4)).isTooDeep);
        QVERIFY(!render(QString("> *a*\n\nb\n\n").repeated(100)).isTooDeep);
    }
};

QTEST_GUILESS_MAIN(TestMarkdown)
#include "tst_markdown.moc"
