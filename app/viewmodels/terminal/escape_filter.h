#pragma once

#include <QList>
#include <QStringDecoder>

namespace kindling {

/// Reduces a program's output to text and to the escape sequences that draw on the screen.
///
/// So a server cannot reach the clipboard, a file or the window's title. It also protects libvterm 0.3, which trusts
/// its input: a sequence with too many numbers overruns a buffer there, and `cat` of a checkpoint can print one.
class EscapeFilter
{
public:
    struct Piece
    {
        enum class Kind : std::uint8_t {
            Text,         ///< with line feeds and other control characters
            Sequence,     ///< whole, and safe for libvterm
            CommandBegan, ///< the shell's marks: OSC 133
            CommandEnded,
        };

        Kind kind = Kind::Text;
        QString text;
    };

    /// `bytes` may end anywhere, even within a character.
    QList<Piece> filter(QByteArrayView bytes);

private:
    enum class State : std::uint8_t { Text, Escape, ControlSequence, String };

    void take(char32_t character);
    void takeText(char32_t character);
    void takeEscape(char32_t character);
    void takeControlSequence(char32_t character);
    void endString();
    void add(Piece::Kind kind, const QString &text = {});

    QStringDecoder m_decoder{QStringDecoder::Utf8};
    State m_state = State::Text;
    QString m_sequence; ///< so far, without the escape character
    qsizetype m_stringLength = 0;
    int m_marks = 0; ///< combining characters in a row
    char32_t m_lastPrinted = ' ';
    QString m_text;
    QList<Piece> m_pieces;
};

} // namespace kindling
