#pragma once

#include <QBoxLayout>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

/// Plain widgets, set up the way that every page wants them. A role picks a rule of resources/theme.qss.
namespace kindling::gui {

void setRole(QWidget *widget, const char *role);

/// Wraps, and shows its text as it is: a user's words are never taken for HTML.
QLabel *makeLabel(const QString &text = {}, const char *role = "");

/// Plain text in which `this` is code, and a line break begins a paragraph. An --option is code too, or its hyphens
/// would look like a dash. All else is shown as it is.
QLabel *makeSentences(const QString &text, const char *role = "");
void setSentences(QLabel &label, const QString &text);

QPushButton *makeButton(const QString &text, const QString &objectName, const char *role = "");

QLineEdit *makeField(const QString &objectName, const QString &placeholder);

/// Ends a dialog's column with Cancel and a button that accepts it, which is returned.
QPushButton *addDialogButtons(QDialog &dialog, const QString &text, const QString &objectName);

/// A widget with a layout of its own.
QFormLayout *makeForm(QWidget *owner);
QBoxLayout *makeColumn(QWidget *owner, const QMargins &margins = {}, int spacing = 8);
QBoxLayout *makeRow(QWidget *owner, const QMargins &margins = {}, int spacing = 8);

QWidget *makeScrolling(QWidget *content, const QString &accessibleName);
QWidget *makeRule();

/// For a pane that has nothing to show yet.
QWidget *makeEmptyState(const QString &title, const QString &explanation);

/// Its widgets are deleted later, so one of them may be the caller.
void clearLayout(QLayout &layout);

} // namespace kindling::gui
