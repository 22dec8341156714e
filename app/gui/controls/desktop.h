#pragma once

#include <QPushButton>

#include <functional>

/// Handing things to the user's other programs.
namespace kindling::gui {

/// Opens a file or a folder in the desktop's program for it. Since there may be none, its path is shown too.
void openOnDesktop(const QString &path, QWidget &origin);

/// Copies the text to the clipboard, and shows a tick for a moment.
QPushButton *makeCopyButton(std::function<QString()> text);

} // namespace kindling::gui
