// bench_chart EVENTS: prints the median seconds that one redraw of a run's charts takes, and whether every planted
// peak is still drawn.

#include "app/gui/charts/chart_widget.h"
#include "app/gui/charts/run_charts.h"

#include <QApplication>
#include <QElapsedTimer>

#include <iostream>

using namespace kindling;

int main(int argc, char *argv[])
{
    const QApplication application(argc, argv);
    const qint64 steps = QApplication::arguments().value(1).toLongLong() / 2; // a step and a memory event each
    constexpr qint64 peaks = 20;
    constexpr qint64 peakBytes = 1'000'000'000;
    RunSnapshot run;
    for (qint64 step = 1; step <= steps; ++step) {
        const auto wobble = static_cast<qint64>(1e7 * std::sin(static_cast<double>(step)));
        const qint64 bytes = step % (steps / peaks) == 7 ? peakBytes : (peakBytes / 2) + wobble;
        run.curves.apply(MemoryEvent{.step = step, .phase = Phase::Backward, .allocated = bytes});
        run.curves.apply(StepEvent{.step = step, .loss = static_cast<double>(bytes) / 1e9});
    }

    gui::ChartWidget chart("chart");
    chart.resize(800, 500);
    chart.show();
    QList<double> seconds;
    for (int round = 0; round < 41; ++round) {
        QElapsedTimer timer;
        timer.start();
        for (const gui::ChartSpec &spec : {gui::charts::loss({&run}), gui::charts::memoryOverRun({&run})}) {
            chart.setSpec(spec);
            QApplication::processEvents();
            chart.grab();
        }
        seconds << static_cast<double>(timer.nsecsElapsed()) / 1e9;
    }
    std::ranges::sort(seconds);
    const bool kept =
        std::ranges::count(chart.spec().series.first().points, static_cast<double>(peakBytes), &QPointF::y) == peaks;
    std::cout << toText({{"seconds", seconds[seconds.size() / 2]}, {"every_peak_kept", kept}}) << '\n';
}
