#pragma once

#include "lessons/course/course.h"
#include "lessons/course/progress.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QMenu;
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

    Sidebar(const QList<Page> &pages, QMenu *menu);

    /// Both must last until the next call.
    void setCourse(const course::Course &course, const course::Progress &progress);
    void beginSearch();

    /// Marks where the user is: a step's id, or one of the pages.
    void setCurrent(const QString &destination);
    void showProgress();

signals:
    void chosen(const QString &destination);

private:
    QTreeWidget *makeTree(const QString &objectName, const QString &accessibleName);
    void openOnly(const QTreeWidgetItem *episode);

    void search(const QString &words);
    void fitToText();

    const course::Course *m_course = nullptr;
    const course::Progress *m_progress = nullptr;
    QString m_current;
    QLineEdit *m_search;
    QLabel *m_nothingFound;
    QTreeWidget *m_steps;
    QTreeWidget *m_pages;
};

} // namespace kindling::gui
