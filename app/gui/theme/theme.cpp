#include "app/gui/theme/theme.h"

#include "base/files.h"
#include "base/installation.h"
#include "base/log.h"

#include <QApplication>
#include <QStyleHints>

namespace kindling::gui {
namespace {

// clang-format off
const Colours lightColours{
    .window = 0xF5F3F0, .page = 0xFFFFFF, .code = 0xFAF9F7, .line = 0xE3DFD9, .strongLine = 0xB5AFA6,
    .selection = 0xFBE4D5, .text = 0x22201D, .quiet = 0x68635B, .accent = 0xC2410C, .onAccent = 0xFFFFFF,
    .good = 0x15713B, .bad = 0xC0181F, .goodBackground = 0xE3F4E8, .cautionBackground = 0xFDF3D7, .badBackground = 0xFCE8E6,
    .firstRun = 0x56A8DD, .secondRun = 0x22201D, .keyword = 0x8A3FB0, .literal = 0x0B6E8A};
const Colours darkColours{
    .window = 0x26241F, .page = 0x1B1A17, .code = 0x151412, .line = 0x38352F, .strongLine = 0x635E55,
    .selection = 0x4A2E1C, .text = 0xEDEAE4, .quiet = 0xAAA49A, .accent = 0xFB923C, .onAccent = 0x1B1A17,
    .good = 0x6BD38F, .bad = 0xFF8078, .goodBackground = 0x1B3324, .cautionBackground = 0x3B3217, .badBackground = 0x41201D,
    .firstRun = 0x3B90CC, .secondRun = 0xEDEAE4, .keyword = 0xD3A0F0, .literal = 0x72CBE3};
// clang-format on

QPalette paletteOf(const Colours &colours)
{
    QPalette palette(colours.window, colours.window);
    for (const QPalette::ColorRole role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, colours.strongLine);
    }
    for (const QPalette::ColorRole role : {QPalette::Highlight, QPalette::Accent, QPalette::Link})
        palette.setColor(role, colours.accent);
    palette.setColor(QPalette::HighlightedText, colours.onAccent);
    palette.setColor(QPalette::Base, colours.page);
    palette.setColor(QPalette::ToolTipBase, colours.page);
    palette.setColor(QPalette::PlaceholderText, colours.quiet);
    return palette;
}

constexpr double minZoom = 0.8;
constexpr double maxZoom = 1.6;

QString styleSheetOf(const Colours &colours, double zoom)
{
    const QMap<QString, QColor> names{{"window", colours.window},
                                      {"page", colours.page},
                                      {"code", colours.code},
                                      {"line", colours.line},
                                      {"strongLine", colours.strongLine},
                                      {"selection", colours.selection},
                                      {"text", colours.text},
                                      {"quiet", colours.quiet},
                                      {"accent", colours.accent},
                                      {"onAccent", colours.onAccent},
                                      {"good", colours.good},
                                      {"bad", colours.bad},
                                      {"goodBackground", colours.goodBackground},
                                      {"cautionBackground", colours.cautionBackground},
                                      {"badBackground", colours.badBackground}};
    const Result<QString> stored = readText(installation::resource("theme.qss"));
    if (!stored) { // the window is usable with the palette alone
        qCWarning(logApp).noquote() << stored.error().text();
        return {};
    }
    QString sheet = *stored;
    for (const auto &[name, colour] : names.asKeyValueRange())
        sheet.replace(QRegularExpression('@' + name + R"(\b)"), colour.name());
    static const QRegularExpression points(R"(([\d.]+)pt;)");
    sheet.replace("@base", QString::number(QApplication::font().pointSizeF()));
    for (const QRegularExpressionMatch &match : points.globalMatch(QString(sheet)))
        sheet.replace(' ' + match.captured(), ' ' + QString::number(match.captured(1).toDouble() * zoom) + "pt ;");
    return sheet.replace("@icons", installation::resource("icons"));
}

} // namespace

QList<MemoryKind> memoryKinds()
{
    return {{Theme::tr("Weights"), 0x0072B2, &BytesByKind::weights},
            {Theme::tr("Optimizer"), 0x009E73, &BytesByKind::optimizer},
            {Theme::tr("Gradients"), 0xCC79A7, &BytesByKind::gradients},
            {Theme::tr("Activations"), 0xE69F00, &BytesByKind::activations},
            {Theme::tr("Other"), 0xA8A49C, &BytesByKind::other}};
}

Theme::Theme(QObject *parent) : QObject(parent)
{
    QApplication::setStyle("Fusion");
    QFont font = QApplication::font();
    font.setFamilies({"Ubuntu", font.family()}); // it comes with the environment, so the layout is the same everywhere
    font.setPointSizeF(std::max(font.pointSizeF(), 10.5));
    QApplication::setFont(font);
    connect(QGuiApplication::styleHints(), &QStyleHints::colorSchemeChanged, this, &Theme::apply);
    apply();
}

Theme &Theme::instance()
{
    static auto *const theme = new Theme(QCoreApplication::instance());
    return *theme;
}

void Theme::choose(std::optional<bool> dark)
{
    if (std::exchange(m_chosenDark, dark) != dark)
        apply();
}

double Theme::zoom() const
{
    return m_largeType ? maxZoom : m_zoom;
}

QFont Theme::codeFont() const
{
    QFont font(QStringList{"Source Code Pro", "monospace"});
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(9.5 * zoom());
    return font;
}

void Theme::setLargeType(bool large)
{
    if (std::exchange(m_largeType, large) != large)
        apply();
}

void Theme::setZoom(double zoom)
{
    const double allowed = std::clamp(zoom, minZoom, maxZoom);
    if (std::exchange(m_zoom, allowed) != allowed)
        apply();
}

void Theme::apply()
{
    m_dark = m_chosenDark.value_or(QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark);
    m_colours = m_dark ? darkColours : lightColours;
    QApplication::setPalette(paletteOf(m_colours));
    qApp->setStyleSheet(styleSheetOf(m_colours, zoom()));
    emit changed();
}

} // namespace kindling::gui
