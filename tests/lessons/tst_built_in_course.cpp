// Every experiment of the course can be passed with the knobs on offer, and none that has a solution passes untouched.

#include "app/core/data/fetch.h"
#include "app/core/work/workbench.h"
#include "base/installation.h"
#include "lessons/course/course.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::testing;

class TestBuiltInCourse : public QObject
{
    Q_OBJECT

    Sandbox m_sandbox;
    course::Course m_course;

    static course::Verdict attempt(const course::ExperimentExercise &exercise, const Json &settings, const Place &place)
    {
        const RunRequest request{.experiment = completeExperiment(settings), .place = place, .dry = exercise.dry};
        return exercise.goal.judge(Workbench().drive(Workbench::prepare(request).value()).value());
    }

private slots:
    void initTestCase()
    {
        const auto loaded = course::Course::load(installation::builtInCourse());
        VERIFY_OK(loaded);
        m_course = *loaded;
        VERIFY_OK(importDataSet(findDataSet("fashion-mnist").value(), FASHION_MNIST));
    }

    void experiments_data()
    {
        QTest::addColumn<int>("index");
        for (const auto &[index, step] : m_course.steps() | std::views::enumerate) {
            if (step->experiment)
                QTest::newRow(qPrintable(step->id)) << static_cast<int>(index);
        }
    }

    void experiments()
    {
        QFETCH(int, index);
        const course::ExperimentExercise &exercise = m_course.steps().at(index)->experiment.value();
        for (const QString &place : exercise.places)
            VERIFY_OK(Place::parse(place, "on"));
        for (const auto &control : exercise.controls) {
            for (const Json &settings : {exercise.settings, exercise.solution}) {
                const Json value = Json(completeExperiment(settings))[control.knob->pointer()];
                QVERIFY2(control.values.empty() || std::ranges::contains(control.values, value),
                         control.knob->key.c_str());
            }
        }

        const Place here = Place::parse(exercise.places.first(), {}).value();
        if (exercise.solution != exercise.settings || exercise.goal.needsCluster())
            QVERIFY(!attempt(exercise, exercise.settings, here).passed);
        const course::Verdict solved =
            attempt(exercise, exercise.solution, exercise.goal.needsCluster() ? Place::practice() : here);
        QVERIFY2(solved.passed, qPrintable(solved.message));
    }
};

QTEST_GUILESS_MAIN(TestBuiltInCourse)
#include "tst_built_in_course.moc"
