#pragma once

#include "app/core/live/latest_task.h"
#include "app/core/live/session_saver.h"
#include "app/gui/lesson/exercise_view.h"

namespace kindling::gui {

class GuessView;
class ResultPanel;
class RunButtons;
class ScriptEditor;

/// An experiment's results, or a script's editor above its results. Each run is judged as it ends.
class RunExerciseView final : public ExerciseView
{
    Q_OBJECT

public:
    static Result<RunExerciseView *> make(const OpenStep &open);
    ~RunExerciseView() override;

    QBoxLayout &addControls(QBoxLayout &footer) override;
    void setDone(bool done) override;
    bool showLine(const QString &file, int line) override;

private:
    RunExerciseView(const OpenStep &open, std::unique_ptr<WorkSession> session);

    QWidget *makeWorkspace();
    void offerRecording(QBoxLayout &column);
    void showResults();

    OpenStep m_open;
    const course::RunExercise &m_exercise;
    std::unique_ptr<WorkSession> m_session;
    SessionSaver m_saver;
    LatestTask m_replaying;
    ResultPanel *m_results;
    ScriptEditor *m_editor = nullptr;
    QWidget *m_controls = nullptr;
    GuessView *m_guess = nullptr;
    RunButtons *m_buttons = nullptr;
    bool m_done = false;
};

} // namespace kindling::gui
