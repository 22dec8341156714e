#pragma once

#include "app/core/store/settings.h"

class QMenu;

namespace kindling::gui {

/// Gives the application the theme and the text size that the user has chosen.
void applyAppearance(const Settings &settings);

/// Adds the actions that change them. `report` is told whether a choice was saved.
void addAppearanceActions(QMenu &menu, Settings &settings, const std::function<void(const Result<> &)> &report);

Result<> chooseTheme(Settings &settings, bool dark);

} // namespace kindling::gui
