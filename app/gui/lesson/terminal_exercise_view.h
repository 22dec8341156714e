#pragma once

#include "app/gui/lesson/exercise_view.h"
#include "app/viewmodels/step_session.h"

namespace kindling::gui {

/// A step's terminal on a cluster's login node.
class TerminalExerciseView final : public ExerciseView
{
    Q_OBJECT

public:
    explicit TerminalExerciseView(StepSession &step);
};

} // namespace kindling::gui
