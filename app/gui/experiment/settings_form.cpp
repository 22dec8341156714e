#include "app/gui/experiment/settings_form.h"

#include "app/gui/controls/widgets.h"
#include "app/gui/experiment/target_choice.h"

#include <QFormLayout>
#include <QLabel>

namespace kindling::gui {
namespace {

bool isRelevant(const Setting &setting, const Experiment &experiment)
{
    if (setting.key == "grad_scaler")
        return experiment.precision == Precision::Fp16;
    if (setting.key == "channels_last")
        return experiment.model == ModelKind::Cnn || experiment.isResNet();
    if (setting.key == "data")
        return experiment.takesImages();
    return setting.appliesTo(experiment.model);
}

} // namespace

SettingsForm::SettingsForm(ExperimentSession &session, const QList<course::ExperimentExercise::Control> &controls,
                           const QList<Target> &targets)
    : m_session(session), m_form(new QFormLayout(this)), m_target(makeTargetChoice(session, targets))
{
    m_form->setContentsMargins({});
    m_form->setHorizontalSpacing(16);
    m_form->setLabelAlignment(Qt::AlignLeft | Qt::AlignVCenter);

    m_form->addRow(tr("Run on"), m_target);
    for (const auto &control : controls) {
        const Setting &setting = *control.setting;
        const SettingEditor editor = makeSettingEditor(
            setting, control.values, [this, &setting](const Json &value) { m_session.applySetting(setting, value); });
        editor.widget->setObjectName(qt(setting.key));
        for (QWidget *part : editor.widget->findChildren<QWidget *>() + QWidgetList{editor.widget}) {
            if (!qobject_cast<QAbstractButton *>(part) || part == editor.widget) // a segment has its own text
                part->setAccessibleName(qt(setting.label));
        }
        editor.widget->setToolTip(qt(setting.help));
        m_form->addRow(qt(setting.label), editor.widget);
        m_form->labelForField(editor.widget)->setToolTip(qt(setting.help));
        m_editors.emplace_back(&setting, editor);
    }
    connect(&session, &ExperimentSession::stateChanged, this, &SettingsForm::showState);
    showState();
}

void SettingsForm::offerDryRun()
{
    QWidget *dry = makeDrySwitch(m_session, tr("No arithmetic"));
    m_form->insertRow(1, tr("Dry run"), dry);
    setTabOrder(m_target, dry);
}

void SettingsForm::beginGroup(const QString &title, const Setting &first)
{
    int row = 0;
    m_form->getWidgetPosition(
        std::ranges::find(m_editors, &first, [](const auto &each) { return each.first; })->second.widget, &row,
        nullptr);
    m_form->insertRow(row, makeLabel(title, "group"));
}

void SettingsForm::showState()
{
    const Experiment experiment = completeExperiment(m_session.state().settings);
    const Json values = experiment;
    for (const auto &[setting, editor] : m_editors) {
        editor.show(values[setting->pointer()]);
        m_form->setRowVisible(editor.widget, isRelevant(*setting, experiment));
    }
}

} // namespace kindling::gui
