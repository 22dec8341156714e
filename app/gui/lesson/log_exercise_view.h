#pragma once

#include "app/gui/lesson/exercise_view.h"

class QListWidget;
class QPushButton;

namespace kindling::gui {

class Banner;
class DiagnosisView;

/// A failed job's log, in which the student picks the line that shows the cause. Kindling's own diagnosis follows.
class LogExerciseView final : public ExerciseView
{
    Q_OBJECT

public:
    explicit LogExerciseView(const OpenStep &open);

    QBoxLayout &addControls(QBoxLayout &footer) override;
    void setDone(bool done) override;

private:
    void check();

    OpenStep m_open;
    QListWidget *m_lines;
    Banner *m_summary;
    DiagnosisView *m_diagnosis;
    QPushButton *m_check;
};

} // namespace kindling::gui
