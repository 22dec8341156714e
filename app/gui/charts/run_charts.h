#pragma once

#include "app/core/store/run_feed.h"
#include "app/gui/charts/chart_spec.h"

/// The charts of a run, with other runs' curves drawn over it. They work the same for every target.
namespace kindling::gui::charts {

using Runs = QList<const RunSnapshot *>;

inline constexpr qsizetype mostCompared = 8;

/// Memory by kind, through the forward pass, the backward pass and the optimizer's step.
ChartSpec memoryInStep(const RunSnapshot *run);

ChartSpec memoryOverRun(const Runs &runs);
ChartSpec speed(const Runs &runs);
ChartSpec loss(const Runs &runs);

/// The loss of each task. Of many, only the best few and the `chosen` one are drawn.
ChartSpec taskLosses(const RunSnapshot &run, std::optional<int> chosen);

ChartSpec gradientScale(const Runs &runs);
ChartSpec metric(const Runs &runs, const QString &name);

/// Of the run at that position among `count`.
QColor colourOf(qsizetype position, qsizetype count);

QList<const Run *> recordsOf(const Runs &runs);

/// A name that distinguishes `run` from the other runs.
QString legendName(const RunSnapshot &run, const Runs &runs);

} // namespace kindling::gui::charts
