#include "app/gui/terminal/line_painter.h"

#include "app/gui/theme/theme.h"

namespace kindling::gui {
namespace {

// Black, red, green, yellow, blue, magenta, cyan and white, and then their bright forms.
constexpr std::array<QRgb, 16> lightPalette{0x22201D, 0xC0181F, 0x15713B, 0x8A6100, 0x1558B0, 0x8A3FB0,
                                            0x0B6E8A, 0x8C867D, 0x68635B, 0xD92D20, 0x1A8545, 0x9C6F00,
                                            0x1F6FD6, 0xA04BC9, 0x0E7F9F, 0xB5AFA6};
constexpr std::array<QRgb, 16> darkPalette{0x38352F, 0xFF8078, 0x6BD38F, 0xE8C15A, 0x6CAEF5, 0xD3A0F0,
                                           0x72CBE3, 0xD5D1C9, 0x8C867D, 0xFFA19B, 0x92E5AF, 0xF5D98A,
                                           0x98C8FA, 0xE3BFF7, 0x9FDFF0, 0xFFFFFF};

QColor terminalColour(int colour, const QColor &usual)
{
    constexpr int firstOfCube = 16;
    constexpr int firstGrey = 232;
    if (colour == TerminalStyle::usual)
        return usual;
    if (colour >= TerminalStyle::rgb)
        return QColor::fromRgb(static_cast<QRgb>(colour - TerminalStyle::rgb));
    if (colour < firstOfCube)
        return QColor::fromRgb((Theme::instance().isDark() ? darkPalette : lightPalette).at(colour));
    if (const int grey = 8 + (10 * (colour - firstGrey)); colour >= firstGrey)
        return {grey, grey, grey};
    const auto level = [&](int weight) {
        const int step = (colour - firstOfCube) / weight % 6;
        return step == 0 ? 0 : 55 + (40 * step);
    };
    return {level(36), level(6), level(1)};
}

void paintRun(QPainter &painter, const QString &text, const TerminalStyle &style, const QRectF &area, bool isSelected)
{
    const Colours &colours = Theme::colours();
    QColor foreground = terminalColour(style.foreground, colours.text);
    QColor background = terminalColour(style.background, colours.code);
    if (style.reverse)
        std::swap(foreground, background);
    if (isSelected)
        std::tie(foreground, background) = std::tie(colours.onAccent, colours.accent);
    if (background != colours.code)
        painter.fillRect(area, background);
    // A program cannot know the theme, and may choose a background on which the usual text cannot be read.
    if (std::abs(qGray(foreground.rgb()) - qGray(background.rgb())) < 50)
        foreground = qGray(background.rgb()) < 128 ? Qt::white : Qt::black;

    QFont font = painter.font();
    font.setBold(style.bold);
    font.setItalic(style.italic);
    font.setUnderline(style.underline);
    painter.setFont(font);
    painter.setPen(foreground);
    painter.drawText(area.topLeft() + QPointF(0, painter.fontMetrics().ascent()), text);
}

} // namespace

void paintTerminalLine(QPainter &painter, const TerminalLine &line, const QRectF &first, int selectedFrom,
                       int selectedTo)
{
    const auto isSelected = [&](int column) { return column >= selectedFrom && column < selectedTo; };
    // Other characters may come from another font, with another width, so each is placed by itself.
    const auto isAscii = [&](int column) {
        return line.cells[column].characters[0] < 0x80 && line.cells[column].columns == 1;
    };
    const auto count = static_cast<int>(line.cells.size());
    for (int begin = 0, end = 0; begin < count; begin = end) {
        const TerminalCell &cell = line.cells[begin];
        QString text = cell.text();
        for (end = begin + std::max(1, cell.columns);
             end < count && isAscii(begin) && isAscii(end) && line.cells[end].style == cell.style
             && isSelected(end) == isSelected(begin);
             ++end)
            text += line.cells[end].text();
        const QRectF area(first.left() + (begin * first.width()), first.top(), (end - begin) * first.width(),
                          first.height());
        paintRun(painter, text, cell.style, area, isSelected(begin));
    }
}

} // namespace kindling::gui
