#pragma once

#include "app/core/live/experiment_session.h"
#include "app/core/live/session_saver.h"
#include "lessons/course/course.h"

#include <QWidget>

class QBoxLayout;
class QPushButton;

namespace kindling::gui {

class Banner;
class RunButtons;

/// One step: its text, and for an experiment its knobs and results. It keeps the step's progress.
class StepView final : public QWidget
{
    Q_OBJECT

public:
    StepView(const course::Course &course, const course::Step &step, course::Progress &progress, BackgroundRuns &runs);

signals:
    void backRequested();
    void nextRequested();
    void progressChanged();
    void failed(const QString &message);

private:
    QWidget *makeText(const course::Episode &episode);
    void addExperiment(const course::ExperimentExercise &exercise, BackgroundRuns &runs, QBoxLayout &footer);
    void judge();
    void save(const std::function<void(course::StepProgress &)> &change);
    void choosePrimaryButton();

    const course::Step &m_step;
    course::Progress &m_progress;
    ExperimentSession *m_session = nullptr;
    RunButtons *m_runButtons = nullptr;
    Banner *m_verdict = nullptr;
    QPushButton *m_back;
    QPushButton *m_next;
    std::optional<SessionSaver> m_saver;
};

} // namespace kindling::gui
