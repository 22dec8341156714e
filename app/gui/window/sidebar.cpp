#include "app/gui/window/sidebar.h"

#include "app/gui/controls/widgets.h"
#include "app/gui/theme/theme.h"
#include "app/gui/window/lesson_list.h"
#include "app/gui/window/navigation_tree.h"
#include "base/installation.h"

namespace kindling::gui {

Sidebar::Sidebar(const QList<Page> &pages, QWidget *activity, QMenu *menu, QMenu *help)
    : m_brand(new QWidget),
      m_fold(makeIconButton(Icon::Sidebar, tr("Fold or unfold the sidebar (Ctrl+B)"), "foldSidebar")),
      m_lessons(new LessonList),
      m_pages(new NavigationTree("pages", tr("Pages"))),
      m_tools(makeRow(nullptr, {}, 2)),
      m_theme(makeButton({}, "theme", "link")),
      m_help(makeIconButton(Icon::Help, tr("Help"), "help")),
      m_menu(makeIconButton(Icon::Menu, tr("Menu"), "menu"))
{
    setObjectName("sidebar");
    setAttribute(Qt::WA_StyledBackground);
    for (const auto &[destination, title, icon] : QList<Page>{{course, tr("Course"), Icon::Course}} + pages) {
        QTreeWidgetItem *item = NavigationTree::makeItem(title, destination, false);
        item->setIcon(0, iconOf(icon));
        m_pages->addTopLevelItem(item);
    }
    m_pages->setIconSize({18, 18});
    m_pages->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_help->setMenu(help);
    m_menu->setMenu(menu);

    auto *logo = new QLabel;
    logo->setPixmap(QIcon(installation::resource("icons/kindling.svg")).pixmap(24));
    QBoxLayout *brand = makeRow(m_brand, {4, 0, 0, 0});
    brand->addWidget(logo);
    brand->addWidget(makeLabel("Kindling", "subtitle"), 1);
    QBoxLayout *top = makeRow(nullptr, {}, 0);
    top->addWidget(m_brand, 1);
    top->addWidget(m_fold);
    m_tools->addWidget(m_menu);
    m_tools->addWidget(m_help);
    m_tools->addStretch();
    m_tools->addWidget(m_theme);
    QBoxLayout *column = makeColumn(this, {10, 10, 10, 8}, 6);
    column->addLayout(top);
    column->addWidget(m_lessons, 100);
    column->addWidget(makeSeparator());
    column->addWidget(m_pages);
    column->addStretch(1);
    column->addWidget(activity);
    column->addLayout(m_tools);

    connect(m_lessons, &LessonList::chosen, this, &Sidebar::chosen);
    connect(m_pages, &NavigationTree::chosen, this, &Sidebar::chosen);
    connect(m_fold, &QPushButton::clicked, this, &Sidebar::foldRequested);
    connect(m_theme, &QPushButton::clicked, this, [this] { emit themeChosen(!Theme::instance().isDark()); });
    connect(&Theme::instance(), &Theme::changed, this, &Sidebar::layOut);
    layOut();
}

void Sidebar::setCurrent(const QString &destination)
{
    m_lessons->setCurrent(destination);
    if (!m_pages->select(destination))
        m_pages->select(course);
}

void Sidebar::setFolded(bool folded)
{
    if (std::exchange(m_isFolded, folded) != folded)
        layOut();
}

void Sidebar::layOut()
{
    const Theme &theme = Theme::instance();
    m_theme->setText(theme.isDark() ? tr("Light") : tr("Dark"));
    m_theme->setAccessibleName(theme.isDark() ? tr("Light theme") : tr("Dark theme"));
    for (QWidget *part : QWidgetList{m_brand, m_lessons, m_theme})
        part->setVisible(!m_isFolded);
    m_tools->setDirection(m_isFolded ? QBoxLayout::BottomToTop : QBoxLayout::LeftToRight);
    for (QTreeWidgetItemIterator item(m_pages); *item; ++item)
        (*item)->setText(0, m_isFolded ? QString() : (*item)->data(0, Qt::AccessibleTextRole).toString());
    m_pages->topLevelItem(0)->setHidden(!m_isFolded);
    m_pages->setFixedHeight((m_pages->topLevelItemCount() - (m_isFolded ? 0 : 1)) * m_pages->fitRows());
    setFixedWidth(m_isFolded ? 52 : qRound(120 + (120 * theme.zoom())));
}

} // namespace kindling::gui
