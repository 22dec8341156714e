#pragma once

#include "lessons/course/fenced_divs.h"

#include <functional>

class QBoxLayout;
class QWidget;

namespace kindling::gui {

/// Makes the widget for an interactive div, or returns null to leave it out.
using ExerciseFactory = std::function<QWidget *(const course::Block &)>;

/// Adds a widget for each of a step's blocks: prose, code, callouts, and hints that open when asked.
void addBlocks(QBoxLayout &column, const QList<course::Block> &blocks, const ExerciseFactory &makeExercise);

} // namespace kindling::gui
