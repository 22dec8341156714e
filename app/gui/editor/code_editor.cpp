#include "app/gui/editor/code_editor.h"

#include "app/gui/editor/line_edits.h"
#include "app/gui/theme/theme.h"
#include "app/viewmodels/script_file.h"

#include <QMimeData>
#include <QPainter>
#include <QTextBlock>
#include <QToolTip>

namespace kindling::gui {

using lineEdits::indentOf;
using lineEdits::indentWidth;

CodeEditor::CodeEditor() : CodeView(Content::Code), m_gutter(new QWidget(this))
{
    setReadOnly(false);
    setTabChangesFocus(false);
    setAccessibleDescription(tr("Tab indents. Press Escape, then Tab, to leave the editor."));
    m_gutter->installEventFilter(this);
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::layOutGutter);
    connect(this, &QPlainTextEdit::updateRequest, m_gutter, qOverload<>(&QWidget::update));
    connect(&Theme::instance(), &Theme::changed, this, &CodeEditor::showMarks);
    connect(&Theme::instance(), &Theme::changed, this, &CodeEditor::layOutGutter);
}

QString CodeEditor::exactText() const
{
    return document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
}

void CodeEditor::replaceText(const QString &text)
{
    const QString old = exactText();
    const auto start = static_cast<int>(std::ranges::mismatch(old, text).in1 - old.begin());
    const auto sameEnd = static_cast<int>(
        std::mismatch(old.rbegin(), old.rend() - start, text.rbegin(), text.rend() - start).first - old.rbegin());
    QTextCursor cursor(document());
    cursor.setPosition(start);
    cursor.setPosition(static_cast<int>(old.size()) - sameEnd, QTextCursor::KeepAnchor);
    cursor.insertText(text.sliced(start).chopped(sameEnd));
}

void CodeEditor::setMarks(const QList<Mark> &marks)
{
    m_marks.clear();
    for (const auto &[line, severe] : marks) {
        if (const QTextBlock block = document()->findBlockByNumber(line - 1); block.isValid())
            m_marks.emplace_back(QTextCursor(block), severe);
    }
    showMarks();
}

void CodeEditor::setFailingLine(int line)
{
    const QTextBlock block = document()->findBlockByNumber(line - 1);
    m_failingLine = block.isValid() ? QTextCursor(block) : QTextCursor();
    showMarks();
}

void CodeEditor::setMatches(const QList<QTextCursor> &matches)
{
    m_matches = matches;
    showMarks();
}

void CodeEditor::showMarks()
{
    QList<QTextEdit::ExtraSelection> highlights;
    for (const auto &[cursor, severe] : m_marks + QList{std::pair(m_failingLine, true)}) {
        if (cursor.isNull())
            continue;
        QTextEdit::ExtraSelection &highlight = highlights.emplace_back();
        highlight.cursor = cursor;
        highlight.format.setBackground(severe ? Theme::colours().badBackground : Theme::colours().cautionBackground);
        highlight.format.setProperty(QTextFormat::FullWidthSelection, true);
    }
    for (const QTextCursor &match : std::as_const(m_matches)) {
        QTextEdit::ExtraSelection &highlight = highlights.emplace_back();
        highlight.cursor = match;
        highlight.format.setBackground(Theme::colours().selection);
    }
    setExtraSelections(highlights);
}

void CodeEditor::goToLine(int line)
{
    QTextCursor cursor(document()->findBlockByNumber(std::clamp(line, 1, blockCount()) - 1));
    cursor.movePosition(QTextCursor::Right, QTextCursor::MoveAnchor,
                        static_cast<int>(indentOf(cursor.block().text()).size()));
    setTextCursor(cursor);
    centerCursor();
    setFocus();
}

bool CodeEditor::event(QEvent *event)
{
    // Elsewhere in the window, this key searches the course.
    if (event->type() == QEvent::ShortcutOverride && dynamic_cast<QKeyEvent *>(event)->matches(QKeySequence::Find)) {
        event->accept();
        return true;
    }
    return CodeView::event(event);
}

