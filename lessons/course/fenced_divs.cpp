#include "lessons/course/fenced_divs.h"

#include "lessons/course/limits.h"

#include <QRegularExpression>

namespace kindling::course {
namespace {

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
    Parser(Source source, Customization site) : m_source(std::move(source)), m_site(std::move(site)) {}

    void read(const QString &line, int number)
    {
        static const QRegularExpression codeFence(R"(^([ \t]*)(`{3,}+(?=[^`]*+$)|~{3,})\s*(.*)$)");
        static const QRegularExpression divFence(R"(^\s*+:{3,}+\s*+(\{.*\}|[^\s:]*+)[\s:]*+$)");
        static const QRegularExpression headingOrFence(R"(\A(?:#{1,6} |\s*+(?::::|```|~~~)))");
        if (!m_codeFence.isEmpty())
            readCode(line);
        else if (line.size() > limits::headingLength && line.contains(headingOrFence))
            addMistake(number,
                       Tr::tr("a heading or a fence can have %1 characters at most.").arg(limits::headingLength));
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

    /// If the episode has too many blocks, this also reports a mistake at line `number`.
    bool isOverLimit(int number)
    {
        if (m_blocks + m_mistakes.size() <= limits::blocksOfEpisode)
            return false;
        addMistake(number,
                   Tr::tr("an episode can have %1 blocks at most, and the rest is left out. Split it into several.")
                       .arg(limits::blocksOfEpisode));
        return true;
    }

    Document finish()
    {
        if (!m_codeFence.isEmpty())
            addMistake(siblings().last().line, Tr::tr("this code block is never closed."));
        while (m_open.size() > 1) {
            addMistake(
                m_open.last().line,
                Tr::tr("this \"%1\" block is never closed. End it with a line of colons.").arg(m_open.last().kind));
            closeDiv(0);
        }
        limitPassages(siblings());
        return {m_open.first().children, m_mistakes};
    }

private:
    QList<Block> &siblings() { return m_open.last().children; }

    void addBlock(Block block)
    {
        ++m_blocks;
        siblings() << std::move(block);
    }

    void openCode(const QRegularExpressionMatch &fence, int number)
    {
        static const QRegularExpression hiddenChunk(R"(\b(?:include|echo)\s*=\s*F)"); // R Markdown's
        m_codeFence = fence.captured(2);
        m_codeOptions = fence.captured(3);
        m_codeIsHidden = fence.captured(3).contains(hiddenChunk);
        m_codeIsInList = !m_codeIsHidden && (fence.capturedLength(1) >= 2 || fence.captured(1) == "\t");
        if (m_codeIsInList)
            addMarkdown(fence.captured(), number);
        else
            addBlock({.type = Block::Type::Code, .kind = classIn(fence.captured(3)), .line = number});
    }

    void readCode(const QString &line)
    {
        const QString bare = line.trimmed();
        const bool closes = bare.startsWith(m_codeFence) && bare.count(m_codeFence.front()) == bare.size();
        if (m_codeIsInList || !closes)
            siblings().last().text += line + '\n';
        if (!closes)
            return;
        m_codeFence.clear();
        if (m_codeIsInList)
            return;
        const Block code = siblings().takeLast();
        const Result<std::optional<QString>> snippet =
            code.kind == "r" ? m_site.snippetFor(m_codeOptions, code.text) : std::nullopt;
        if (!snippet)
            addMistake(code.line, snippet.error().text());
        else if (const std::optional<QString> &text = *snippet)
            readSnippet(*text, code.line);
        else if (!m_codeIsHidden)
            siblings() << code;
    }

    /// All its lines count as the line of the chunk that includes it.
    void readSnippet(const QString &text, int number)
    {
        m_snippetBytes += text.size();
        if (m_snippetDepth == limits::nesting || m_snippetBytes > limits::courseBytes) {
            addMistake(number, Tr::tr("the snippets are too large, or include each other without end."));
            return;
        }
        ++m_snippetDepth;
        for (const QStringView line : text.tokenize(u'\n')) {
            if (m_blocks + m_mistakes.size() <= limits::blocksOfEpisode)
                read(line.toString(), number);
        }
        --m_snippetDepth;
    }

    void addMarkdown(const QString &line, int number)
    {
        static const QRegularExpression heading("^#{1,6} ");
        const bool continues = !siblings().isEmpty() && siblings().last().type == Block::Type::Markdown;
        if (continues && !line.contains(heading))
            siblings().last().text += line + '\n';
        else if (!line.trimmed().isEmpty())
            addBlock({.text = line + '\n', .line = number});
    }

    void openDiv(const QString &kind, int number)
    {
        if (m_open.size() > limits::nesting)
            addMistake(number, Tr::tr("blocks are nested more than %1 deep.").arg(limits::nesting));
        else
            m_open << Block{.type = Block::Type::Div, .kind = kind, .line = number};
    }

    void closeDiv(int number)
    {
        if (m_open.size() == 1) {
            addMistake(number, Tr::tr("this line of colons closes no block."));
            return;
        }
        addBlock(m_open.takeLast());
    }

    /// Replaces each passage that is too long with a sentence that says so.
    void limitPassages(QList<Block> &blocks)
    {
        for (Block &block : blocks) {
            limitPassages(block.children);
            if (block.type != Block::Type::Markdown || block.text.size() <= limits::passageLength)
                continue;
            addMistake(
                block.line,
                Tr::tr("a passage can have %1 characters at most. Split it with headings.").arg(limits::passageLength));
            const QString heading = block.text.startsWith('#') ? block.text.section('\n', 0, 0) : QString();
            block.text =
                heading.left(limits::headingLength) + '\n' + Tr::tr("This passage is too long to show.") + '\n';
        }
    }

    void addMistake(int line, const QString &problem) { m_mistakes << m_source.mistake(line, problem); }

    Source m_source;
    Customization m_site;
    int m_snippetDepth = 0;
    qint64 m_snippetBytes = 0;
    QList<Error> m_mistakes;
    QList<Block> m_open{Block{.type = Block::Type::Div}}; ///< the document, then each div not yet closed
    qsizetype m_blocks = 0;
    QString m_codeFence;
    QString m_codeOptions;
    bool m_codeIsInList = false; ///< such code stays in its Markdown block, to keep the list intact
    bool m_codeIsHidden = false;
};

} // namespace

Document parseBlocks(const QString &text, const Source &source, int firstLine, const Customization &site)
{
    static const QRegularExpression comment(R"(\A\s*<!--(?!.*-->))");
    Parser parser(source, site);
    bool inComment = false;
    static const QRegularExpression noBreakAfterMark(R"(\A(#+|:{3,})\x{A0})"); // some keyboards type it by accident
    for (const QStringView view : text.tokenize(u'\n')) {
        if (parser.isOverLimit(firstLine))
            break;
        const QString line = view.toString().replace(noBreakAfterMark, "\\1 ");
        inComment = inComment || (!parser.isInCode() && line.contains(comment)); // whole exercises get commented out
        parser.read(inComment ? QString() : line, firstLine++);
        inComment = inComment && !line.contains("-->");
    }
    return parser.finish();
}

void fillIn(Block &block, const Customization &site)
{
    block.text = site.fillIn(block.text);
    for (Block &child : block.children)
        fillIn(child, site);
}

} // namespace kindling::course
