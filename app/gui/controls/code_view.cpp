#include "app/gui/controls/code_view.h"

#include "app/gui/controls/desktop.h"
#include "app/gui/controls/highlighter.h"

#include <QScrollBar>
#include <QTextBlock>

namespace kindling::gui {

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
        new Highlighter(document());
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
    if (m_fitsHeight)
        return fitHeight();
    if (follows)
        moveCursor(QTextCursor::End);
    bar->setValue(follows ? bar->maximum() : position);
}

void CodeView::fitHeightToText()
{
    m_fitsHeight = true;
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setLineWrapMode(WidgetWidth);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void CodeView::offerCopying()
{
    m_copy = makeCopyButton([this] { return toPlainText(); });
    m_copy->setParent(this);
    m_copy->setFixedSize(26, 26);
    setViewportMargins(0, 0, m_copy->width() + 2, 0);
}

void CodeView::resizeEvent(QResizeEvent *event)
{
    QPlainTextEdit::resizeEvent(event);
    if (m_copy)
        m_copy->move(viewport()->geometry().right(), 3);
    if (m_fitsHeight)
        fitHeight();
}

void CodeView::fitHeight()
{
    qreal height = document()->documentMargin() + (2 * frameWidth()) + 2;
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next())
        height += blockBoundingRect(block).height();
    setFixedHeight(qCeil(height));
}

} // namespace kindling::gui
