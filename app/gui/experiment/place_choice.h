#pragma once

#include "app/core/live/work_session.h"

#include <QWidget>

namespace kindling::gui {

/// The CPU, a real GPU if there is one, and every virtual card from the smallest up.
QList<Place> allLocalPlaces();

QWidget *makePlaceChoice(WorkSession &session, const QList<Place> &places);
QWidget *makeDrySwitch(WorkSession &session, const QString &label);

} // namespace kindling::gui
