#pragma once

#include "app/core/model/run.h"

namespace kindling {

/// What a run was asked to do, as names and values: an experiment's settings or a script's options, and where it ran.
using RunSettings = QList<std::pair<QString, QString>>;

RunSettings settingsOf(const Run &run);

/// A script's arguments, or the settings in which an experiment differs from its model's defaults.
QString argumentsOf(const Run &run);

struct SettingDifference
{
    QString name;
    QStringList values; ///< one for each run; empty if the run lacks the setting
};

QList<SettingDifference> differingSettings(const QList<const Run *> &runs);

} // namespace kindling
