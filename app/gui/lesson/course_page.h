#pragma once

#include "app/gui/lesson/prose.h"

namespace kindling::gui {

/// Opens a course's Markdown page, such as its setup or its cheat sheet, in a window that can save it as a PDF.
void showCoursePage(const QString &path, RenderContext context, QWidget &parent);

} // namespace kindling::gui
