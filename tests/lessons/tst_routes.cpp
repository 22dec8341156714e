#include "lessons/course/course.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::course;
using namespace kindling::testing;

namespace {

/// Three lessons of ten minutes, of which the second was inserted later.
Course courseWith(const Sandbox &sandbox, const QByteArray &route)
{
    sandbox.write("c/config.yaml", "title: C\nepisodes: [a.md, new.md, b.md]\nroutes:\n" + route);
    for (const QString &name : QStringList{"a", "new", "b"})
        sandbox.write("c/episodes/" + name + ".md", QByteArray("---\ntitle: T\nteaching: 10\n")
                                                        + (name == "new" ? "number: 1b\n" : "") + "---\n## X\n## Y\n");
    return Course::load(sandbox.path("c")).value();
}

QString stepsOf(const Course &course)
{
    QStringList ids;
    std::ranges::transform(course.steps(), std::back_inserter(ids), &Step::id);
    return ids.join(' ');
}

} // namespace

class TestRoutes : public QObject
{
    Q_OBJECT

private slots:
    void anInsertedLessonMovesNoNumber()
    {
        const Sandbox sandbox;
        const Course course = courseWith(sandbox, {});
        QCOMPARE(stepsOf(course.only({"2", " 1B"}).value()), "b/x b/y new/x new/y");
        QCOMPARE(course.numberedTitleOf(course.episodes[1]) + course.numberedTitleOf(course.episodes[2]), "1b. T2. T");
        VERIFY_CONTAINS(errorOf(course.only({"3"})), "has no lesson");
    }

    void aRouteSetsTheOrderTheMinutesAndTheSteps()
    {
        const Sandbox sandbox;
        const Course course = courseWith(
            sandbox, "- {id: r, title: R, minutes: 20, plan: [b, break: 4, {lesson: a, minutes: 6, skip: x}]}");
        const Course part = course.along("r").value();
        QCOMPARE(stepsOf(part), "b/x b/y a/y");
        QCOMPARE(part.episodes[0].breakMinutes, 4);
        QCOMPARE(part.episodes[1].minutes, 6);
        QCOMPARE(stepsOf(course.along("r", {"a", "new"}).value()), "a/y new/x new/y");
        VERIFY_CONTAINS(errorOf(course.along("q")), "has no route");
    }

    void aFaultyRouteIsReportedAndLeftOut_data()
    {
        QTest::addColumn<QString>("problem");
        QTest::newRow("[a]") << "add up to 10";
        QTest::newRow("[break: 10, a]") << "must follow a lesson";
        QTest::newRow("[a, a]") << "already";
        QTest::newRow("[a, c]") << "\"c\"";
        QTest::newRow("[a, {lesson: b, skip: z}]") << "no step b/z";
        QTest::newRow("[a, {lesson: b, skip: [x, y]}]") << "leaves no step";
    }

    void aFaultyRouteIsReportedAndLeftOut()
    {
        const Sandbox sandbox;
        const Course course =
            courseWith(sandbox, QByteArray("- {id: r, title: R, minutes: 20, plan: ") + QTest::currentDataTag() + '}');
        QFETCH(const QString, problem);
        QVERIFY(course.routes.isEmpty());
        VERIFY_CONTAINS(course.mistakes().value(0).text(), "config.yaml:4");
        VERIFY_CONTAINS(course.mistakes().value(0).text(), problem);
    }
};

QTEST_GUILESS_MAIN(TestRoutes)
#include "tst_routes.moc"
