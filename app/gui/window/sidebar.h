#pragma once

#include "app/gui/theme/icons.h"

#include <QWidget>

class QBoxLayout;
class QMenu;
class QPushButton;

namespace kindling::gui {

class LessonList;
class NavigationTree;

/// The lessons, the other pages, and the menus. Folded, it is a column of icons.
class Sidebar final : public QWidget
{
    Q_OBJECT

public:
    struct Page
    {
        QString destination;
        QString title;
        Icon icon;
    };

    /// Leads to the step that is open. It is listed only while the lessons are folded away.
    static constexpr QLatin1StringView course{"course"};

    /// `activity` is shown above the pages.
    Sidebar(const QList<Page> &pages, QWidget *activity, QMenu *menu, QMenu *help);

    LessonList &lessons() const { return *m_lessons; }

    /// `destination` is a step's id, or one of the pages.
    void setCurrent(const QString &destination);

    bool isFolded() const { return m_isFolded; }
    void setFolded(bool folded);

signals:
    void chosen(const QString &destination);
    void themeChosen(bool dark);
    void foldRequested();

private:
    void layOut();

    bool m_isFolded = false;
    QWidget *m_brand;
    QPushButton *m_fold;
    LessonList *m_lessons;
    NavigationTree *m_pages;
    QBoxLayout *m_tools;
    QPushButton *m_theme;
    QPushButton *m_help;
    QPushButton *m_menu;
};

} // namespace kindling::gui
