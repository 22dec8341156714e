#include "app/gui/experiment/knob_form.h"

#include "app/gui/experiment/place_choice.h"

#include <QFormLayout>
#include <QLabel>

namespace kindling::gui {
namespace {

bool matters(const Knob &knob, const Experiment &experiment)
{
    if (knob.key == "grad_scaler")
        return experiment.precision == Precision::Fp16;
    if (knob.key == "channels_last")
        return experiment.model == ModelKind::Cnn || experiment.isResNet();
    if (knob.key == "data")
        return experiment.takesImages();
    return knob.appliesTo(experiment.model);
}

} // namespace

KnobForm::KnobForm(ExperimentSession &session, const QList<course::ExperimentExercise::Control> &controls,
                   const QList<Place> &places)
    : m_session(session), m_form(new QFormLayout(this)), m_place(makePlaceChoice(session, places))
{
    m_form->setContentsMargins({});
    m_form->setHorizontalSpacing(16);
    m_form->setLabelAlignment(Qt::AlignLeft | Qt::AlignVCenter);

    m_form->addRow(tr("Run on"), m_place);
    for (const auto &control : controls) {
        const Knob &knob = *control.knob;
        const KnobEditor editor =
            makeKnobEditor(knob, control.values, [this, &knob](const Json &value) { m_session.setKnob(knob, value); });
        editor.widget->setObjectName(qt(knob.key));
        for (QWidget *part : editor.widget->findChildren<QWidget *>() + QWidgetList{editor.widget}) {
            if (!qobject_cast<QAbstractButton *>(part) || part == editor.widget) // a segment has its own text
                part->setAccessibleName(qt(knob.label));
        }
        editor.widget->setToolTip(qt(knob.help));
        m_form->addRow(qt(knob.label), editor.widget);
        m_form->labelForField(editor.widget)->setToolTip(qt(knob.help));
        m_editors.emplace_back(&knob, editor);
    }
    connect(&session, &ExperimentSession::stateChanged, this, &KnobForm::showState);
    showState();
}

void KnobForm::offerDryRun()
{
    QWidget *dry = makeDrySwitch(m_session, tr("No arithmetic"));
    m_form->insertRow(1, tr("Dry run"), dry);
    setTabOrder(m_place, dry);
}

void KnobForm::showState()
{
    const Experiment experiment = completeExperiment(m_session.state().settings);
    const Json values = experiment;
    for (const auto &[knob, editor] : m_editors) {
        editor.show(values[knob->pointer()]);
        m_form->setRowVisible(editor.widget, matters(*knob, experiment));
    }
}

} // namespace kindling::gui
