#pragma once

#include "app/core/store/run_feed.h"
#include "app/viewmodels/latest_task.h"

#include <QWidget>

class QPushButton;
class QTreeWidget;

namespace kindling::gui {

class Banner;
class FilePreview;

/// The files that a run wrote, with a preview of the selected one.
class FilesView final : public QWidget
{
    Q_OBJECT

public:
    FilesView();

    void setRun(const RunSnapshot &run);

    /// Copies the selected files.
    void copyTo(const QString &folder);

private:
    QList<Output> selected() const;
    std::optional<QString> projectFolder() const;
    void showSelection();

    Run m_run;
    QList<Output> m_outputs;
    QTreeWidget *m_list;
    FilePreview *m_preview;
    QPushButton *m_copy;
    Banner *m_message;
    LatestTask m_copying;
};

} // namespace kindling::gui
