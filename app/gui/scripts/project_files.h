#pragma once

#include <QTreeView>

class QFileSystemModel;

namespace kindling::gui {

/// The files in a script's folder.
class ProjectFiles final : public QTreeView
{
    Q_OBJECT

public:
    explicit ProjectFiles(const QString &folder);

signals:
    void chosen(const QString &path);

private:
    QFileSystemModel *m_files;
};

} // namespace kindling::gui
