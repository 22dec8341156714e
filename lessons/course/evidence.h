#pragma once

#include "base/qt_json.h"

#include <QRegularExpression>

namespace kindling::course {

/// What a run did.
struct Evidence
{
    Json run; ///< run.json; null for commands in a terminal
    QString log;
    bool isInspected = false;     ///< `log` is what a terminal step's `inspect` printed, which the student does not see
    std::optional<bool> isEdited; ///< whether the script that ran differs from the starter
    Json baseline;                ///< the run.json that `ratio.` fields compare with, or null

    /// Such as "test_accuracy", "device.kind" and "experiment.batch_size".
    static QStringList fields();
    /// True for those, for any fact, and for the ratio of either.
    static bool isField(const QString &name);
    Json field(const QString &name) const;
    std::optional<double> number(const QString &name) const;
};

/// Where to read one number from a run: a field, or the run's output.
struct Reading
{
    QString field;
    QRegularExpression printed; ///< the first group of its last match
    QString unit;               ///< assumed if the printed number has no unit

    std::optional<double> takeFrom(const Evidence &evidence) const;
};

} // namespace kindling::course
