#include "app/gui/controls/split_view.h"

#include <QResizeEvent>

namespace kindling::gui {

SplitView::SplitView(QWidget *first, QWidget *second, int firstShare) : m_firstShare(firstShare)
{
    setHandleWidth(1);
    setChildrenCollapsible(false);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored); // so that it gets to see a width that is too small
    addWidget(first);
    addWidget(second);
    share(firstShare);
}

void SplitView::resizeEvent(QResizeEvent *event)
{
    constexpr int narrowestForBoth = 880;
    if (const Qt::Orientation wanted = event->size().width() < narrowestForBoth ? Qt::Vertical : Qt::Horizontal;
        wanted != orientation()) {
        setOrientation(wanted);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        share(wanted == Qt::Vertical ? 50 : m_firstShare);
    }
    QSplitter::resizeEvent(event);
}

void SplitView::share(int percent)
{
    setSizes({100 * percent, 100 * (100 - percent)});
}

} // namespace kindling::gui
