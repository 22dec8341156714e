#pragma once

#include "app/core/live/experiment_session.h"
#include "app/gui/experiment/knob_editors.h"
#include "lessons/course/exercise.h"

class QFormLayout;

namespace kindling::gui {

/// The place and the knobs of a session. Knobs that mean nothing to its model are hidden.
class KnobForm final : public QWidget
{
    Q_OBJECT

public:
    KnobForm(ExperimentSession &session, const QList<course::ExperimentExercise::Control> &controls,
             const QList<Place> &places);

    /// Adds a switch for running dry, below the place.
    void offerDryRun();

private:
    void showState();

    ExperimentSession &m_session;
    QFormLayout *m_form;
    QWidget *m_place;
    QList<std::pair<const Knob *, KnobEditor>> m_editors;
};

} // namespace kindling::gui
