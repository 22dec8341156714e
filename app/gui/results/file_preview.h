#pragma once

#include "app/viewmodels/latest_task.h"

#include <QStackedWidget>

class QLabel;
class QTreeWidget;

namespace kindling::gui {

class CodeView;

/// Shows a picture, the first rows of a table, or the start of a text. It reads the file on another thread.
class FilePreview final : public QStackedWidget
{
    Q_OBJECT

public:
    FilePreview();

    static bool isPicture(const QString &path);

    /// An empty path shows nothing.
    void setFile(const QString &path);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    using Table = QList<QStringList>;
    using Content = std::variant<QString, QImage, Table>;

    static Result<Content> read(const QString &path);
    void showContent(const Result<Content> &content);
    void fitPicture();

    QLabel *m_message;
    QLabel *m_picture;
    QTreeWidget *m_table;
    CodeView *m_text;
    QImage m_image;
    LatestTask m_reading;
};

} // namespace kindling::gui
