#pragma once

#include "app/core/live/script_session.h"

#include <QWidget>

namespace kindling::gui {

/// Where a Python script runs, and with which arguments.
QWidget *makeScriptForm(ScriptSession &session, const QList<Place> &places, bool offerDryRun);

} // namespace kindling::gui
