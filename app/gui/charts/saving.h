#pragma once

#include "base/result.h"

class QWidget;

namespace kindling::gui {

/// As SVG if the path ends so, and otherwise as a PNG of twice its size on the screen.
Result<> savePicture(QWidget &widget, const QString &path);

/// Asks where to save a file that is by default called `name`. Empty if the user cancels.
QString askWhereToSave(QWidget *parent, const QString &name);

} // namespace kindling::gui
