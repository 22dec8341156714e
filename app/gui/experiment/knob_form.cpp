#include "app/gui/experiment/knob_form.h"

#include <QCheckBox>
#include <QComboBox>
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
                   QList<Place> places)
    : m_session(session), m_places(std::move(places)), m_form(new QFormLayout(this)), m_place(new QComboBox)
{
    m_form->setContentsMargins({});
    m_form->setHorizontalSpacing(16);
    m_form->setLabelAlignment(Qt::AlignLeft | Qt::AlignVCenter);

    m_place->setObjectName("place");
    m_place->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_place->setMaxVisibleItems(20);
    for (const Place &place : m_places)
        m_place->addItem(place.label(), place.id());
    m_form->addRow(tr("Run on"), m_place);
    connect(m_place, &QComboBox::activated, this, [this](int index) { m_session.setPlace(m_places.at(index)); });

    for (const auto &control : controls) {
        const Knob &knob = *control.knob;
        const KnobEditor editor =
            makeKnobEditor(knob, control.values, [this, &knob](const Json &value) { m_session.setKnob(knob, value); });
        editor.widget->setObjectName(qt(knob.key));
        editor.widget->setAccessibleName(qt(knob.label));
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
    auto *dry = new QCheckBox(tr("No arithmetic"));
    dry->setObjectName("dry");
    dry->setToolTip(tr("Follows shapes and memory only, so work far larger than this computer takes a moment."));
    m_form->insertRow(1, tr("Dry run"), dry);
    setTabOrder(m_place, dry);
    const auto showDry = [this, dry] {
        dry->setChecked(m_session.state().dry);
        dry->setEnabled(m_session.state().place.card.has_value());
    };
    connect(dry, &QCheckBox::clicked, &m_session, &ExperimentSession::setDry);
    connect(&m_session, &ExperimentSession::stateChanged, dry, showDry);
    showDry();
}

void KnobForm::showState()
{
    const Place &place = m_session.state().place;
    if (m_place->findData(place.id()) < 0) {
        m_places << place;
        m_place->addItem(place.label(), place.id());
    }
    m_place->setCurrentIndex(m_place->findData(place.id()));

    const Experiment experiment = completeExperiment(m_session.state().settings);
    const Json values = experiment;
    for (const auto &[knob, editor] : m_editors) {
        editor.show(values[knob->pointer()]);
        m_form->setRowVisible(editor.widget, matters(*knob, experiment));
    }
}

} // namespace kindling::gui
