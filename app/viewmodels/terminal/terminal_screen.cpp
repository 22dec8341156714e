#include "app/viewmodels/terminal/terminal_screen.h"

#include <QHash>
#include <QRegularExpression>

#include <vterm.h>

#include <span>

namespace kindling {
namespace {

constexpr qsizetype mostPrintedCharacters = 200'000;
constexpr QSize smallestSize(10, 2);
constexpr QSize largestSize(500, 300);
constexpr auto rightHalf = static_cast<std::uint32_t>(-1); // as libvterm marks it

int toColour(const VTermColor &colour)
{
    if ((colour.type & VTERM_COLOR_DEFAULT_MASK) != 0)
        return TerminalStyle::usual;
    if (VTERM_COLOR_IS_INDEXED(&colour))
        return colour.indexed.idx;
    return TerminalStyle::rgb | (colour.rgb.red << 16) | (colour.rgb.green << 8) | colour.rgb.blue;
}

TerminalCell toCell(const VTermScreenCell &given)
{
    TerminalCell cell{.style = {.foreground = toColour(given.fg),
                                .background = toColour(given.bg),
                                .bold = given.attrs.bold != 0,
                                .italic = given.attrs.italic != 0,
                                .underline = given.attrs.underline != 0,
                                .reverse = given.attrs.reverse != 0},
                      .columns = given.chars[0] == rightHalf ? 0 : given.width};
    const std::span characters(given.chars);
    for (std::size_t index = 0; cell.columns > 0 && index < cell.characters.size() && characters[index] != 0; ++index)
        cell.characters.at(index) = characters[index];
    return cell;
}

TerminalLine toLine(std::span<const VTermScreenCell> cells, bool isWrapped)
{
    const auto isBlank = [](const VTermScreenCell &cell) {
        return cell.chars[0] == 0 && VTERM_COLOR_IS_DEFAULT_BG(&cell.bg) && cell.attrs.reverse == 0;
    };
    while (!cells.empty() && isBlank(cells.back()))
        cells = cells.first(cells.size() - 1);
    TerminalLine line{.cells = std::vector<TerminalCell>(cells.size()), .isWrapped = isWrapped};
    std::ranges::transform(cells, line.cells.begin(), toCell);
    return line;
}

VTermPos cursorOf(VTerm &terminal)
{
    VTermPos position{};
    vterm_state_get_cursorpos(vterm_obtain_state(&terminal), &position);
    return position;
}

bool continuesLine(VTerm &terminal, int row)
{
    return vterm_state_get_lineinfo(vterm_obtain_state(&terminal), row)->continuation != 0;
}

VTermKey specialKey(int key)
{
    if (key >= Qt::Key_F1 && key <= Qt::Key_F12)
        return static_cast<VTermKey>(VTERM_KEY_FUNCTION(key - Qt::Key_F1 + 1));
    static const QHash<int, VTermKey> keys{{Qt::Key_Return, VTERM_KEY_ENTER},  {Qt::Key_Enter, VTERM_KEY_ENTER},
                                           {Qt::Key_Tab, VTERM_KEY_TAB},       {Qt::Key_Backtab, VTERM_KEY_TAB},
                                           {Qt::Key_Escape, VTERM_KEY_ESCAPE}, {Qt::Key_Backspace, VTERM_KEY_BACKSPACE},
                                           {Qt::Key_Up, VTERM_KEY_UP},         {Qt::Key_Down, VTERM_KEY_DOWN},
                                           {Qt::Key_Left, VTERM_KEY_LEFT},     {Qt::Key_Right, VTERM_KEY_RIGHT},
                                           {Qt::Key_Insert, VTERM_KEY_INS},    {Qt::Key_Delete, VTERM_KEY_DEL},
                                           {Qt::Key_Home, VTERM_KEY_HOME},     {Qt::Key_End, VTERM_KEY_END},
                                           {Qt::Key_PageUp, VTERM_KEY_PAGEUP}, {Qt::Key_PageDown, VTERM_KEY_PAGEDOWN}};
    return keys.value(key, VTERM_KEY_NONE);
}

} // namespace

QString TerminalCell::text() const
{
    if (characters[0] == 0)
        return columns > 0 ? QString(' ') : QString();
    return QString::fromUcs4(characters.data(), std::ranges::find(characters, 0) - characters.begin());
}

struct TerminalScreen::Callbacks
{
    static TerminalScreen &of(void *screen) { return *static_cast<TerminalScreen *>(screen); }

