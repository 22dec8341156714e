#pragma once

#include "protocol/event.h"

#include <QColor>
#include <QFont>
#include <QObject>

namespace kindling::gui {

struct Colours
{
    QColor window, page, code, line, strongLine, selection;
    QColor text, quiet, accent, onAccent;
    QColor good, bad, goodBackground, cautionBackground, badBackground;
    QColor firstRun, secondRun;
    QColor keyword, literal;
};

/// A kind of memory keeps its colour everywhere. The colours are the colour-blind-safe Okabe-Ito palette.
struct MemoryKind
{
    QString label;
    QColor colour;
    std::int64_t BytesByKind::*bytes;
};

/// From the bottom of a stack to its top.
QList<MemoryKind> memoryKinds();

/// Light or dark: the system's, until the user chooses.
class Theme final : public QObject
{
    Q_OBJECT

public:
    static Theme &instance();
    static const Colours &colours() { return instance().m_colours; }

    bool isDark() const { return m_dark; }
    /// `std::nullopt` follows the system.
    void choose(std::optional<bool> dark);

    /// The scale of all text. 1 is the normal size.
    double zoom() const;
    /// The fixed-width font, at that scale.
    QFont codeFont() const;
    void setZoom(double zoom);
    /// Uses the largest zoom, for a projector. Unlike the zoom, this is not saved.
    void setLargeType(bool large);

signals:
    void changed();

private:
    explicit Theme(QObject *parent);
    void apply();

    std::optional<bool> m_chosenDark;
    bool m_dark = false;
    double m_zoom = 1;
    bool m_largeType = false;
    Colours m_colours;
};

} // namespace kindling::gui
