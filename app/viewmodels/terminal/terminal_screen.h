#pragma once

#include "app/viewmodels/terminal/escape_filter.h"

#include <QObject>
#include <QPoint>
#include <QSize>

#include <deque>
#include <memory>

struct VTerm;
struct VTermScreen;

namespace kindling {

struct TerminalStyle
{
    /// A colour is one of these, an index of xterm's 256, or 0xRRGGBB plus `rgb`.
    static constexpr int usual = -1;
    static constexpr int rgb = 1 << 24;

    int foreground = usual;
    int background = usual;
    bool bold = false;
    bool italic = false;
    bool underline = false;
    bool reverse = false;

    bool operator==(const TerminalStyle &) const = default;
};

struct TerminalCell
{
    std::array<char32_t, 3> characters{}; ///< one, and its accents
    TerminalStyle style;
    int columns = 1; ///< 0 for the right half of a wide character

    QString text() const;
};

struct TerminalLine
{
    std::vector<TerminalCell> cells; ///< without the blank ones at the end
    bool isWrapped = false;          ///< the next line continues it
};

/// What a terminal shows, and what its keys send. libvterm does the emulation.
///
/// Lines keep their numbers as they scroll. A position is a column and such a number.
class TerminalScreen final : public QObject
{
    Q_OBJECT

public:
    static constexpr qsizetype scrollbackLines = 5000;

    TerminalScreen();
    ~TerminalScreen() override;
    Q_DISABLE_COPY_MOVE(TerminalScreen)

    void show(QByteArrayView output);
    /// Kindling's own words, on a line of their own.
    void showNote(const QString &text);
    /// Undoes what a program that was cut off may have left: the full screen, colours, a hidden cursor.
    void restoreModes();

    /// In columns and rows.
    QSize size() const { return m_size; }
    void resize(QSize size);

    qint64 firstLine() const { return m_topLine - std::ssize(m_scrollback); }
    qint64 topLine() const { return m_topLine; }
    qint64 endLine() const { return m_topLine + m_size.height(); }
    TerminalLine line(qint64 number) const;

    struct Position
    {
        qint64 line = 0;
        int column = 0;

        auto operator<=>(const Position &) const = default;
    };

    /// std::nullopt while the program hides it.
    std::optional<Position> cursor() const;
    /// True while a program such as nano or less has the whole screen.
    bool isFullScreen() const { return m_isFullScreen; }

    /// Wrapped lines are joined.
    QString text(Position begin, Position end) const;
    QString text() const { return text({firstLine(), 0}, {endLine(), 0}); }

    /// Returns false for a key that sends nothing. `text` is what the key would type.
    bool pressKey(int key, Qt::KeyboardModifiers modifiers, const QString &text = {});
    void type(const QString &text);
    /// Leaves out control characters, with which pasted text could run commands unseen.
    void paste(const QString &text);

signals:
    void changed();
    void inputReady(const QByteArray &bytes);
    /// Only from a shell that marks its commands. `printed` is the plain text of the command's output, or its end.
    void commandEnded(const QString &printed);

private:
    struct Callbacks;

    void write(const QString &text);
    /// To the nearest place on the screen.
    void moveCursor(int row, int column);

    std::unique_ptr<VTerm, void (*)(VTerm *)> m_terminal;
    VTermScreen *m_screen;
    EscapeFilter m_filter;
    QSize m_size{80, 24};
    std::deque<TerminalLine> m_scrollback;
    qint64 m_topLine = 0;
    bool m_showsCursor = true;
    bool m_isFullScreen = false;
    std::optional<QString> m_printed; ///< by the command that is running
};

} // namespace kindling
