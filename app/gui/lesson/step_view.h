#pragma once

#include "app/gui/lesson/exercise_view.h"
#include "app/viewmodels/step_session.h"

class QPushButton;

namespace kindling::gui {

class Banner;

/// One step: its text, with its exercise beside it.
class StepView final : public QWidget
{
    Q_OBJECT

public:
    explicit StepView(StepSession &session);

    /// Null for a quiz, or for a step with only text.
    ExerciseView *exercise() const { return m_exercise; }

signals:
    void moveRequested(qsizetype offset);
    void resetRequested();

private:
    QWidget *makeText();
    ExerciseView *makeExercise();
    void openSolution();
    void showState();

    StepSession &m_session;
    Banner *m_verdict;
    ExerciseView *m_exercise;
    QPushButton *m_back;
    QPushButton *m_next;
    bool m_hasExplained = false;
};

} // namespace kindling::gui