void CodeEditor::keyPressEvent(QKeyEvent *event)
{
    if (event->key() != Qt::Key_Shift)
        setTabChangesFocus(event->key() == Qt::Key_Escape || isReadOnly());
    if (event->matches(QKeySequence::Find))
        emit findRequested();
    else if (event->keyCombination() == (Qt::CTRL | Qt::Key_H))
        emit replaceRequested();
    else if (event->keyCombination() == (Qt::CTRL | Qt::Key_G))
        emit lineRequested();
    else if (event->key() == Qt::Key_F3)
        emit nextMatchRequested(event->modifiers().testFlag(Qt::ShiftModifier));
    else if (!isReadOnly() && edit(*event))
        ensureCursorVisible();
    else
        CodeView::keyPressEvent(event);
}

bool CodeEditor::edit(const QKeyEvent &event)
{
    const int key = event.key();
    if (key == Qt::Key_Backtab || (key == Qt::Key_Tab && textCursor().hasSelection()))
        lineEdits::shiftLines(textCursor(), key == Qt::Key_Tab);
    else if (key == Qt::Key_Tab)
        insertPlainText(exactText().contains("\n\t")
                            ? QString('\t')
                            : QString(indentWidth - (textCursor().positionInBlock() % indentWidth), ' '));
    else if (key == Qt::Key_Return || key == Qt::Key_Enter) // with Shift, Qt would insert what Python rejects
        lineEdits::breakLine(textCursor());
    else if (key == Qt::Key_Slash && event.modifiers().testFlag(Qt::ControlModifier))
        lineEdits::toggleComment(textCursor());
    else
        return key == Qt::Key_Backspace && !event.modifiers() && lineEdits::eraseLevel(textCursor());
    return true;
}

/// Rejects a dropped file, so that the window opens it.
bool CodeEditor::canInsertFromMimeData(const QMimeData *source) const
{
    return !source->urls().value(0).isLocalFile() && CodeView::canInsertFromMimeData(source);
}

void CodeEditor::insertFromMimeData(const QMimeData *source)
{
    const auto isTooLong = [](const QString &line) { return line.size() > ScriptFile::longestLine; };
    if (std::ranges::none_of(source->text().split('\n'), isTooLong))
        return CodeView::insertFromMimeData(source);
    QToolTip::showText(viewport()->mapToGlobal(cursorRect().bottomLeft()),
                       tr("Not pasted: a line can have %1 characters at most.").arg(ScriptFile::longestLine), this);
}

void CodeEditor::resizeEvent(QResizeEvent *event)
{
    CodeView::resizeEvent(event);
    layOutGutter();
}

void CodeEditor::layOutGutter()
{
    const int width = fontMetrics().horizontalAdvance(QString::number(std::max(blockCount(), 99))) + 16;
    setViewportMargins(width, 0, 0, 0);
    setTabStopDistance(indentWidth * fontMetrics().horizontalAdvance(' '));
    m_gutter->setGeometry(contentsRect().left(), contentsRect().top(), width, viewport()->height());
}

bool CodeEditor::eventFilter(QObject *watched, QEvent *event)
{
    if (watched != m_gutter || event->type() != QEvent::Paint)
        return CodeView::eventFilter(watched, event);
    paintGutter();
    return true;
}

void CodeEditor::paintGutter()
{
    QPainter painter(m_gutter);
    painter.setFont(font());
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRectF line = blockBoundingGeometry(block).translated(contentOffset());
        if (line.top() > m_gutter->height())
            break;
        painter.setPen(block == textCursor().block() ? Theme::colours().text : Theme::colours().quiet);
        painter.drawText(QRectF(0, line.top(), m_gutter->width() - 6, fontMetrics().height()), Qt::AlignRight,
                         QString::number(block.blockNumber() + 1));
    }
}

} // namespace kindling::gui
