#pragma once

#include "app/core/runs/run_record.h"

namespace kindling {

/// A row for every step of each run. What was not observed is empty.
QByteArray stepsAsCsv(const QList<RunRecord> &runs);

/// One cell, which a spreadsheet will take for text and never for a formula.
QString csvText(const QString &text);

} // namespace kindling
