#pragma once

#include "lessons/course/course.h"
#include "lessons/course/progress.h"

#include <QWidget>

class QTreeWidget;
class QTreeWidgetItem;

namespace kindling::gui {

/// The course, with one lesson open at a time and its progress; and the other pages.
class Sidebar final : public QWidget
{
    Q_OBJECT

public:
    struct Page
    {
        QString destination;
        QString title;
    };

    Sidebar(const course::Course &course, const course::Progress &progress, const QList<Page> &pages);

    /// Marks where the user is: a step's id, or one of the pages.
    void setCurrent(const QString &destination);
    void showProgress();

signals:
    void chosen(const QString &destination);

private:
    QTreeWidget *makeTree(const QString &objectName, const QString &accessibleName);
    void openOnly(const QTreeWidgetItem *episode);

    const course::Progress &m_progress;
    QTreeWidget *m_steps;
    QTreeWidget *m_pages;
};

} // namespace kindling::gui
