#include "app/gui/scripts/project_files.h"

#include "app/gui/theme/icons.h"

#include <QFileSystemModel>
#include <QRegularExpression>
#include <QSortFilterProxyModel>

namespace kindling::gui {
namespace {

/// Folders first, with Kindling's own icon, and without Python's caches.
class TidyFiles final : public QSortFilterProxyModel
{
public:
    TidyFiles(QFileSystemModel &files, QObject *parent) : QSortFilterProxyModel(parent), m_files(files)
    {
        setSourceModel(&files);
        setFilterRegularExpression(QRegularExpression(R"(\A(?!__pycache__\z))"));
    }

    QVariant data(const QModelIndex &index, int role) const override
    {
        if (role != Qt::DecorationRole)
            return QSortFilterProxyModel::data(index, role == Qt::ToolTipRole ? Qt::DisplayRole : role);
        return m_files.isDir(mapToSource(index)) ? iconOf(Icon::Folder) : QVariant();
    }

protected:
    bool filterAcceptsColumn(int column, const QModelIndex & /*parent*/) const override { return column == 0; }

private:
    QFileSystemModel &m_files;
};

} // namespace

ProjectFiles::ProjectFiles(const QString &folder) : m_files(new QFileSystemModel(this))
{
    setObjectName("projectFiles");
    setAccessibleName(tr("The project's files"));
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setIndentation(12);
    setTextElideMode(Qt::ElideMiddle);
    m_files->setOption(QFileSystemModel::DontUseCustomDirectoryIcons);
    auto *tidy = new TidyFiles(*m_files, this);
    setModel(tidy);
    setRootIndex(tidy->mapFromSource(m_files->setRootPath(folder)));

    const auto choose = [this, tidy](const QModelIndex &index) {
        if (const QModelIndex file = tidy->mapToSource(index); !m_files->isDir(file))
            emit chosen(m_files->filePath(file));
    };
    connect(this, &QTreeView::clicked, this, choose);
    connect(this, &QTreeView::activated, this, choose);
}

} // namespace kindling::gui
