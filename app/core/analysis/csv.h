#pragma once

#include "app/core/model/run.h"

namespace kindling {

/// A row for every step of each run. What was not observed is empty.
Result<QByteArray> stepsAsCsv(const QList<Run> &runs);

/// One cell, which a spreadsheet always reads as text, never as a formula.
QString csvText(const QString &text);
/// The same, and never as a number or a date either, because some user names are all digits.
QString csvName(const QString &name);
/// Empty for what was not observed.
QString csvNumber(std::optional<double> number);

/// Rows of such cells, as a file that spreadsheets open.
QByteArray csvFile(const QList<QStringList> &rows);

/// Reads rows as RFC 4180 has them, with line feeds for line ends.
QList<QStringList> parseCsv(QStringView text, char separator);

} // namespace kindling
