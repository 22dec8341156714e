#pragma once

#include "app/viewmodels/app_context.h"

class QMenu;
class QWidget;

namespace kindling::gui {

QMenu *makeHelpMenu(QWidget &window, AppContext &context);

} // namespace kindling::gui
