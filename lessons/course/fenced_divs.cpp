#include "lessons/course/fenced_divs.h"

#include <QRegularExpression>

namespace kindling::course {
namespace {

constexpr qsizetype deepestNesting = 32;

/// "python" from "python", "{python}", "{.python .numberLines}" or "{r setup, echo=FALSE}".
QString classIn(const QString &attributes)
{
    static const QRegularExpression dotted(R"((?:^|[\s{])\.([\w+-]+))");
    static const QRegularExpression first(R"([\w+-]+)");
    const QRegularExpressionMatch match = dotted.match(attributes);
    return (match.hasMatch() ? match.captured(1) : first.match(attributes).captured()).toLower();
}

class Parser
{
public:
    explicit Parser(Source source) : m_source(std::move(source)) {}

    void read(const QString &line, int number)
    {
        static const QRegularExpression codeFence(R"(^([ \t]*)(`{3,}(?=[^`]*$)|~{3,})\s*(.*)$)");
        static const QRegularExpression divFence(R"(^\s*:{3,}\s*(\{.*\}|[^\s:]*)[\s:]*$)");
        if (!m_codeFence.isEmpty())
            readCode(line);
        else if (const auto code = codeFence.match(line); code.hasMatch())
            openCode(code, number);
        else if (const auto div = divFence.match(line); !div.hasMatch())
            addMarkdown(line, number);
        else if (div.captured(1).isEmpty())
            closeDiv(number);
        else
            openDiv(classIn(div.captured(1)), number);
    }

    bool isInCode() const { return !m_codeFence.isEmpty(); }

    Document finish()
    {
        if (!m_codeFence.isEmpty())
            note(siblings().last().line, Tr::tr("this code block is never closed."));
        while (m_open.size() > 1) {
            note(m_open.last().line,
                 Tr::tr("this \"%1\" block is never closed. End it with a line of colons.").arg(m_open.last().kind));
            closeDiv(0);
        }
        return {m_open.first().children, m_mistakes};
    }

private:
    QList<Block> &siblings() { return m_open.last().children; }

    void openCode(const QRegularExpressionMatch &fence, int number)
    {
        static const QRegularExpression unseenChunk(R"(\b(?:include|echo)\s*=\s*F)"); // R Markdown's
        m_codeFence = fence.captured(2);
        m_codeIsUnseen = fence.captured(3).contains(unseenChunk);
        m_codeIsInList = !m_codeIsUnseen && (fence.capturedLength(1) >= 2 || fence.captured(1) == "\t");
        if (m_codeIsInList)
            addMarkdown(fence.captured(), number);
        else
            siblings() << Block{.type = Block::Type::Code, .kind = classIn(fence.captured(3)), .line = number};
    }

    void readCode(const QString &line)
    {
        const QString bare = line.trimmed();
        const bool closes = bare.startsWith(m_codeFence) && bare.count(m_codeFence.front()) == bare.size();
        if (m_codeIsInList || !closes)
            siblings().last().text += line + '\n';
        if (closes)
            m_codeFence.clear();
        if (closes && m_codeIsUnseen)
            siblings().removeLast();
    }

    void addMarkdown(const QString &line, int number)
    {
        static const QRegularExpression heading("^#{1,6} ");
        const bool continues = !siblings().isEmpty() && siblings().last().type == Block::Type::Markdown;
        if (continues && !line.contains(heading))
            siblings().last().text += line + '\n';
        else if (!line.trimmed().isEmpty())
            siblings() << Block{.text = line + '\n', .line = number};
    }

    void openDiv(const QString &kind, int number)
    {
        if (m_open.size() > deepestNesting)
            note(number, Tr::tr("blocks are nested more than %1 deep.").arg(deepestNesting));
        else
            m_open << Block{.type = Block::Type::Div, .kind = kind, .line = number};
    }

    void closeDiv(int number)
    {
        if (m_open.size() == 1) {
            note(number, Tr::tr("this line of colons closes no block."));
            return;
        }
        const Block closed = m_open.takeLast();
        siblings() << closed;
    }

    void note(int line, const QString &problem) { m_mistakes << m_source.mistake(line, problem); }

    Source m_source;
    QList<Error> m_mistakes;
    QList<Block> m_open{Block{.type = Block::Type::Div}}; ///< the document, then each div not yet closed
    QString m_codeFence;
    bool m_codeIsInList = false; ///< then it stays in its Markdown, which would otherwise lose the list
    bool m_codeIsUnseen = false;
};

} // namespace

Document parseBlocks(const QString &text, const Source &source, int firstLine)
{
    static const QRegularExpression comment(R"(\A\s*<!--(?!.*-->))");
    Parser parser(source);
    bool inComment = false;
    static const QRegularExpression noBreakAfterMark(R"(\A(#+|:{3,})\x{A0})"); // on some keyboards it is hard to avoid
    for (QString line : text.split('\n')) {
        line.replace(noBreakAfterMark, "\\1 ");
        inComment = inComment || (!parser.isInCode() && line.contains(comment)); // whole exercises get commented out
        parser.read(inComment ? QString() : line, firstLine++);
        inComment = inComment && !line.contains("-->");
    }
    return parser.finish();
}

} // namespace kindling::course
