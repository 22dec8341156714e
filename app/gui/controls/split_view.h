#pragma once

#include <QSplitter>

namespace kindling::gui {

/// Two panes side by side, or one above the other where the window is too narrow for that.
class SplitView final : public QSplitter
{
    Q_OBJECT

public:
    /// `firstShare` is the first pane's part of the width, in percent.
    SplitView(QWidget *first, QWidget *second, int firstShare);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void share(int percent);

    int m_firstShare;
};

} // namespace kindling::gui
