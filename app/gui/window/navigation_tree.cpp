#include "app/gui/window/navigation_tree.h"

#include "app/gui/theme/theme.h"

#include <QApplication>
#include <QHeaderView>

namespace kindling::gui {

NavigationTree::NavigationTree(const QString &objectName, const QString &accessibleName)
{
    setObjectName(objectName);
    setAccessibleName(accessibleName);
    setHeaderHidden(true);
    header()->setStretchLastSection(false); // which never makes it narrower
    header()->setMinimumSectionSize(1);
    header()->setSectionResizeMode(QHeaderView::Stretch);
    setRootIsDecorated(false);
    setExpandsOnDoubleClick(false);
    setIndentation(0);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(this, &QTreeWidget::itemSelectionChanged, this, [this] {
        if (const QString destination = destinationOf(selectedItems().value(0)); !destination.isEmpty())
            emit chosen(destination);
    });
}

QTreeWidgetItem *NavigationTree::makeItem(const QString &text, const QString &destination, bool bold)
{
    auto *item = new QTreeWidgetItem({text});
    QFont font;
    font.setWeight(bold ? QFont::DemiBold : QFont::Normal);
    item->setFont(0, font);
    item->setData(0, Qt::UserRole, destination);
    item->setData(0, Qt::AccessibleTextRole, text);
    item->setToolTip(0, "<nobr>" + text.toHtmlEscaped());
    return item;
}

QString NavigationTree::destinationOf(const QTreeWidgetItem *item)
{
    return item ? item->data(0, Qt::UserRole).toString() : QString();
}

QTreeWidgetItem *NavigationTree::select(const QString &destination)
{
    const QSignalBlocker notChosen(this);
    QTreeWidgetItemIterator item(this);
    while (*item && destinationOf(*item) != destination)
        ++item;
    *item ? setCurrentItem(*item) : clearSelection();
    return *item;
}

int NavigationTree::fitRows()
{
    const int height = qRound(QFontMetrics(QApplication::font()).height() * Theme::instance().zoom()) + 9;
    for (QTreeWidgetItemIterator item(this); *item; ++item)
        (*item)->setSizeHint(0, {1, height});
    return height;
}

} // namespace kindling::gui
