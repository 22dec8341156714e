#pragma once

#include <QTextCursor>

/// Edits of code that depend on its indentation. Each is one step of Undo.
namespace kindling::gui::lineEdits {

inline constexpr int indentWidth = 4;

QString indentOf(const QString &line);

/// The new line keeps the indentation: one level more after a colon, and one less after `return` and its like.
void breakLine(QTextCursor cursor);

/// In an indentation of spaces, removes them back to the previous level. Returns false anywhere else.
bool eraseLevel(const QTextCursor &cursor);

/// These two change each line that the selection touches.
void shiftLines(QTextCursor selection, bool right);
void toggleComment(QTextCursor selection);

} // namespace kindling::gui::lineEdits
