#pragma once

#include "app/core/classroom/workshop/making.h"
#include "app/viewmodels/app_context.h"
#include "app/viewmodels/latest_task.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;

namespace kindling::gui {

class Banner;

/// Creates a workshop file from the open course, or a new version of an existing file.
class MakeWorkshopDialog final : public QDialog
{
    Q_OBJECT

public:
    /// `earlier` fills the form in; `path` is its file, or empty.
    MakeWorkshopDialog(AppContext &context, const course::Course &course, const Workshop &earlier, const QString &path,
                       QWidget *parent);

    void accept() override;

signals:
    void made(const QString &path, const QStringList &warnings);

private:
    QWidget *makeClusterFields(const Workshop &earlier, const QString &chosenCluster);
    Result<WorkshopRequest> request() const;
    void showLessons(const QStringList &chosen);
    QStringList checkedLessons() const;
    void showMinutes();

    std::shared_ptr<RunService> m_service;
    course::Course m_course;
    LatestTask m_making;
    QLineEdit *m_title;
    QLineEdit *m_file;
    QComboBox *m_route;
    QListWidget *m_lessons;
    QLabel *m_minutes;
    QComboBox *m_cluster;
    QList<std::pair<QString Workshop::*, QLineEdit *>> m_texts;
    QLineEdit *m_jobs;
    QLineEdit *m_time;
    Banner *m_notice;
    QPushButton *m_make = nullptr;
};

} // namespace kindling::gui
