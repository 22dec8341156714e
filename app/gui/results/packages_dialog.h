#pragma once

#include "app/viewmodels/latest_task.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QPushButton;

namespace kindling::gui {

class Banner;

/// Adds packages to the Python that runs scripts on this computer.
class PackagesDialog final : public QDialog
{
    Q_OBJECT

public:
    /// `wanted` is a missing package. The user confirms its name before anything is fetched.
    explicit PackagesDialog(QWidget *parent, const QString &wanted = {});

private:
    void change(bool add);
    void showPackages();

    QLineEdit *m_names;
    QWidget *m_form;
    Banner *m_status;
    QLabel *m_added;
    LatestTask m_pip;
};

} // namespace kindling::gui
