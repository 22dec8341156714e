#include "app/gui/lesson/step_view.h"

#include "app/gui/controls/banner.h"
#include "app/gui/controls/split_view.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/lesson/block_view.h"
#include "app/gui/lesson/choice_guess_view.h"
#include "app/gui/lesson/guess_view.h"
#include "app/gui/lesson/log_exercise_view.h"
#include "app/gui/lesson/quiz_view.h"
#include "app/gui/lesson/requirements_view.h"
#include "app/gui/lesson/run_exercise_view.h"
#include "app/gui/lesson/terminal_exercise_view.h"
#include "app/gui/theme/theme.h"

#include <QScrollArea>
#include <QScrollBar>
#include <QTimer>

namespace kindling::gui {
namespace {

constexpr int margin = 24;

QWidget *makeGuess(StepSession &session, const course::GuessPrompt &prediction)
{
    if (!prediction.choices.isEmpty())
        return makeChoiceGuessView(session, prediction);
    auto *view = new GuessView(prediction, session.progress().guess);
    QObject::connect(view, &GuessView::guessed, &session, &StepSession::guess);
    QObject::connect(&session, &StepSession::changed, view, [&session, view] { view->setResult(session.result()); });
    return view;
}

} // namespace

StepView::StepView(StepSession &session)
    : m_session(session),
      m_verdict(new Banner("verdict")),
      m_exercise(makeExercise()),
      m_back(makeButton(tr("Back"), "back")),
      m_next(makeButton({}, "next"))
{
    setRole(this, "page");
    m_back->setEnabled(&session.step() != session.course().steps().first());
    m_back->setShortcut(QKeySequence::Back);
    connect(m_back, &QPushButton::clicked, this, [this] { emit moveRequested(-1); });
    connect(m_next, &QPushButton::clicked, this, [this] {
        m_session.markRead();
        emit moveRequested(+1);
    });

    auto *lesson = new QWidget;
    auto *footer = new QWidget;
    setRole(footer, "footer");
    QBoxLayout *column = makeColumn(lesson, {}, 0);
    column->addWidget(makeText(), 1);
    column->addWidget(footer);
    QBoxLayout *footerColumn = makeColumn(footer, {margin, 12, margin, 14}, 10);
    footerColumn->addWidget(m_verdict); // above the controls, which must not move when it appears
    if (const course::GuessPrompt *prediction = session.step().prediction(); prediction && m_exercise)
        footerColumn->addWidget(makeGuess(session, *prediction));
    QBoxLayout &buttons =
        m_exercise ? m_exercise->addControls(*footerColumn) : ExerciseView().addControls(*footerColumn);
    buttons.addWidget(m_back);
    buttons.addWidget(m_next);

    QBoxLayout *row = makeRow(this, {}, 0);
    if (m_exercise) {
        row->addWidget(new SplitView(lesson, m_exercise, session.runSession() ? 43 : 35)); // squeue needs 85 columns
    } else {
        const auto limitWidth = [lesson] {
            lesson->setMaximumWidth(qRound(720 * Theme::instance().zoom()));
        }; // about 70 characters
        connect(&Theme::instance(), &Theme::changed, lesson, limitWidth);
        limitWidth();
        row->addStretch(1);
        row->addWidget(lesson, 100);
        row->addStretch(1);
    }
    connect(&session, &StepSession::changed, this, &StepView::showState);
    showState();
}

ExerciseView *StepView::makeExercise()
{
    if (m_session.terminal())
        return new TerminalExerciseView(m_session);
    if (m_session.step().as<course::LogExercise>())
        return new LogExerciseView(m_session);
    return m_session.runSession() ? new RunExerciseView(m_session) : nullptr;
}

QWidget *StepView::makeText()
{
    const course::Step &step = m_session.step();
    const course::Episode &episode = m_session.course().episodeOf(step);
    const qsizetype number = &step - episode.steps.constData() + 1;
    QString where = tr("%1 · %2 of %3")
                        .arg(m_session.course().numberedTitleOf(episode), QString::number(number),
                             QString::number(episode.steps.size()));
    if (number == 1 && episode.minutes > 0)
        where += tr(" · about %1 minutes").arg(episode.minutes);
    QPushButton *reset = makeButton(tr("Reset"), "resetStep", "link");
    reset->setToolTip(tr("Start this step again. A file that you edited is kept in its folder."));
    connect(reset, &QPushButton::clicked, this, &StepView::resetRequested);
    QLabel *title = makeLabel(step.title, "title");
    title->setObjectName("stepTitle");

    auto *text = new QWidget;
    QBoxLayout *heading = makeRow(nullptr);
    heading->addWidget(makeLabel(where, "quiet"), 1);
    heading->addWidget(reset);
    QBoxLayout *column = makeColumn(text, {margin, 14, margin, 12});
    column->addLayout(heading);
    column->addWidget(title);
    reset->setVisible(!step.isTextOnly());

    // A page that the text links to may stay open for longer than the step.
    const auto preferTab = [session = QPointer(&m_session)](const QString &tab) {
        if (session)
            session->preferTab(tab);
    };
    const RenderContext context{episode.source, episode.references, m_session.site(), m_session.preferredTab(),
                                preferTab};
    addBlocks(*column, step.blocks, context, [&](const course::Block &div) -> QWidget * {
        if (!step.as<course::Quiz>() || div.line != step.exerciseLine)
            return nullptr; // other exercises stay in view, beside the text
        auto *quiz = new QuizView(*step.as<course::Quiz>(), m_session.progress().answer, context);
        connect(quiz, &QuizView::answered, &m_session, &StepSession::answer);
        return quiz;
    });
    if (QWidget *requirements = makeRequirementsView(m_session))
        column->addWidget(requirements);
    column->addStretch();
    QWidget *scrolling = makeScrolling(text, step.title);
    scrolling->setObjectName("stepText");
    setFocusProxy(scrolling);
    return scrolling;
}

/// The solution explains the result, so a student who needed no hint sees it too.
void StepView::openSolution()
{
    auto *toggle = findChild<QPushButton *>("solution");
    if (!toggle)
        return;
    toggle->parentWidget()->show();
    toggle->setChecked(true);
    auto *text = findChild<QScrollArea *>("stepText");
    constexpr std::chrono::milliseconds timeForLayout(50);
    QTimer::singleShot(timeForLayout, toggle, [text, toggle] {
        text->verticalScrollBar()->setValue(toggle->mapTo(text->widget(), QPoint()).y() - margin);
    });
}

void StepView::showState()
{
    const std::optional<course::GoalResult> &verdict = m_session.verdict();
    if (verdict && verdict->passed)
        m_verdict->setMessage(Banner::Tone::Good, tr("That meets the goal."));
    else if (verdict && verdict->counts)
        m_verdict->setMessage(Banner::Tone::Info, verdict->message);
    else if (verdict)
        m_verdict->setMessage(Banner::Tone::Caution, tr("Not yet. %1").arg(verdict->message));
    else
        m_verdict->setMessage(Banner::Tone::Bad, m_session.problem() ? m_session.problem()->text() : QString());

    if (verdict && verdict->passed && !std::exchange(m_hasExplained, true))
        openSolution();

    const bool ready = m_session.progress().done || m_session.step().isTextOnly();
    const bool isLast = &m_session.step() == m_session.course().steps().last();
    setRole(m_next, ready ? "primary" : "");
    m_next->setText(!ready ? tr("Skip") : isLast ? tr("Finish") : tr("Next"));
    m_next->setShortcut(QKeySequence::Forward); // setText() clears it
}

} // namespace kindling::gui
