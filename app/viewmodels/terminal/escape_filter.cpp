#include "app/viewmodels/terminal/escape_filter.h"

#include <QRegularExpression>

namespace kindling {
namespace {

constexpr char32_t bell = 0x07;
constexpr char32_t escape = 0x1B;
constexpr qsizetype longestSequence = 100;
constexpr qsizetype longestString = 1 << 20; // so that a stray byte in a binary file does not hide all that follows
constexpr int mostMarks = 4;
constexpr int mostRepeats = 1000;

bool cancelsSequence(char32_t character)
{
    return character == 0x18 || character == 0x1A;
}

bool takesNoColumn(char32_t character)
{
    using enum QChar::Category;
    return character >= 0x300
           && std::ranges::contains(std::array{Mark_NonSpacing, Mark_Enclosing, Other_Format},
                                    QChar::category(character));
}

/// Cursor movement, erasing, scrolling, colours, modes, and reports of the cursor and the terminal's type.
bool isSafeControlSequence(const QString &sequence)
{
    static const QRegularExpression safe(
        R"(\A\[(?:\d{0,4}(?:[;:]\d{0,4}){0,11}m|\d{0,4}(?:;\d{0,4})?[@A-HJ-MPSTXZ`acdefghlnr])"
        R"(|\?(?:(?:1|7|25|1047|1049|2004);?){1,6}[hl]|!p|>0?c)\z)");
    return safe.matchView(sequence).hasMatch();
}

/// Saving the cursor, moving by a line, tab stops, the keypad, a reset, and the character set for drawing lines.
bool isSafeEscape(const QString &sequence)
{
    static const QRegularExpression safe(R"(\A(?:[78DEHM=>c]|[()][0B])\z)");
    return safe.matchView(sequence).hasMatch();
}

} // namespace

QList<EscapeFilter::Piece> EscapeFilter::filter(QByteArrayView bytes)
{
    for (const char32_t character : QString(m_decoder(bytes)).toUcs4())
        take(character);
    if (!m_text.isEmpty())
        m_pieces.append({Piece::Kind::Text, std::exchange(m_text, {})});
    return std::exchange(m_pieces, {});
}

void EscapeFilter::take(char32_t character)
{
    if (character == escape || cancelsSequence(character)) {
        if (m_state == State::String)
            endString();
        m_state = character == escape ? State::Escape : State::Text;
        m_sequence.clear();
    } else if (m_state == State::String) {
        if (character == bell || ++m_stringLength > longestString)
            endString();
        else if (m_sequence.size() < longestSequence)
            m_sequence += QChar::fromUcs4(character);
    } else if (m_state == State::Text || character < ' ') { // a control character acts even within a sequence
        takeText(character);
    } else if (m_state == State::Escape) {
        takeEscape(character);
    } else {
        takeControlSequence(character);
    }
}

void EscapeFilter::takeText(char32_t character)
{
    if (character >= 0x7F && character < 0xA0)
        return;
    if (takesNoColumn(character)) {
        if (m_marks == mostMarks)
            return;
        ++m_marks;
    } else if (character >= ' ') {
        m_marks = 0;
        m_lastPrinted = character;
    }
    m_text += QChar::fromUcs4(character);
}

void EscapeFilter::takeEscape(char32_t character)
{
    m_sequence += QChar::fromUcs4(character);
    if (m_sequence == "[") {
        m_state = State::ControlSequence;
    } else if (m_sequence.size() == 1 && QStringView(u"]PX^_").contains(m_sequence)) {
        m_state = State::String;
        m_stringLength = 0;
    } else if (character >= '0' || m_sequence.size() > longestSequence) {
        m_state = State::Text;
        if (isSafeEscape(m_sequence))
            add(Piece::Kind::Sequence, QChar(escape) + m_sequence);
    }
}

void EscapeFilter::takeControlSequence(char32_t character)
{
    if (m_sequence.size() <= longestSequence)
        m_sequence += QChar::fromUcs4(character);
    if (character < '@')
        return;
    m_state = State::Text;
    if (character == 'b') { // "repeat", on which libvterm can loop for ever
        for (int count = std::clamp(m_sequence.sliced(1).chopped(1).toInt(), 1, mostRepeats); count > 0; --count)
            takeText(m_lastPrinted);
    } else if (isSafeControlSequence(m_sequence)) {
        add(Piece::Kind::Sequence, QChar(escape) + m_sequence);
    }
}

void EscapeFilter::endString()
{
    m_state = State::Text;
    if (m_sequence.startsWith("]133;C"))
        add(Piece::Kind::CommandBegan);
    else if (m_sequence.startsWith("]133;D"))
        add(Piece::Kind::CommandEnded);
}

void EscapeFilter::add(Piece::Kind kind, const QString &text)
{
    if (!m_text.isEmpty())
        m_pieces.append({Piece::Kind::Text, std::exchange(m_text, {})});
    m_pieces.append({kind, text});
}

} // namespace kindling
