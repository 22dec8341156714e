#include "app/gui/controls/code_view.h"

#include "app/gui/theme/theme.h"

#include <QRegularExpression>
#include <QScrollBar>
#include <QSyntaxHighlighter>

namespace kindling::gui {
namespace {

/// Python and shell, which agree on comments, strings and numbers.
class Highlighter final : public QSyntaxHighlighter
{
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString &line) override
    {
        static const QRegularExpression token(
            R"((?<directive>^#SBATCH.*)|(?<comment>(?<!\S)#.*)|(?<literal>""".*?"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\b\d[\d._]*(?:e-?\d+)?\b))"
            R"(|(?<keyword>\b(?:and|as|class|continue|def|elif|else|except|export|False|finally|for|from|if|import|in|is|lambda)"
            R"(|None|not|or|raise|return|True|try|while|with|yield)\b))");
        const Colours &colours = Theme::colours();
        for (const QRegularExpressionMatch &match : token.globalMatch(line)) {
            const QColor colour = match.hasCaptured("directive") ? colours.accent
                                  : match.hasCaptured("comment") ? colours.quiet
                                  : match.hasCaptured("literal") ? colours.literal
                                                                 : colours.keyword;
            setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()), colour);
        }
    }
};

} // namespace

CodeView::CodeView(Content content) : m_content(content)
{
    QFont fixed(QStringList{"Source Code Pro", "monospace"});
    fixed.setStyleHint(QFont::Monospace);
    fixed.setPointSizeF(9.5);
    setFont(fixed);
    setReadOnly(true);
    setTabChangesFocus(true);
    document()->setDocumentMargin(8);
    if (content == Content::Code) {
        setLineWrapMode(NoWrap);
        auto *highlighter = new Highlighter(document());
        connect(&Theme::instance(), &Theme::changed, highlighter, &QSyntaxHighlighter::rehighlight);
    }
}

void CodeView::setText(const QString &text)
{
    if (text == std::exchange(m_text, text))
        return;
    QScrollBar *bar = verticalScrollBar();
    const bool follows = m_content == Content::Log && bar->value() == bar->maximum();
    const int position = bar->value();
    setPlainText(text);
    if (follows)
        moveCursor(QTextCursor::End);
    bar->setValue(follows ? bar->maximum() : position);
}

void CodeView::fitHeightToText()
{
    m_fitsHeight = true;
    setLineWrapMode(WidgetWidth);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void CodeView::resizeEvent(QResizeEvent *event)
{
    QPlainTextEdit::resizeEvent(event);
    if (!m_fitsHeight)
        return;
    qreal height = document()->documentMargin() + (2 * frameWidth()) + 2;
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next())
        height += blockBoundingRect(block).height();
    setFixedHeight(qCeil(height));
}

} // namespace kindling::gui
