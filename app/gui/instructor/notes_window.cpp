#include "app/gui/instructor/notes_window.h"

#include "app/gui/controls/widgets.h"
#include "app/gui/lesson/block_view.h"

#include <QAction>
#include <QCheckBox>
#include <QScrollArea>

namespace kindling::gui {
namespace {

using presenting::formatClock;

QWidget *makeTimetable(const course::Course &course, const course::Episode &current)
{
    auto *frame = new QFrame;
    frame->setObjectName("timetable");
    setRole(frame, "callout");
    QFormLayout *form = makeForm(frame);
    form->setContentsMargins(14, 10, 14, 10);
    const QList<presenting::Slot> timetable = presenting::timetableOf(course);
    for (const auto &[episode, slot] : std::views::zip(course.episodes, timetable)) {
        const char *role = &episode == &current ? "heading" : "quiet";
        form->addRow(makeLabel(formatClock(slot.begins), role),
                     makeLabel(Tr::tr("%1 (%2 min)").arg(episode.title).arg(episode.minutes), role));
        if (episode.breakMinutes > 0)
            form->addRow(makeLabel(formatClock(slot.ends), "quiet"),
                         makeLabel(Tr::tr("Break (%1 min)").arg(episode.breakMinutes), "quiet"));
    }
    form->addRow(makeLabel(formatClock(timetable.last().ends), "quiet"), makeLabel(Tr::tr("The end"), "quiet"));
    return frame;
}

} // namespace

NotesWindow::NotesWindow(QAction &largeType, QWidget *parent)
    : QWidget(parent, Qt::Window),
      m_clock(makeLabel({}, "heading")),
      m_start(makeButton({}, "startClock", "link")),
      m_text(qobject_cast<QScrollArea *>(makeScrolling(new QWidget, tr("Notes"))))
{
    setObjectName("notesWindow");
    setWindowTitle(tr("Instructor's notes – Kindling"));
    setRole(this, "page");
    resize(620, 700);
    m_clock->setObjectName("clock");
    m_text->setObjectName("notes");
    addAction(&largeType);
    auto *large = new QCheckBox(tr("Large type"));
    large->setObjectName("largeType");
    large->setChecked(largeType.isChecked());
    QPushButton *back = makeButton(tr("Back"), "notesBack");
    QPushButton *next = makeButton(tr("Next"), "notesNext", "primary");
    back->setShortcut(QKeySequence::Back);
    next->setShortcut(QKeySequence::Forward);

    QBoxLayout *top = makeRow(nullptr, {24, 12, 24, 6});
    top->addWidget(m_clock, 1);
    top->addWidget(m_start);
    QBoxLayout *bottom = makeRow(nullptr, {24, 10, 24, 12});
    bottom->addWidget(large, 1);
    bottom->addWidget(back);
    bottom->addWidget(next);
    QBoxLayout *column = makeColumn(this, {}, 0);
    column->addLayout(top);
    column->addWidget(m_text, 1);
    column->addWidget(makeSeparator());
    column->addLayout(bottom);

    connect(large, &QCheckBox::clicked, &largeType, &QAction::setChecked);
    connect(&largeType, &QAction::toggled, large, &QCheckBox::setChecked);
    connect(back, &QPushButton::clicked, this, [this] { emit moveRequested(-1); });
    connect(next, &QPushButton::clicked, this, [this] { emit moveRequested(+1); });
    connect(m_start, &QPushButton::clicked, this, [this] {
        m_elapsed.start();
        m_clockTimer.start(std::chrono::seconds(10));
        showClock();
    });
    m_clockTimer.callOnTimeout(this, &NotesWindow::showClock);
}

void NotesWindow::showStep(const StepSession &session)
{
    const course::Course &course = session.course();
    const course::Step *step = &session.step();
    const QList<const course::Step *> steps = course.steps();
    const QString shown = course.folder + step->id + QString::number(steps.size());
    if (std::exchange(m_shown, shown) == shown)
        return;
    const course::Episode &episode = course.episodeOf(*step);
    m_slot = presenting::timetableOf(course)[&episode - course.episodes.constData()];

    auto *text = new QWidget;
    QBoxLayout *column = makeColumn(text, {24, 4, 24, 14});
    column->addWidget(makeLabel(
        tr("%1 · %2 of %3").arg(episode.title).arg(step - episode.steps.constData() + 1).arg(episode.steps.size()),
        "quiet"));
    column->addWidget(makeLabel(step->title, "title"));
    const RenderContext context{episode.source, episode.references, session.site(), session.preferredTab()};
    for (const auto &[title, blocks] :
         {std::pair{tr("Notes"), presenting::notesOf(*step)}, {tr("Solution"), presenting::solutionOf(*step)}}) {
        if (!blocks.isEmpty())
            column->addWidget(makeLabel(title, "heading"));
        addBlocks(*column, blocks, context, {});
    }
    if (const course::Step *next = steps.value(steps.indexOf(step) + 1))
        column->addWidget(makeLabel(tr("Next: %1").arg(next->title), "quiet"));
    column->addWidget(makeTimetable(course, episode));
    column->addStretch();
    m_text->setWidget(text);
    showClock();
}

void NotesWindow::showClock()
{
    m_start->setText(m_elapsed.isValid() ? tr("Restart the clock") : tr("Start the clock"));
    if (!m_elapsed.isValid()) {
        m_clock->setText(
            tr("This lesson is planned from %1 to %2").arg(formatClock(m_slot.begins), formatClock(m_slot.ends)));
        return;
    }
    const auto elapsed = std::chrono::floor<std::chrono::minutes>(m_elapsed.durationElapsed());
    m_clock->setText(formatClock(elapsed) + " · " + m_slot.standing(elapsed));
}

} // namespace kindling::gui
