#include "app/gui/lesson/block_view.h"

#include "app/core/classroom/site_facts.h"
#include "app/gui/controls/code_view.h"
#include "app/gui/controls/segmented_choice.h"
#include "app/gui/controls/widgets.h"
#include "lessons/course/attributes.h"
#include "lessons/course/course.h"

namespace kindling::gui {
namespace {

using course::Block;

QString defaultTitle(const QString &kind)
{
    const QHash<QString, QString> titles{{"questions", Tr::tr("Questions")},
                                         {"objectives", Tr::tr("You will learn to")},
                                         {"challenge", Tr::tr("Your turn")},
                                         {"caution", Tr::tr("Caution")},
                                         {"prereq", Tr::tr("Before you begin")},
                                         {"discussion", Tr::tr("Discuss")},
                                         {"checklist", Tr::tr("Checklist")},
                                         {"testimonial", Tr::tr("Testimonial")},
                                         {"hint", Tr::tr("Hint")},
                                         {"solution", Tr::tr("Solution")},
                                         {"spoiler", Tr::tr("More")}};
    return titles.value(kind);
}

/// Removes the heading at the start of the block, and returns it.
std::optional<QString> takeHeading(Block &block)
{
    static const QRegularExpression heading(R"(\A#{1,6} +(.*?)[ #]*\n)");
    const QRegularExpressionMatch match = heading.match(block.type == Block::Type::Markdown ? block.text : QString());
    if (!match.hasMatch())
        return std::nullopt;
    block.text.remove(0, match.capturedEnd());
    return course::plainHeading(course::withoutAttributes("# " + match.captured(1)).sliced(2)).trimmed();
}

class Builder
{
public:
    Builder(const RenderContext &context, const ExerciseFactory &makeExercise)
        : m_context(context), m_makeExercise(makeExercise)
    {}

    void add(QBoxLayout &column, const QList<Block> &blocks) const
    {
        QPushButton *lastHint = nullptr;
        for (const Block &block : blocks) {
            QWidget *widget = make(block, lastHint != nullptr);
            if (!widget)
                continue;
            column.addWidget(widget);
            if (lastHint && (block.isDiv("hint") || block.isDiv("solution"))) {
                widget->hide();
                QObject::connect(lastHint, &QPushButton::toggled, widget, &QWidget::show);
            }
            if (block.isDiv("hint"))
                lastHint = widget->findChild<QPushButton *>("hint");
        }
    }

private:
    QWidget *make(Block block, bool followsHint) const
    {
        if (block.type == Block::Type::Markdown)
            return block.text.trimmed().isEmpty() ? nullptr : makeProse(block.text, m_context);
        if (block.type == Block::Type::Code)
            return makeCode(block);
        if (course::isExercise(block))
            return m_makeExercise ? m_makeExercise(block) : nullptr;
        if (block.kind == "instructor" || block.children.isEmpty())
            return nullptr;
        if (block.kind == "tab" || block.kind == "group-tab")
            return makeTabs(block);
        const QString fallbackTitle =
            block.kind == "hint" && followsHint ? Tr::tr("Another hint") : defaultTitle(block.kind);
        const QString title = takeHeading(block.children.first()).value_or(fallbackTitle);
        return QStringList{"hint", "solution", "spoiler"}.contains(block.kind) ? makeFolded(block, title)
                                                                               : makeCallout(block, title);
    }

    QWidget *makeCode(const Block &block) const
    {
        const bool isOutput = block.kind.isEmpty() || block.kind == "output" || block.kind == "error";
        auto *code = new CodeView(isOutput ? CodeView::Content::Log : CodeView::Content::Code);
        code->setFocusPolicy(Qt::ClickFocus);
        code->setAccessibleName(isOutput ? Tr::tr("Output") : Tr::tr("Code"));
        code->setPlainText(withSiteFacts(block.text.chopped(block.text.endsWith('\n') ? 1 : 0), m_context.site));
        code->fitHeightToText();
        if (!isOutput)
            code->offerCopying();
        return code;
    }

