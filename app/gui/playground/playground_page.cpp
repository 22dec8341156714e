#include "app/gui/playground/playground_page.h"

#include "app/core/cards/cards.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/experiment/knob_form.h"
#include "app/gui/experiment/run_buttons.h"
#include "app/gui/playground/fixes_view.h"
#include "app/gui/playground/precision_view.h"
#include "app/gui/results/result_panel.h"
#include "base/experiment_settings.h"

#include <QTabWidget>

namespace kindling::gui {
namespace {

constexpr QLatin1StringView progressId("playground"); // a step's id always has a slash

/// Every knob but epochs, which would fight with steps. The ones that are turned most come first.
QList<course::ExperimentExercise::Control> allControls()
{
    QList<course::ExperimentExercise::Control> controls;
    for (const Knob &knob : allKnobs()) {
        if (knob.key != "epochs")
            controls.push_back({&knob, {}});
    }
    std::ranges::stable_partition(controls,
                                  [](const auto &control) { return !control.knob->key.starts_with("model_options"); });
    return controls;
}

QList<Place> allPlaces()
{
    QList<Place> places{Place()};
    if (hasRealGpu())
        places << Place::best();
    std::vector<Card> cards = allCards().value_or(std::vector<Card>());
    std::ranges::sort(cards, {}, &Card::memoryBytes);
    for (const Card &card : cards)
        places << Place{.kind = Place::Kind::Virtual, .card = card};
    return places;
}

ExperimentSession::State restore(const course::StepProgress &saved)
{
    Json settings{{"model", "cnn"}, {"data", "shapes"}, {"batch_size", 128}, {"steps", 100}};
    if (saved.settings.is_object())
        settings = {{"model", "cnn"}};
    for (const Knob &knob : allKnobs())
        restoreKnob(settings, knob, saved.settings);
    const Place place =
        Place::parse(saved.place.isEmpty() ? QString("virtual:toy") : saved.place, {}).value_or(Place());
    return {PlaygroundPage::tr("Playground"), settings,       place,
            saved.dry && place.card,          saved.localRun, saved.clusterRun};
}

} // namespace

PlaygroundPage::PlaygroundPage(course::Progress &progress, BackgroundRuns &runs)
    : m_progress(progress),
      m_session(new ExperimentSession(runs, restore(progress.step(progressId)), /*predicts=*/true, this))
{
    setObjectName("playgroundPage");
    setRole(this, "page");

    auto *knobs = new QWidget;
    auto *form = new KnobForm(*m_session, allControls(), allPlaces());
    form->offerDryRun();
    QBoxLayout *knobColumn = makeColumn(knobs, {22, 18, 18, 12}, 10);
    knobColumn->addWidget(makeLabel(tr("Playground"), "title"));
    knobColumn->addWidget(form);
    knobColumn->addStretch();

    auto *footer = new QWidget;
    setRole(footer, "footer");
    makeColumn(footer, {22, 12, 18, 14})->addWidget(new RunButtons(*m_session));

    auto *left = new QWidget;
    left->setFixedWidth(460);
    QBoxLayout *leftColumn = makeColumn(left, {}, 0);
    leftColumn->addWidget(makeScrolling(knobs), 1);
    leftColumn->addWidget(footer);

    auto *results = new ResultPanel;
    results->follow(*m_session);
    results->tabs().insertTab(2, new FixesView(*m_session), tr("Fixes"));
    results->tabs().insertTab(4, new PrecisionView(*m_session, runs), tr("Precision"));

    QBoxLayout *row = makeRow(this, {}, 0);
    row->addWidget(left);
    row->addWidget(results, 1);

    m_unsaved.setSingleShot(true);
    m_unsaved.setInterval(std::chrono::milliseconds(300));
    connect(&m_unsaved, &QTimer::timeout, this, &PlaygroundPage::save);
    connect(m_session, &ExperimentSession::stateChanged, &m_unsaved, qOverload<>(&QTimer::start));
}

PlaygroundPage::~PlaygroundPage()
{
    if (m_unsaved.isActive())
        save();
}

void PlaygroundPage::save()
{
    const Result<> saved = m_progress.update(progressId, [&now = m_session->state()](course::StepProgress &state) {
        state = {.settings = now.settings,
                 .place = now.place.id(),
                 .dry = now.dry,
                 .localRun = now.localRun,
                 .clusterRun = now.clusterRun};
    });
    if (!saved)
        emit failed(saved.error().text());
}

} // namespace kindling::gui
