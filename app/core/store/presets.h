#pragma once

#include "app/core/model/target.h"
#include "base/qt_json.h"
#include "base/result.h"

namespace kindling {

/// A starting point for the playground.
struct Preset
{
    QString title;
    Target target;
    bool dry = false;
    Json settings;
};

/// From resources/presets.yaml.
Result<QList<Preset>> allPresets();

} // namespace kindling
