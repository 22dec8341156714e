#include "app/gui/lesson/block_view.h"

#include "app/gui/controls/code_view.h"
#include "app/gui/controls/widgets.h"

#include <QRegularExpression>

namespace kindling::gui {
namespace {

using course::Block;

QString defaultTitle(const QString &kind)
{
    const QHash<QString, QString> titles{{"questions", Tr::tr("Questions")},
                                         {"objectives", Tr::tr("You will learn to")},
                                         {"challenge", Tr::tr("Your turn")},
                                         {"caution", Tr::tr("Take care")},
                                         {"prereq", Tr::tr("Before you begin")},
                                         {"discussion", Tr::tr("Discuss")},
                                         {"hint", Tr::tr("Hint")},
                                         {"solution", Tr::tr("Solution")},
                                         {"spoiler", Tr::tr("More")}};
    return titles.value(kind);
}

struct Titled
{
    QString title;
    QList<Block> body;
};

/// A div's first heading is its title.
Titled titleAndBody(const Block &div)
{
    static const QRegularExpression heading(R"(\A#{1,6} +(.*?)[ #]*\n)");
    QList<Block> body = div.children;
    const Block first = body.value(0);
    const QRegularExpressionMatch match = heading.match(first.type == Block::Type::Markdown ? first.text : QString());
    if (!match.hasMatch())
        return {defaultTitle(div.kind), body};
    body.first().text.remove(0, match.capturedEnd());
    return {match.captured(1), body};
}

QWidget *makeCode(const Block &block)
{
    const bool isOutput = block.kind.isEmpty() || block.kind == "output" || block.kind == "error";
    auto *code = new CodeView(isOutput ? CodeView::Content::Log : CodeView::Content::Code);
    code->setFocusPolicy(Qt::ClickFocus);
    code->setPlainText(block.text.chopped(block.text.endsWith('\n') ? 1 : 0));
    code->fitHeightToText();
    return code;
}

QWidget *makeFolded(const Block &div, const ExerciseFactory &makeExercise)
{
    const auto [title, body] = titleAndBody(div);
    auto *folded = new QWidget;
    auto *content = new QWidget;
    QPushButton *toggle = makeButton({}, div.kind, "link");
    toggle->setCheckable(true);
    QBoxLayout *column = makeColumn(folded, {}, 2);
    column->addWidget(toggle, 0, Qt::AlignLeft);
    column->addWidget(content);
    addBlocks(*makeColumn(content, {16, 0, 0, 0}, 4), body, makeExercise);

    const auto setOpen = [=](bool open) {
        toggle->setText(QChar(open ? 0x25BE : 0x25B8) + (' ' + QString(title).replace('&', "&&")));
        content->setVisible(open);
    };
    QObject::connect(toggle, &QPushButton::toggled, folded, setOpen);
    setOpen(false);
    return folded;
}

QWidget *makeCallout(const Block &div, const ExerciseFactory &makeExercise)
{
    const auto [title, body] = titleAndBody(div);
    auto *frame = new QFrame;
    setRole(frame, div.kind == "caution" ? "caution" : "callout");
    QBoxLayout *column = makeColumn(frame, {14, 10, 14, 6}, 4);
    if (!title.isEmpty())
        column->addWidget(makeLabel(title, "heading"));
    addBlocks(*column, body, makeExercise);
    return frame;
}

QWidget *makeBlock(const Block &block, const ExerciseFactory &makeExercise)
{
    if (block.type == Block::Type::Markdown)
        return block.text.trimmed().isEmpty() ? nullptr : makeProse(block.text);
    if (block.type == Block::Type::Code)
        return makeCode(block);
    if (block.kind == "experiment" || block.kind == "quiz")
        return makeExercise(block);
    if (block.kind == "hint" || block.kind == "solution" || block.kind == "spoiler")
        return makeFolded(block, makeExercise);
    return block.kind == "instructor" ? nullptr : makeCallout(block, makeExercise);
}

} // namespace

void addBlocks(QBoxLayout &column, const QList<Block> &blocks, const ExerciseFactory &makeExercise)
{
    for (const Block &block : blocks) {
        if (QWidget *widget = makeBlock(block, makeExercise))
            column.addWidget(widget);
    }
}

} // namespace kindling::gui
