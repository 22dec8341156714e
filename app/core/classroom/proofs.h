#pragma once

#include "app/core/classroom/answer_runner.h"

/// What `course check` proves. An error of kind MissingData means that it cannot be proved on this computer.
namespace kindling {

Result<> proveExercise(const course::Step &step, AnswerRunner &runner);

/// `own` is the step in whose text the figure stands.
Result<> proveFigure(const course::Figure &figure, const course::Step &own, const course::Course &course,
                     AnswerRunner &runner);

} // namespace kindling
