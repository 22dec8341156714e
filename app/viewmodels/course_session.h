#pragma once

#include "app/viewmodels/step_session.h"

namespace kindling {

/// A student's course, with one step open. It judges the runs of every step as they end. At the start, it judges the
/// runs that ended while Kindling was closed.
class CourseSession final : public QObject
{
    Q_OBJECT

public:
    CourseSession(AppContext &context, course::Course course);

    const course::Course &course() const { return m_course; }
    ProgressStore &progress() { return m_progress; }
    bool isDone(const QString &stepId) const { return m_progress.step(stepId).done; }
    /// True if the student is at the first step, and has completed none.
    bool isUntouched() const { return m_doneSteps.isEmpty() && m_step && &m_step->step() == m_course.steps().first(); }

    /// Reads the progress, and opens the step that the student was at.
    void begin();

    /// An unknown id opens the first step of that episode, or else of the course.
    void open(const QString &stepId);
    void move(qsizetype offset);
    /// Forgets the open step's progress, and renames the file that the student edited.
    void resetStep();

    /// Null until begin().
    StepSession *step() const { return m_step.get(); }
    QString stepId() const { return m_step ? m_step->step().id : QString(); }

signals:
    /// The open step's session is about to be destroyed.
    void stepClosing();
    void stepOpened();
    /// A step has been completed or reset.
    void doneStepsChanged();
    /// The student has moved past the last step.
    void finished();
    void failed(const QString &message);

private:
    void openStep(const course::Step &step);
    void closeStep();
    StepTerminal *terminalFor(const course::Step &step);
    void judgeSteps(const QList<const course::Step *> &steps);
    void updateDoneSteps();

    AppContext &m_context;
    course::Course m_course;
    ProgressStore m_progress;
    QSet<QString> m_doneSteps;
    std::map<QString, std::unique_ptr<StepTerminal>> m_terminals; ///< by step; each lasts until its step is reset
    std::unique_ptr<StepSession> m_step;
    QList<const course::Step *> m_pendingSteps; ///< the steps whose run has not ended
    QTimer m_nextJudging;
    LatestTask m_judging;
};

} // namespace kindling
