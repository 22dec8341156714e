#pragma once

#include "app/viewmodels/terminal/terminal_screen.h"

#include <QPainter>

namespace kindling::gui {

/// Paints one line of a terminal with the painter's font. `first` is its first cell. The columns from `selectedFrom`
/// up to `selectedTo` are shown as selected.
void paintTerminalLine(QPainter &painter, const TerminalLine &line, const QRectF &first, int selectedFrom,
                       int selectedTo);

} // namespace kindling::gui
