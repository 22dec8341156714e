#include "app/gui/theme/icons.h"

#include "app/gui/theme/theme.h"

#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>

namespace kindling::gui {
namespace {

/// An SVG path in a square of 24.
const char *pathOf(Icon icon)
{
    switch (icon) {
    case Icon::Home: return "M3 11l9-8 9 8M5 10v10h5v-6h4v6h5V10";
    case Icon::Course: return "M12 6C9 4 6 4 3 5v14c3-1 6-1 9 1 3-2 6-2 9-1V5c-3-1-6-1-9 1v14";
    case Icon::Playground: return "M3 6h18M3 12h18M3 18h18M8 3.5v5M16 9.5v5M10 15.5v5";
    case Icon::Script: return "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14";
    case Icon::Runs: return "M3 3v18h18M7 6c2 7 5 10 14 11";
    case Icon::Cluster: return "M3 4h18v6H3zM3 14h18v6H3zM7 7h1M7 17h1";
    case Icon::Terminal: return "M3 4h18v16H3zM7 9l3 3-3 3M13 15h4";
    case Icon::Diagnose: return "M10 3a7 7 0 100 14 7 7 0 000-14zM15 15l6 6M10 6.5v4M10 13.400v.1";
    case Icon::Workshop:
        return "M9 4a3.5 3.5 0 100 7 3.5 3.5 0 000-7zM2 20c0-7 14-7 14 0M16 4c4 1 4 6 0 7M19 15c2 1 3 3 3 5";
    case Icon::Instructor: return "M3 4h18v12H3zM12 16v2l-4 3M12 18l4 3M7 12l3-3 3 2 4-3";
    case Icon::Sidebar: return "M3 4h18v16H3zM9 4v16";
    case Icon::Help: return "M12 2.5a9.5 9.5 0 100 19 9.5 9.5 0 000-19zM9 9.5c0-3.5 6-3.5 6 0 0 2-3 2-3 4.5M12 17v.1";
    case Icon::Menu: return "M4 6h16M4 12h16M4 18h16";
    case Icon::Copy: return "M9 9h11v11H9zM5 15H4V4h11v1";
    case Icon::Tick: return "M4 13l5 5L20 7";
    case Icon::Close: return "M6 6l12 12M18 6L6 18";
    case Icon::Folder: return "M3 5h6l2 3h10v11H3z";
    case Icon::Running: return "M2 12h5l3-8 4 16 3-8h5";
    }
    return "";
}

class LineIcon final : public QIconEngine
{
public:
    LineIcon(Icon icon, bool isAccented) : m_icon(icon), m_isAccented(isAccented) {}

    QIconEngine *clone() const override { return new LineIcon(m_icon, m_isAccented); }

    void paint(QPainter *painter, const QRect &rect, QIcon::Mode mode, QIcon::State /*state*/) override
    {
        const Colours &colours = Theme::colours();
        const QColor colour = mode == QIcon::Disabled                   ? colours.strongLine
                              : mode == QIcon::Selected || m_isAccented ? colours.accent
                                                                        : colours.quiet;
        QSvgRenderer drawing(QString("<svg viewBox='0 0 24 24'><path d='%1' fill='none' stroke='%2' stroke-width='2' "
                                     "stroke-linecap='round' stroke-linejoin='round'/></svg>")
                                 .arg(QLatin1StringView(pathOf(m_icon)), colour.name())
                                 .toLatin1());
        drawing.setAspectRatioMode(Qt::KeepAspectRatio);
        drawing.render(painter, rect);
    }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap drawn(size);
        drawn.fill(Qt::transparent);
        QPainter painter(&drawn);
        paint(&painter, drawn.rect(), mode, state);
        return drawn;
    }

private:
    Icon m_icon;
    bool m_isAccented;
};

} // namespace

QIcon iconOf(Icon icon, bool isAccented)
{
    return QIcon(new LineIcon(icon, isAccented));
}

} // namespace kindling::gui
