#pragma once

#include "app/gui/experiment/setting_editors.h"
#include "app/viewmodels/experiment_session.h"
#include "lessons/course/exercise.h"

class QFormLayout;

namespace kindling::gui {

/// The target and the settings of a session. Settings that do not apply to its model are hidden.
class SettingsForm final : public QWidget
{
    Q_OBJECT

public:
    SettingsForm(ExperimentSession &session, const QList<course::ExperimentExercise::Control> &controls,
                 const QList<Target> &targets);

    /// Adds a switch for running dry, below the target.
    void offerDryRun();

    /// Adds a heading above that setting.
    void beginGroup(const QString &title, const Setting &first);

private:
    void showState();

    ExperimentSession &m_session;
    QFormLayout *m_form;
    QWidget *m_target;
    QList<std::pair<const Setting *, SettingEditor>> m_editors;
};

} // namespace kindling::gui
