#pragma once

#include "lessons/course/course.h"
#include "lessons/course/progress.h"

#include <QWidget>

class QTreeWidget;

namespace kindling::gui {

/// The course's steps with their progress, and the other pages.
class Sidebar final : public QWidget
{
    Q_OBJECT

public:
    static constexpr QLatin1StringView playground{"playground"};
    static constexpr QLatin1StringView runs{"runs"};

    Sidebar(const course::Course &course, const course::Progress &progress);

    /// Marks where the user is: a step's id, or one of the pages.
    void setCurrent(const QString &destination);
    void showProgress();

signals:
    void chosen(const QString &destination);

private:
    const course::Progress &m_progress;
    QTreeWidget *m_tree;
};

} // namespace kindling::gui
