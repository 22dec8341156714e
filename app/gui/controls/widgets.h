#pragma once

#include "app/gui/theme/icons.h"

#include <QBoxLayout>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

/// Factories for the standard widgets that pages use. A role selects a rule in resources/theme.qss.
namespace kindling::gui {

void setRole(QWidget *widget, const char *role);

/// The label wraps and shows plain text, so a user's words are never parsed as HTML.
QLabel *makeLabel(const QString &text = {}, const char *role = "");

/// A label for plain text in which `this` is code, and a line break begins a paragraph. An --option is code too, or its
/// hyphens would look like a dash.
QLabel *makeMessageLabel(const QString &text, const char *role = "");
void setMessageText(QLabel &label, const QString &text);

QPushButton *makeButton(const QString &text, const QString &objectName, const char *role = "");

/// `name` is its tool tip, and what a screen reader says.
QPushButton *makeIconButton(Icon icon, const QString &name, const QString &objectName);

QLineEdit *makeField(const QString &objectName, const QString &placeholder);

/// Gives a dialog its title and a column, and has it deleted when it closes.
QBoxLayout *setUpDialog(QDialog &dialog, const QString &title, const QString &objectName);
QDialog *makeDialog(const QString &title, const QString &objectName, QWidget *parent);

void addCloseButton(QDialog &dialog);

/// Adds Cancel and an accept button to the end of the dialog's layout. Returns the accept button.
QPushButton *addDialogButtons(QDialog &dialog, const QString &text, const QString &objectName);

QFormLayout *makeForm(QWidget *owner);
QBoxLayout *makeColumn(QWidget *owner, const QMargins &margins = {}, int spacing = 8);
QBoxLayout *makeRow(QWidget *owner, const QMargins &margins = {}, int spacing = 8);
/// At the left.
QBoxLayout *makeButtonRow(const QWidgetList &buttons);

QWidget *makeScrolling(QWidget *content, const QString &accessibleName);
QWidget *makeSeparator();

QWidget *makeEmptyState(const QString &title, const QString &explanation);

/// Uses deleteLater(), so one of the layout's widgets may be the caller.
void clearLayout(QLayout &layout);

} // namespace kindling::gui
