#pragma once

#include <QDialog>

class QListWidget;
class QTextBrowser;

namespace kindling::gui {

/// Shows the pages of docs/, which come with Kindling.
class ManualWindow final : public QDialog
{
    Q_OBJECT

public:
    explicit ManualWindow(QWidget *parent);

    /// Such as "window.md#keys".
    void showPage(const QUrl &page);

private:
    int rowOf(const QString &file) const; ///< -1 if the contents do not list it
    void restyle();
    void scrollToHeading(const QString &anchor);

    QListWidget *m_contents;
    QTextBrowser *m_text;
    QString m_file;
};

} // namespace kindling::gui
