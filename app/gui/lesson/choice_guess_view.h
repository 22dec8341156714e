#pragma once

#include "app/viewmodels/step_session.h"

class QWidget;

namespace kindling::gui {

/// Asks the student to guess which of some things will happen, and says which did once the step is done.
QWidget *makeChoiceGuessView(StepSession &session, const course::GuessPrompt &prediction);

} // namespace kindling::gui
