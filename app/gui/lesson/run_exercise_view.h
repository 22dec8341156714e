#pragma once

#include "app/gui/lesson/exercise_view.h"
#include "app/viewmodels/step_session.h"

namespace kindling::gui {

class ResultPanel;
class RunButtons;
class ScriptEditor;

/// An experiment's results, or a script's editor above its results.
class RunExerciseView final : public ExerciseView
{
    Q_OBJECT

public:
    /// The step must have a run session.
    explicit RunExerciseView(StepSession &session);

    QBoxLayout &addControls(QBoxLayout &footer) override;
    bool showLine(const QString &file, int line) override;

private:
    QWidget *makeWorkspace();
    QWidget *makeGpuChoice();
    QWidget *makeResumeButton();
    QWidget *makeRecordingSwitch();
    void showPrimaryButton();

    StepSession &m_session;
    RunSession &m_runs;
    const course::RunExercise &m_exercise;
    ResultPanel *m_results;
    ScriptEditor *m_editor = nullptr;
    RunButtons *m_buttons = nullptr;
};

} // namespace kindling::gui