    QWidget *makeFolded(const Block &div, const QString &title) const
    {
        auto *folded = new QWidget;
        auto *content = new QWidget;
        QPushButton *toggle = makeButton({}, div.kind, "link");
        toggle->setCheckable(true);
        toggle->setAccessibleName(title);
        toggle->setMinimumWidth(1);
        QBoxLayout *column = makeColumn(folded, {}, 2);
        column->addWidget(toggle);
        column->addWidget(content);
        add(*makeColumn(content, {0, 0, 0, 4}, 4), div.children);
        const auto setOpen = [=](bool open) {
            toggle->setText(QChar(open ? 0x25BE : 0x25B8) + (' ' + QString(title).replace('&', "&&")));
            content->setVisible(open);
        };
        QObject::connect(toggle, &QPushButton::toggled, folded, setOpen);
        setOpen(false);
        return folded;
    }

    QWidget *makeCallout(const Block &div, const QString &title) const
    {
        auto *frame = new QFrame;
        setRole(frame, div.kind == "caution" ? "caution" : "callout");
        QBoxLayout *column = makeColumn(frame, {14, 10, 14, 6}, 4);
        if (!title.isEmpty())
            column->addWidget(makeLabel(title, "heading"));
        add(*column, div.children);
        return frame;
    }

    /// Each heading at the level of the first one begins a tab. A choice applies to every group with that tab.
    QWidget *makeTabs(const Block &div) const
    {
        const QString marks = div.children.first().text.section(' ', 0, 0) + ' ';
        QStringList titles;
        QList<QList<Block>> pages;
        for (Block block : div.children) {
            if (pages.isEmpty() || (block.type == Block::Type::Markdown && block.text.startsWith(marks))) {
                titles << takeHeading(block).value_or(Tr::tr("More"));
                pages.emplace_back();
            }
            pages.last() << block;
        }
        auto *frame = new QFrame;
        auto *choice = new SegmentedChoice(titles);
        choice->setObjectName(div.kind);
        choice->setProperty("titles", titles);
        QBoxLayout *column = makeColumn(frame, {0, 4, 0, 4}, 6);
        column->addWidget(choice);
        QWidgetList contents;
        for (const QList<Block> &blocks : std::as_const(pages)) {
            column->addWidget(contents.emplace_back(new QWidget));
            add(*makeColumn(contents.last(), {}, 4), blocks);
        }
        const auto show = [=](int chosen) {
            choice->setCurrent(chosen);
            for (int index = 0; index < contents.size(); ++index)
                contents[index]->setVisible(index == chosen);
        };
        QObject::connect(choice, &SegmentedChoice::chosen, frame, show);
        if (div.kind == "group-tab")
            QObject::connect(choice, &SegmentedChoice::chosen, frame, [=, prefer = m_context.preferTab](int chosen) {
                prefer(titles[chosen]);
                shareChoice(*choice, titles[chosen]);
            });
        show(div.kind == "tab" ? 0 : std::max(0, static_cast<int>(titles.indexOf(m_context.preferredTab))));
        return frame;
    }

    static void shareChoice(const SegmentedChoice &chooser, const QString &title)
    {
        for (SegmentedChoice *other : chooser.window()->findChildren<SegmentedChoice *>("group-tab")) {
            const auto index = static_cast<int>(other->property("titles").toStringList().indexOf(title));
            if (index >= 0 && other->current() != index)
                emit other->chosen(index);
        }
    }

    const RenderContext &m_context;
    const ExerciseFactory &m_makeExercise;
};

} // namespace

void addBlocks(QBoxLayout &column, const QList<Block> &blocks, const RenderContext &context,
               const ExerciseFactory &makeExercise)
{
    Builder(context, makeExercise).add(column, blocks);
}

} // namespace kindling::gui
