#pragma once

#include "app/viewmodels/step_session.h"

class QWidget;

namespace kindling::gui {

/// The requirements of a step's goal, each ticked when the latest run meets it. Null for a goal with fewer than three,
/// which the step's text says well enough.
QWidget *makeRequirementsView(StepSession &session);

} // namespace kindling::gui
