#include "app/gui/help/report_dialog.h"

#include "app/core/setup/bug_report.h"
#include "app/core/setup/doctor.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"
#include "base/installation.h"

#include <QDateTime>
#include <QDir>

namespace kindling::gui {

ReportDialog::ReportDialog(std::shared_ptr<RunService> service, QWidget *parent)
    : QDialog(parent),
      m_service(std::move(service)),
      m_path(makeField("reportPath", {})),
      m_form(new QWidget),
      m_status(new Banner("reportStatus"))
{
    setWindowTitle(tr("Report a problem"));
    setAttribute(Qt::WA_DeleteOnClose);
    m_path->setAccessibleName(tr("The file to write"));
    m_path->setMinimumWidth(420);
    m_path->setText(
        installation::documents(QDateTime::currentDateTime().toString("'kindling-report-'yyyyMMdd-HHmmss'.txt'")));
    QPushButton *button = makeButton(tr("Save report"), "saveReport", "primary");
    button->setDefault(true);

    QBoxLayout *row = makeRow(m_form);
    row->addWidget(m_path, 1);
    row->addWidget(button);
    QBoxLayout *column = makeColumn(this, {20, 18, 20, 18}, 10);
    column->setSizeConstraint(QLayout::SetFixedSize);
    column->addWidget(makeLabel(tr("Kindling checks itself and your login. It then writes one text file with the "
                                   "results, its versions, your cluster's profile and its recent log. The file names "
                                   "your host, user name and folders. It has no passwords and none of your code.")));
    column->addWidget(m_form);
    column->addWidget(m_status);

    connect(button, &QPushButton::clicked, this, &ReportDialog::save);
}

void ReportDialog::save()
{
    const QString path = installation::documents(m_path->text().trimmed());
    const auto showProgress = [this](const Checklist &checks) {
        if (const auto running = std::ranges::find(checks, Check::State::Running, &Check::state);
            running != checks.end())
            m_status->setMessage(Banner::Tone::Info, tr("Checking: %1…").arg(running->title));
    };
    m_form->setEnabled(false);
    m_saving.start(
        [service = m_service, path, showProgress](const std::stop_token &stop) -> Result<> {
            const Checklist checks = runDoctorChecks(*service, {}, LatestTask::relay(showProgress, stop), stop);
            return stop.stop_requested() ? Result<>() : writeBugReport(path, checks, {});
        },
        [this, path](const Result<> &saved) {
            m_form->setEnabled(true);
            m_status->setMessage(saved ? Banner::Tone::Good : Banner::Tone::Bad,
                                 saved ? tr("Saved `%1`. Read it, and attach it to your bug report.").arg(path)
                                       : saved.error().text());
        });
}

} // namespace kindling::gui
