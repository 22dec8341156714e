#include "app/gui/playground/playground_page.h"

#include "app/core/store/targets.h"
#include "app/gui/controls/split_view.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/experiment/run_buttons.h"
#include "app/gui/experiment/settings_form.h"
#include "app/gui/experiment/spread_form.h"
#include "app/gui/experiment/target_choice.h"
#include "app/gui/playground/fixes_view.h"
#include "app/gui/playground/precision_view.h"
#include "app/gui/results/result_panel.h"
#include "app/gui/results/scaling_view.h"
#include "base/experiment_settings.h"

#include <QMenu>
#include <QTabWidget>

namespace kindling::gui {
namespace {

constexpr QLatin1StringView progressId("playground"); // a step's id always has a slash

/// Every setting but epochs, which conflicts with steps. A name stands for all the keys that begin with it.
QList<std::pair<QString, QStringList>> settingGroups()
{
    return {
        {PlaygroundPage::tr("Model and data"), {"model", "data"}},
        {PlaygroundPage::tr("Memory"),
         {"batch_size", "accumulation_steps", "precision", "grad_scaler", "activation_checkpointing", "channels_last"}},
        {PlaygroundPage::tr("Training"), {"optimizer", "learning_rate", "steps", "checkpoint_every", "seed"}},
        {PlaygroundPage::tr("Loading data"), {"sample_cost_ms", "num_workers", "pin_memory", "wait_each_step"}},
        {PlaygroundPage::tr("Sharing the GPU"), {"memory_cap_mib", "other_process_mib"}}};
}

SettingsForm *makeGroupedForm(ExperimentSession &session)
{
    QList<course::ExperimentExercise::Control> controls;
    QList<std::pair<QString, const Setting *>> headings;
    for (const auto &[title, names] : settingGroups()) {
        const qsizetype first = controls.size();
        for (const Setting &setting : allSettings()) {
            if (std::ranges::any_of(names, [&](const QString &name) { return qt(setting.key).startsWith(name); }))
                controls.push_back({&setting, {}});
        }
        headings.emplace_back(title, controls.at(first).setting);
    }
    auto *form = new SettingsForm(session, controls, allLocalTargets());
    form->offerDryRun();
    for (const auto &[title, first] : std::as_const(headings))
        form->beginGroup(title, *first);
    return form;
}

QPushButton *makePresetButton(ExperimentSession &session)
{
    QPushButton *button = makeButton(PlaygroundPage::tr("Presets"), "presets", "segment");
    auto *menu = new QMenu(button);
    const Result<QList<Preset>> presets = allPresets();
    if (!presets)
        menu->addAction(presets.error().text())->setEnabled(false);
    for (const Preset &preset : presets.value_or(QList<Preset>()))
        menu->addAction(preset.title, &session, [&session, preset] { session.load(preset); });
    button->setMenu(menu);
    return button;
}

ExperimentSession::State restore(const course::StepProgress &saved)
{
    Json settings{{"model", "cnn"}, {"data", "shapes"}, {"batch_size", 128}, {"steps", 100}};
    if (saved.settings.is_object())
        settings = {{"model", "cnn"}};
    for (const Setting &setting : allSettings())
        restoreSetting(settings, setting, saved.settings);
    RunSession::State state{.title = PlaygroundPage::tr("Playground"), .target = VirtualGpu{"toy"}};
    state.restore(saved);
    state.settings = settings;
    return state;
}

} // namespace

PlaygroundPage::PlaygroundPage(AppContext &context, ProgressStore &progress)
    : m_session(new ExperimentSession(context, restore(progress.step(progressId)), /*predicts=*/true, this))
{
    m_session->saveChangesTo(progress, progressId);
    setObjectName("playgroundPage");
    setRole(this, "page");

    auto *settings = new QWidget;
    QBoxLayout *heading = makeRow(nullptr);
    heading->addWidget(makeLabel(tr("Playground"), "title"), 1);
    heading->addWidget(makePresetButton(*m_session));
    QBoxLayout *settingColumn = makeColumn(settings, {22, 18, 18, 12}, 10);
    settingColumn->addLayout(heading);
    settingColumn->addWidget(makeGroupedForm(*m_session));
    settingColumn->addStretch();

    auto *footer = new QWidget;
    setRole(footer, "footer");
    QBoxLayout *footerColumn = makeColumn(footer, {22, 12, 18, 14});
    footerColumn->addWidget(makeSpreadForm(*m_session, "learning_rate=0.1,0.01"));
    footerColumn->addWidget(new RunButtons(*m_session));

    auto *left = new QWidget;
    QBoxLayout *leftColumn = makeColumn(left, {}, 0);
    leftColumn->addWidget(makeScrolling(settings, Tr::tr("Settings")), 1);
    leftColumn->addWidget(footer);

    auto *results = new ResultPanel(m_session->runs());
    results->follow(*m_session);
    results->tabs().insertTab(2, new FixesView(*m_session), tr("Fixes"));
    results->tabs().insertTab(5, new PrecisionView(*m_session, context.runs), tr("Precision"));
    results->tabs().insertTab(6, new ScalingView([this] { return m_session->scalingRequest(); }), tr("Scaling"));

    makeColumn(this)->addWidget(new SplitView(left, results, 41));
}

} // namespace kindling::gui
