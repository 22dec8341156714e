#include "app/core/store/event_reader.h"
#include "app/core/store/run_curves.h"
#include "base/files.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::testing;

class TestCurves : public QObject
{
    Q_OBJECT

private slots:
    void aShortRunKeepsEveryPoint()
    {
        Curve curve;
        for (const auto &[step, value] : {std::pair{1, 3.0}, {2, std::nan("")}, {3, 1.0}})
            curve.append(step, value);
        QCOMPARE(curve.points(), QList<QPointF>({{1, 3}, {3, 1}}));
    }

    void thinningLosesNoPeak()
    {
        QVERIFY(rc::check([] {
            const int steps = *rc::gen::inRange(2000, 20'000);
            const int spacing = steps / 50; // peaks closer than a bucket share its pixel
            const int offset = *rc::gen::inRange(0, spacing);
            Curve curve;
            for (int step = 1; step <= steps; ++step)
                curve.append(step, step % spacing == offset ? 100.0 + step : std::sin(step));

            const QList<QPointF> points = curve.points();
            RC_ASSERT(points.size() <= (2 * Curve::maxBuckets) + 2);
            RC_ASSERT(points.first().x() == 1 && points.last().x() == steps);
            RC_ASSERT(std::ranges::is_sorted(points, {}, &QPointF::x));
            for (int step = offset == 0 ? spacing : offset; step <= steps; step += spacing)
                RC_ASSERT(points.contains(QPointF(step, 100.0 + step)));
        }));
    }

    void aShortRangeOfALongRunHasEveryPoint()
    {
        Curve curve;
        for (int step = 1; step <= 100'000; ++step)
            curve.append(step, step % 7);
        QVERIFY(rc::check([&] {
            const int first = *rc::gen::inRange(2, 99'000);
            const int last = first + *rc::gen::inRange(0, 200);
            QList<QPointF> expected;
            for (int step = first - 1; step <= last + 1; ++step)
                expected.emplace_back(step, step % 7);
            RC_ASSERT(curve.pointsBetween(first - 0.5, last + 0.5) == expected);
        }));
        QVERIFY(curve.pointsBetween(10'000, 90'000).size() <= (2 * Curve::maxBuckets) + 2);
    }

    void aResumedRunRedrawsFromItsCheckpoint()
    {
        RunCurves curves;
        for (const Event &event : std::vector<Event>{StepEvent{.step = 1, .loss = 5}, StepEvent{.step = 2, .loss = 9},
                                                     StartedEvent{.stepsDone = 1}, StepEvent{.step = 2, .loss = 4}})
            curves.apply(event);
        QCOMPARE(curves.loss.points(), QList<QPointF>({{1, 5}, {2, 4}}));
    }

    void aLineIsReadOnceItIsWhole()
    {
        const Sandbox sandbox;
        const QByteArray line = QByteArray::fromStdString(toLine(StepEvent{.step = 1}));
        const QString file = sandbox.write("events.jsonl", line + "rubbish\n" + line.first(20));
        EventReader reader(file);
        int events = 0;
        VERIFY_OK(reader.readNew([&](const Event &) { ++events; }));
        QCOMPARE(events, 1);
        VERIFY_OK(appendToFile(file, line.sliced(20)));
        VERIFY_OK(reader.readNew([&](const Event &) { ++events; }));
        QCOMPARE(events, 2);
    }
};

QTEST_GUILESS_MAIN(TestCurves)
#include "tst_curves.moc"
