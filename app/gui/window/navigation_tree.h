#pragma once

#include <QTreeWidget>

namespace kindling::gui {

/// One of the sidebar's lists. Selecting an item chooses its destination.
class NavigationTree final : public QTreeWidget
{
    Q_OBJECT

public:
    NavigationTree(const QString &objectName, const QString &accessibleName);

    static QTreeWidgetItem *makeItem(const QString &text, const QString &destination, bool bold);
    static QString destinationOf(const QTreeWidgetItem *item);

    /// Emits nothing. Returns the item, or null if this list has none for that destination.
    QTreeWidgetItem *select(const QString &destination);

    /// Makes the rows as high as the text needs, and returns that height.
    int fitRows();

signals:
    void chosen(const QString &destination);
};

} // namespace kindling::gui