    static void send(const char *bytes, std::size_t count, void *screen)
    {
        emit of(screen).inputReady(QByteArray(bytes, static_cast<qsizetype>(count)));
    }

    static int setProperty(VTermProp property, VTermValue *value, void *screen)
    {
        if (property == VTERM_PROP_CURSORVISIBLE)
            of(screen).m_showsCursor = value->boolean != 0;
        if (property == VTERM_PROP_ALTSCREEN)
            of(screen).m_isFullScreen = value->boolean != 0;
        return 1;
    }

    static int pushLine(int columns, const VTermScreenCell *cells, void *screen)
    {
        TerminalScreen &self = of(screen);
        // libvterm has already moved its notes on the rows, so the first is for the line that follows this one.
        const bool isWrapped = continuesLine(*self.m_terminal, 0);
        self.m_scrollback.push_back(toLine({cells, static_cast<std::size_t>(columns)}, isWrapped));
        ++self.m_topLine;
        if (std::ssize(self.m_scrollback) > scrollbackLines)
            self.m_scrollback.pop_front();
        return 1;
    }

    static int clearScrollback(void *screen)
    {
        of(screen).m_scrollback.clear();
        return 1;
    }

    static constexpr VTermScreenCallbacks all{
        .settermprop = setProperty, .sb_pushline = pushLine, .sb_clear = clearScrollback};
};

TerminalScreen::TerminalScreen()
    : m_terminal(vterm_new(24, 80), vterm_free), m_screen(vterm_obtain_screen(m_terminal.get()))
{
    vterm_set_utf8(m_terminal.get(), 1);
    vterm_output_set_callback(m_terminal.get(), Callbacks::send, this);
    vterm_screen_set_callbacks(m_screen, &Callbacks::all, this);
    vterm_screen_enable_altscreen(m_screen, 1);
    vterm_screen_reset(m_screen, 1);
    write("\x1b"
          "7"); // or restoring a cursor that was never saved would hide it
}

TerminalScreen::~TerminalScreen() = default;

void TerminalScreen::show(QByteArrayView output)
{
    using enum EscapeFilter::Piece::Kind;
    for (const auto &[kind, text] : m_filter.filter(output)) {
        write(text);
        // libvterm restores a cursor that was saved on a larger screen as it was.
        if (const VTermPos at = cursorOf(*m_terminal); at.row >= m_size.height() || at.col >= m_size.width())
            moveCursor(at.row, at.col);
        if (kind == CommandBegan && !m_printed)
            m_printed.emplace();
        if (kind == Text && m_printed && m_printed->append(text).size() > 2 * mostPrintedCharacters)
            m_printed = m_printed->last(mostPrintedCharacters);
        if (kind == CommandEnded && m_printed) {
            static const QRegularExpression lineEnd("\r+\n?");
            emit commandEnded(std::exchange(m_printed, std::nullopt).value_or(QString()).replace(lineEnd, "\n"));
        }
    }
    emit changed();
}

void TerminalScreen::showNote(const QString &text)
{
    const QByteArray lineBreak = cursorOf(*m_terminal).col > 0 ? "\r\n" : "";
    show(lineBreak + "\x1b[3;90m" + text.toUtf8().replace('\n', "\r\n") + "\x1b[m\r\n");
}

void TerminalScreen::restoreModes()
{
    m_filter = {};
    m_printed.reset();
    show(m_isFullScreen ? "\x1b[?1049l\x1b[!p" : "\x1b[!p");
}

void TerminalScreen::write(const QString &text)
{
    const QByteArray bytes = text.toUtf8();
    vterm_input_write(m_terminal.get(), bytes.constData(), bytes.size());
}

void TerminalScreen::moveCursor(int row, int column)
{
    write(QString("\x1b[%1;%2H").arg(row + 1).arg(column + 1));
}

void TerminalScreen::resize(QSize size)
{
    size = size.expandedTo(smallestSize).boundedTo(largestSize);
    if (std::exchange(m_size, size) == size)
        return;
    // libvterm 0.3 keeps a scrolling region that no longer fits, and aborts if it loses the cursor in a full line.
    const VTermPos before = cursorOf(*m_terminal);
    write("\x1b[r");
    moveCursor(before.row, 0);
    vterm_set_size(m_terminal.get(), size.height(), size.width());
    moveCursor(cursorOf(*m_terminal).row, before.col);
    emit changed();
}

TerminalLine TerminalScreen::line(qint64 number) const
{
    if (number < firstLine() || number >= endLine())
        return {};
    if (number < m_topLine)
        return m_scrollback[number - firstLine()];
    const auto row = static_cast<int>(number - m_topLine);
    std::vector<VTermScreenCell> cells(m_size.width());
    for (int column = 0; column < m_size.width(); ++column)
        vterm_screen_get_cell(m_screen, {row, column}, &cells[column]);
    return toLine(cells, row + 1 < m_size.height() && continuesLine(*m_terminal, row + 1));
}

std::optional<TerminalScreen::Position> TerminalScreen::cursor() const
{
    const VTermPos position = cursorOf(*m_terminal);
    return m_showsCursor ? std::optional(Position{m_topLine + position.row, position.col}) : std::nullopt;
}

QString TerminalScreen::text(Position begin, Position end) const
{
    QString all;
    for (qint64 number = std::max(begin.line, firstLine()); number <= std::min(end.line, endLine() - 1); ++number) {
        const TerminalLine shown = line(number);
        const qsizetype last = std::min<qsizetype>(number == end.line ? end.column : INT_MAX, std::ssize(shown.cells));
        for (qsizetype column = number == begin.line ? begin.column : 0; column < last; ++column)
            all += shown.cells[column].text();
        if (number < end.line && !shown.isWrapped) {
            while (all.endsWith(' '))
                all.chop(1);
            all += '\n';
        }
    }
    return all;
}

bool TerminalScreen::pressKey(int key, Qt::KeyboardModifiers modifiers, const QString &text)
{
    const bool control = modifiers.testFlag(Qt::ControlModifier);
    const bool alt = modifiers.testFlag(Qt::AltModifier);
    if (const VTermKey special = specialKey(key); special != VTERM_KEY_NONE) {
        int held = (modifiers.testFlag(Qt::ShiftModifier) ? VTERM_MOD_SHIFT : 0) | (control ? VTERM_MOD_CTRL : 0)
                   | (alt ? VTERM_MOD_ALT : 0);
        if (special == VTERM_KEY_ENTER || special == VTERM_KEY_BACKSPACE || special == VTERM_KEY_ESCAPE)
            held &= VTERM_MOD_ALT; // with others, libvterm sends codes that shells do not know
        vterm_keyboard_key(m_terminal.get(), special, static_cast<VTermModifier>(held));
        return true;
    }
    QString typed = text;
    if (control && (key == Qt::Key_Space || (key >= Qt::Key_At && key <= Qt::Key_Underscore)))
        typed = QChar(key & 0x1F);
    if (typed.isEmpty())
        return false;
    type(alt ? '\x1b' + typed : typed);
    return true;
}

void TerminalScreen::type(const QString &text)
{
    emit inputReady(text.toUtf8());
}

void TerminalScreen::paste(const QString &text)
{
    static const QRegularExpression controls(R"([^\t\r\n\P{Cc}])");
    vterm_keyboard_start_paste(m_terminal.get());
    type(QString(text).remove(controls).replace("\r\n", "\r").replace('\n', '\r'));
    vterm_keyboard_end_paste(m_terminal.get());
}

} // namespace kindling
