#pragma once

#include "app/viewmodels/latest_task.h"

#include <QDialog>

class QLineEdit;

namespace kindling {
class RunService;
}

namespace kindling::gui {

class Banner;

/// Runs the doctor's checks, and saves a file for a bug report.
class ReportDialog final : public QDialog
{
    Q_OBJECT

public:
    ReportDialog(std::shared_ptr<RunService> service, QWidget *parent);

private:
    void save();

    std::shared_ptr<RunService> m_service;
    QLineEdit *m_path;
    QWidget *m_form;
    Banner *m_status;
    LatestTask m_saving;
};

} // namespace kindling::gui
