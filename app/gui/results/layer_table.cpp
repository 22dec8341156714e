#include "app/gui/results/layer_table.h"

#include "app/gui/theme/theme.h"
#include "base/qt_json.h"
#include "base/units.h"

#include <QHeaderView>

namespace kindling::gui {
namespace {

/// Sorts sizes as numbers, and names in the model's order.
class Row final : public QTreeWidgetItem
{
public:
    Row(const LayerBytes &layer, int position)
    {
        setText(0, qt(layer.name));
        setToolTip(0, text(0));
        setData(0, Qt::UserRole, position);
        for (const MemoryKind &kind : memoryKinds()) {
            const int column = columnCount();
            const qint64 bytes = layer.bytes.*kind.bytes;
            setText(column, bytes > 0 ? formatBytes(bytes) : QString());
            setData(column, Qt::UserRole, -bytes); // largest first
            setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        }
    }

    bool operator<(const QTreeWidgetItem &other) const override
    {
        const int column = treeWidget()->sortColumn();
        return data(column, Qt::UserRole).toLongLong() < other.data(column, Qt::UserRole).toLongLong();
    }
};

} // namespace

LayerTable::LayerTable()
{
    setObjectName("layers");
    setAccessibleName(tr("Memory by layer"));
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    headerItem()->setText(0, tr("Layer"));
    for (const MemoryKind &kind : memoryKinds()) {
        const int column = headerItem()->columnCount();
        QPixmap swatch(8, 8);
        swatch.fill(kind.colour);
        headerItem()->setText(column, kind.label);
        headerItem()->setIcon(column, swatch);
    }
    setColumnCount(headerItem()->columnCount());
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    sortByColumn(0, Qt::AscendingOrder);
    setSortingEnabled(true);
    header()->setSortIndicatorShown(false);
}

void LayerTable::setLayers(const std::vector<LayerBytes> &layers)
{
    if (layers == m_layers)
        return;
    m_layers = layers;
    QList<QTreeWidgetItem *> rows;
    for (const LayerBytes &layer : layers)
        rows << new Row(layer, static_cast<int>(rows.size()));
    clear();
    addTopLevelItems(rows);
}

} // namespace kindling::gui
