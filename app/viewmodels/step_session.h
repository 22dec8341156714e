#pragma once

#include "app/core/classroom/workshop/membership.h"
#include "app/viewmodels/run_session.h"
#include "app/viewmodels/terminal/step_terminal.h"
#include "lessons/course/course.h"

namespace kindling {

/// The open step's exercise, latest verdict and progress. Views only show this and forward the user's actions.
class StepSession final : public QObject
{
    Q_OBJECT

public:
    /// All arguments must outlive the session. `terminal` is null unless the step has one.
    StepSession(AppContext &context, const course::Course &course, const course::Step &step, ProgressStore &progress,
                StepTerminal *terminal);

    /// Where the student's copies of a step's files are kept.
    static QString folderOf(const course::Course &course, const course::Step &step);

    const course::Course &course() const { return m_course; }
    const course::Step &step() const { return m_step; }
    /// The site that the step's text describes.
    const Site &site() const { return m_site; }
    course::StepProgress progress() const { return m_progress.step(m_step.id); }

    /// The title of the tab that tab groups show first, in every step.
    QString preferredTab() const { return m_context.settings.text("tab"); }
    void preferTab(const QString &title);

    /// Why the exercise could not be set up.
    const std::optional<Error> &problem() const { return m_problem; }
    /// Empty before the first attempt, and during one.
    const std::optional<course::GoalResult> &verdict() const { return m_verdict; }
    void clearVerdict() { setVerdict(std::nullopt); }

    /// Completes a step that has no exercise.
    void markRead();
    void answer(const course::Quiz::Answer &answer);

    /// Answers a log exercise. `index` counts from 0.
    void pickLine(int index);
    /// Kindling's own diagnosis of that log, once the step is done.
    const std::optional<Result<Diagnosis>> &diagnosis() const { return m_diagnosis; }

    /// Null unless the step has a terminal.
    StepTerminal *terminal() const { return m_terminal; }

    /// Null unless the step has an experiment or a script.
    RunSession *runSession() const { return m_runSession.get(); }
    /// The local targets that the step offers.
    const QList<Target> &targets() const { return m_targets; }
    void guess(double value);
    /// The true value of the guessed number, from the latest run that has ended.
    std::optional<double> result() const { return m_result; }

    /// True if the student's workshop has a recorded run of this step.
    bool hasRecording() const { return m_recordedIn.has_value(); }
    void showRecording(bool shown);

signals:
    void changed();
    /// `recording` is std::nullopt when the recording is hidden.
    void recordingChanged(const std::optional<kindling::RunSnapshot> &recording);
    void failed(const QString &message);

private:
    Result<> openRunExercise();
    Result<std::unique_ptr<RunSession>> makeRunSession() const;
    void judgeEndedRuns();
    void recordAttempt(const course::GoalResult &verdict);
    void diagnoseLogOnceDone();
    void setVerdict(std::optional<course::GoalResult> verdict);
    void markDone();

    AppContext &m_context;
    const course::Course &m_course;
    const course::Step &m_step;
    ProgressStore &m_progress;
    StepTerminal *m_terminal;
    Site m_site;
    std::optional<Error> m_problem;
    std::optional<course::GoalResult> m_verdict;
    std::optional<Result<Diagnosis>> m_diagnosis;
    std::unique_ptr<RunSession> m_runSession;
    QList<Target> m_targets;
    QStringList m_judgedRuns;
    std::optional<double> m_result;
    std::optional<Membership> m_recordedIn;
    LatestTask m_judging;
    LatestTask m_replaying;
};

} // namespace kindling
