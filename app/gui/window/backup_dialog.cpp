#include "app/gui/window/backup_dialog.h"

#include "app/core/setup/backup.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"
#include "base/installation.h"

#include <QDate>
#include <QFileDialog>

namespace kindling::gui {

BackupDialog::BackupDialog(QWidget *parent)
    : QDialog(parent), m_buttons(new QWidget), m_status(new Banner("backupStatus"))
{
    QBoxLayout *column = setUpDialog(*this, tr("Back up or restore"), "backupDialog");
    QPushButton *save = makeButton(tr("Back up…"), "backUp", "primary");
    QPushButton *load = makeButton(tr("Restore…"), "restoreBackup");
    m_buttons->setLayout(makeButtonRow({save, load}));
    column->addWidget(
        makeLabel(tr("A backup is one file with your runs, progress, lesson files and clusters. Make one before "
                     "you remove Kindling, or to move to another computer. Restoring adds to what is here, "
                     "and never overwrites newer work.")));
    column->addWidget(m_buttons);
    column->addWidget(m_status);
    addCloseButton(*this);

    const QString filter = tr("Backups (*.zip);;All files (*)");
    connect(save, &QPushButton::clicked, this, [this, filter] {
        const QString name = QDate::currentDate().toString("'kindling-backup-'yyyy-MM-dd'.zip'");
        backUp(QFileDialog::getSaveFileName(this, tr("Save a backup"), installation::documents(name), filter));
    });
    connect(load, &QPushButton::clicked, this, [this, filter] {
        restore(QFileDialog::getOpenFileName(this, tr("Open a backup"), installation::documents(), filter));
    });
}

void BackupDialog::backUp(const QString &path)
{
    const auto work = [path](const std::stop_token &stop) {
        return backup::write(path, stop).transform([&](const backup::Written &written) {
            return written.describe(path);
        });
    };
    if (!path.isEmpty())
        start(tr("Saving…"), work, /*restores=*/false);
}

void BackupDialog::restore(const QString &path)
{
    const auto work = [path](const std::stop_token &stop) {
        return backup::restore(path, stop).transform(&backup::Restored::describe);
    };
    if (!path.isEmpty())
        start(tr("Restoring…"), work, /*restores=*/true);
}

void BackupDialog::start(const QString &activity, const std::function<Result<QString>(const std::stop_token &)> &work,
                         bool restores)
{
    emit starting();
    m_buttons->setEnabled(false);
    m_status->setMessage(Banner::Tone::Info, activity);
    m_task.start(work, [this, restores](const Result<QString> &result) {
        m_buttons->setEnabled(true);
        m_status->setMessage(result ? Banner::Tone::Good : Banner::Tone::Bad, result ? *result : result.error().text());
        if (restores && result)
            emit restored();
    });
}

} // namespace kindling::gui
