#pragma once

#include "app/viewmodels/latest_task.h"
#include "base/result.h"

#include <QDialog>

namespace kindling::gui {

class Banner;

/// Saves the user's work in one file, and brings it back.
class BackupDialog final : public QDialog
{
    Q_OBJECT

public:
    explicit BackupDialog(QWidget *parent);

    void backUp(const QString &path);
    void restore(const QString &path);

signals:
    /// Work that is only in memory should be saved now.
    void starting();
    void restored();

private:
    void start(const QString &activity, const std::function<Result<QString>(const std::stop_token &)> &work,
               bool restores);

    QWidget *m_buttons;
    Banner *m_status;
    LatestTask m_task;
};

} // namespace kindling::gui
