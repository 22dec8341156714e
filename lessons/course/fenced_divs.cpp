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
    explicit Parser(QString source) : m_source(std::move(source)) {}

    Result<> read(const QString &line, int number)
    {
        static const QRegularExpression codeFence(R"(^( *)(`{3,}(?=[^`]*$)|~{3,})\s*(.*)$)");
        static const QRegularExpression divFence(R"(^ {0,3}:{3,}\s*(\{.*\}|[^\s:]*)[\s:]*$)");
        if (!m_codeFence.isEmpty()) {
            readCode(line);
        } else if (const auto code = codeFence.match(line); code.hasMatch()) {
            m_codeFence = code.captured(2);
            m_codeIsInList = code.capturedLength(1) >= 2;
            if (m_codeIsInList)
                addMarkdown(line, number);
            else
                siblings() << Block{.type = Block::Type::Code, .kind = classIn(code.captured(3)), .line = number};
        } else if (const auto div = divFence.match(line); div.hasMatch()) {
            return div.captured(1).isEmpty() ? closeDiv(number) : openDiv(classIn(div.captured(1)), number);
        } else {
            addMarkdown(line, number);
        }
        return {};
    }

    Result<QList<Block>> finish()
    {
        if (!m_codeFence.isEmpty())
            return refuse(siblings().last().line, Tr::tr("this code block is never closed."));
        if (m_open.size() > 1)
            return refuse(
                m_open.last().line,
                Tr::tr("this \"%1\" block is never closed. End it with a line of colons.").arg(m_open.last().kind));
        return m_open.first().children;
    }

private:
    QList<Block> &siblings() { return m_open.last().children; }

    void readCode(const QString &line)
    {
        const QString bare = line.trimmed();
        const bool closes = bare.startsWith(m_codeFence) && bare.count(m_codeFence.front()) == bare.size();
        if (closes)
            m_codeFence.clear();
        if (m_codeIsInList || !closes)
            siblings().last().text += line + '\n';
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

    Result<> openDiv(const QString &kind, int number)
    {
        if (m_open.size() > deepestNesting)
            return refuse(number, Tr::tr("blocks are nested more than %1 deep.").arg(deepestNesting));
        m_open << Block{.type = Block::Type::Div, .kind = kind, .line = number};
        return {};
    }

    Result<> closeDiv(int number)
    {
        if (m_open.size() == 1)
            return refuse(number, Tr::tr("this line of colons closes no block."));
        const Block closed = m_open.takeLast();
        siblings() << closed;
        return {};
    }

    std::unexpected<Error> refuse(int line, const QString &problem) const
    {
        return fail(Error::Kind::Input, QString("%1:%2: %3").arg(m_source, QString::number(line), problem));
    }

    QString m_source;
    QList<Block> m_open{Block{.type = Block::Type::Div}}; ///< the document, then each div not yet closed
    QString m_codeFence;
    bool m_codeIsInList = false; ///< then it stays in its Markdown, which would otherwise lose the list
};

} // namespace

Result<QList<Block>> parseBlocks(const QString &text, const QString &source, int firstLine)
{
    Parser parser(source);
    for (const QString &line : text.split('\n'))
        KINDLING_TRY(parser.read(line, firstLine++));
    return parser.finish();
}

} // namespace kindling::course
