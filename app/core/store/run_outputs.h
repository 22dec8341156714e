#pragma once

#include "app/core/store/printed_metrics.h"
#include "app/core/store/run_folder.h"

#include <QDateTime>

/// The files that a run wrote.
namespace kindling::runOutputs {

/// A script on this computer writes in the user's own folder, where the next run may replace a file. This copies the
/// files that have changed there since `began` to the run's outputs, the smallest first, and returns those beyond
/// `mostBytes`.
Result<QList<Output>> keepWritten(const RunFolder &run, const Script &script, const QDateTime &began, qint64 mostBytes);

/// Those in the run's folder, and those of `run.outputs` that stayed in the user's. Sorted by path, and at most 1,000.
QList<Output> list(const Run &run);

QString fileOf(const Run &run, const Output &output);

/// Copies them into `folder` under their own paths. A file that is there already is kept, and the copy gets a number.
/// Returns the copies.
Result<QStringList> copyTo(const Run &run, const QList<Output> &outputs, const QString &folder);

/// The scalars of TensorBoard's files among them.
Result<Metrics> loggedMetrics(const Run &run, const QList<Output> &outputs);

} // namespace kindling::runOutputs
