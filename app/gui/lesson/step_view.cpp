#include "app/gui/lesson/step_view.h"

#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/experiment/knob_form.h"
#include "app/gui/experiment/run_buttons.h"
#include "app/gui/lesson/block_view.h"
#include "app/gui/lesson/quiz_view.h"
#include "app/gui/results/result_panel.h"
#include "base/experiment_settings.h"

#include <QTabWidget>

namespace kindling::gui {
namespace {

constexpr int margin = 26;

QList<Place> placesOf(const course::ExperimentExercise &exercise)
{
    QList<Place> places;
    for (const QString &id : exercise.places) {
        if (const auto place = Place::parse(id, {}))
            places << *place;
    }
    if (hasRealGpu() && !exercise.dry)
        places << Place::best();
    return places;
}

/// The lesson's own settings, with the student's values for the knobs that it still offers.
Json settingsFor(const course::ExperimentExercise &exercise, const Json &saved)
{
    Json settings = exercise.settings;
    for (const auto &control : exercise.controls)
        restoreKnob(settings, *control.knob, saved);
    return settings;
}

} // namespace

StepView::StepView(const course::Course &course, const course::Step &step, course::Progress &progress,
                   BackgroundRuns &runs)
    : m_step(step), m_progress(progress), m_back(makeButton(tr("Back"), "back")), m_next(makeButton(tr("Next"), "next"))
{
    setRole(this, "page");
    m_back->setEnabled(&step != course.steps().first());
    m_back->setShortcut(QKeySequence::Back);
    m_next->setShortcut(QKeySequence::Forward);
    if (&step == course.steps().last())
        m_next->setText(tr("Finish"));
    connect(m_back, &QPushButton::clicked, this, &StepView::backRequested);
    connect(m_next, &QPushButton::clicked, this, [this] {
        if (!m_step.experiment && !m_step.quiz)
            save([](course::StepProgress &state) { state.done = true; });
        emit nextRequested();
    });

    auto *lesson = new QWidget;
    auto *footer = new QWidget;
    setRole(footer, "footer");
    QBoxLayout *column = makeColumn(lesson, {}, 0);
    column->addWidget(makeText(*course.episodeOf(step)), 1);
    column->addWidget(footer);
    QBoxLayout *footerColumn = makeColumn(footer, {margin, 12, margin, 14}, 10);

    QBoxLayout *row = makeRow(this, {}, 0);
    if (step.experiment) {
        addExperiment(*step.experiment, runs, *footerColumn);
        auto *results = new ResultPanel(m_session->runs());
        results->follow(*m_session);
        results->tabs().setCurrentIndex(static_cast<int>(course::resultTabs().indexOf(step.experiment->tab)));
        lesson->setMinimumWidth(440);
        row->addWidget(lesson, 9);
        row->addWidget(results, 11);
    } else {
        QBoxLayout *buttons = makeRow(nullptr);
        buttons->addStretch();
        buttons->addWidget(m_back);
        buttons->addWidget(m_next);
        footerColumn->addLayout(buttons);
        lesson->setMaximumWidth(720); // about 70 characters
        row->addStretch(1);
        row->addWidget(lesson, 100);
        row->addStretch(1);
    }
    choosePrimaryButton();
}

QWidget *StepView::makeText(const course::Episode &episode)
{
    const qsizetype number = std::ranges::find(episode.steps, m_step.id, &course::Step::id) - episode.steps.begin() + 1;
    auto *text = new QWidget;
    QBoxLayout *column = makeColumn(text, {margin, 18, margin, 12});
    column->addWidget(makeLabel(
        tr("%1 · %2 of %3").arg(episode.title, QString::number(number), QString::number(episode.steps.size())),
        "quiet"));
    QLabel *title = makeLabel(m_step.title, "title");
    title->setObjectName("stepTitle");
    column->addWidget(title);

    addBlocks(*column, m_step.blocks, [this](const course::Block &div) -> QWidget * {
        if (!m_step.quiz || !div.isDiv("quiz"))
            return nullptr; // an experiment's knobs stay in view, below the text
        auto *quiz = new QuizView(*m_step.quiz, m_progress.step(m_step.id).answer);
        connect(quiz, &QuizView::answered, this, [this](const course::Quiz::Answer &answer) {
            save([&](course::StepProgress &state) {
                state.answer = answer.markdown;
                state.done = state.done || answer.correct;
            });
        });
        return quiz;
    });
    column->addStretch();
    return makeScrolling(text);
}

void StepView::addExperiment(const course::ExperimentExercise &exercise, BackgroundRuns &runs, QBoxLayout &footer)
{
    const course::StepProgress saved = m_progress.step(m_step.id);
    const QList<Place> places = placesOf(exercise);
    const auto savedPlace = std::ranges::find(places, saved.place, &Place::id);
    m_session = new ExperimentSession(runs,
                                      {.title = m_step.title,
                                       .settings = settingsFor(exercise, saved.settings),
                                       .place = savedPlace == places.end() ? places.value(0) : *savedPlace,
                                       .dry = exercise.dry,
                                       .localRun = saved.localRun,
                                       .clusterRun = saved.clusterRun},
                                      /*predicts=*/false, this);

    m_verdict = new Banner("verdict");
    m_runButtons = new RunButtons(*m_session);
    m_runButtons->row().addWidget(m_back);
    m_runButtons->row().addWidget(m_next);
    footer.addWidget(m_verdict); // above the knobs, which must not move when it appears
    footer.addWidget(new KnobForm(*m_session, exercise.controls, places));
    footer.addWidget(m_runButtons);

    m_saver.emplace(*m_session, m_progress, m_step.id);
    connect(&*m_saver, &SessionSaver::failed, this, &StepView::failed);
    connect(m_session, &WorkSession::stateChanged, this, &StepView::choosePrimaryButton);
    connect(m_session, &ExperimentSession::resultsChanged, this, &StepView::judge);
}

void StepView::judge()
{
    const RunSnapshot *latest = m_session->latest();
    if (!m_step.experiment || !latest || latest->record.run.isActive()
        || latest->record.run.status == Status::Cancelled) {
        m_verdict->clear();
        return;
    }
    const course::Verdict verdict = m_step.experiment->goal.judge(latest->record);
    m_verdict->say(verdict.passed ? Banner::Tone::Good : Banner::Tone::Caution,
                   verdict.passed ? tr("That meets the goal.") : tr("Not yet. %1").arg(verdict.message));
    if (verdict.passed && !m_progress.step(m_step.id).done)
        save([](course::StepProgress &state) { state.done = true; });
}

void StepView::save(const std::function<void(course::StepProgress &)> &change)
{
    if (const Result<> saved = m_progress.update(m_step.id, change); !saved)
        emit failed(saved.error().text());
    choosePrimaryButton();
    emit progressChanged();
}

void StepView::choosePrimaryButton()
{
    const bool ready = m_progress.step(m_step.id).done || (!m_step.experiment && !m_step.quiz);
    setRole(m_next, ready ? "primary" : "");
    if (!m_step.experiment)
        return;
    using enum RunButtons::Primary;
    const bool wantsCluster = m_step.experiment->goal.needsCluster() && !m_session->state().localRun.isEmpty();
    m_runButtons->setPrimary(ready ? Neither : wantsCluster ? RunOnCluster : Run);
}

} // namespace kindling::gui
