#pragma once

#include "app/viewmodels/course_session.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QProgressBar;

class QTreeWidgetItem;

namespace kindling::gui {

class NavigationTree;

/// The course's lessons with their progress, one expanded at a time, and a search.
class LessonList final : public QWidget
{
    Q_OBJECT

public:
    LessonList();

    /// `session` must stay alive until the next call.
    void setCourse(const CourseSession &session);
    void beginSearch();

    /// Anything but a step's id selects nothing.
    void setCurrent(const QString &destination);

signals:
    void chosen(const QString &stepId);

private:
    void openOnly(const QTreeWidgetItem *episode);
    void search(const QString &words);
    void openBestMatch();
    void showProgress();

    const CourseSession *m_session = nullptr;
    QString m_current;
    QLineEdit *m_search;
    QLabel *m_summary;
    QProgressBar *m_progress;
    QLabel *m_nothingFound;
    NavigationTree *m_steps;
};

} // namespace kindling::gui
