#include "app/gui/editor/line_edits.h"

#include <QRegularExpression>
#include <QTextBlock>
#include <QTextDocument>

namespace kindling::gui::lineEdits {
namespace {

QList<QTextBlock> linesOf(const QTextCursor &selection)
{
    const QTextDocument &document = *selection.document();
    const QTextBlock last = document.findBlock(std::max(selection.selectionStart(), selection.selectionEnd() - 1));
    QList<QTextBlock> lines{document.findBlock(selection.selectionStart())};
    while (lines.last() != last)
        lines << lines.last().next();
    return lines;
}

QTextCursor partOf(const QTextBlock &line, qsizetype column, qsizetype length = 0)
{
    QTextCursor cursor(line);
    cursor.setPosition(line.position() + static_cast<int>(column));
    cursor.setPosition(cursor.position() + static_cast<int>(length), QTextCursor::KeepAnchor);
    return cursor;
}

/// The characters by which `indent` passes the level before it.
qsizetype lastLevelOf(const QString &indent)
{
    return indent.isEmpty() ? 0 : indent.endsWith('\t') ? 1 : ((indent.size() - 1) % indentWidth) + 1;
}

QString levelAfter(const QString &indent)
{
    return indent.contains('\t') ? QString('\t') : QString(indentWidth, ' ');
}

} // namespace

QString indentOf(const QString &line)
{
    return line.first(std::ranges::find_if_not(line, [](QChar next) { return next.isSpace(); }) - line.begin());
}

void breakLine(QTextCursor cursor)
{
    static const QRegularExpression opens(R"(\A[^#]*:\s*(?:#.*)?\z)");
    static const QRegularExpression closes(R"(\A\s*(?:return|raise|pass|break|continue)\b(?:.*[^(\[{,\\\s])?\s*\z)");
    const QString before = cursor.block().text().first(cursor.positionInBlock());
    const QString indent = indentOf(before);
    cursor.insertText('\n'
                      + (before.contains(opens)    ? indent + levelAfter(indent)
                         : before.contains(closes) ? indent.chopped(lastLevelOf(indent))
                                                   : indent));
}

bool eraseLevel(const QTextCursor &cursor)
{
    const QString before = cursor.block().text().first(cursor.positionInBlock());
    if (cursor.hasSelection() || before.isEmpty() || before.count(' ') != before.size())
        return false;
    partOf(cursor.block(), before.size() - lastLevelOf(before), lastLevelOf(before)).removeSelectedText();
    return true;
}

void shiftLines(QTextCursor selection, bool right)
{
    selection.beginEditBlock();
    for (const QTextBlock &line : linesOf(selection)) {
        const QString indent = indentOf(line.text());
        if (right && !line.text().isEmpty())
            partOf(line, 0).insertText(levelAfter(indent));
        else if (!right)
            partOf(line, 0, indent.startsWith('\t') ? 1 : std::min<qsizetype>(indentWidth, indent.size()))
                .removeSelectedText();
    }
    selection.endEditBlock();
}

void toggleComment(QTextCursor selection)
{
    QList<QTextBlock> lines = linesOf(selection);
    lines.removeIf([](const QTextBlock &line) { return line.text().trimmed().isEmpty(); });
    // #SBATCH is a directive, which a second # turns off.
    const auto isComment = [](const QTextBlock &line) {
        return line.text().trimmed().startsWith('#') && !line.text().startsWith("#SBATCH");
    };
    const bool removes = std::ranges::all_of(lines, isComment);
    qsizetype column = std::numeric_limits<qsizetype>::max();
    for (const QTextBlock &line : std::as_const(lines))
        column = std::min(column, indentOf(line.text()).size());
    selection.beginEditBlock();
    for (const QTextBlock &line : std::as_const(lines)) {
        const qsizetype start = indentOf(line.text()).size();
        if (removes)
            partOf(line, start, line.text().sliced(start).startsWith("# ") ? 2 : 1).removeSelectedText();
        else
            partOf(line, column).insertText(line.text().startsWith("#SBATCH") ? QString("#") : QString("# "));
    }
    selection.endEditBlock();
}

} // namespace kindling::gui::lineEdits
