#pragma once

#include "app/core/classroom/laptop_shell.h"

namespace kindling {

/// A terminal exercise on a cluster. Calls block, and so does the destructor. Threads may share it.
///
/// The jobs that Kindling submits for the exercise carry a random token. The destructor cancels those and no others.
class TerminalStep
{
public:
    /// `laptopFolder` is for a task whose shell is on this computer.
    TerminalStep(const course::TerminalExercise &exercise, Site site, std::shared_ptr<ClusterLogins> logins,
                 QString laptopFolder = {});
    ~TerminalStep();
    Q_DISABLE_COPY_MOVE(TerminalStep)

    const Site &site() const { return m_site; }
    /// The exercise, in the form that suits the site.
    const course::TerminalTask &task() const { return m_task; }

    /// The student's shell, in the folder and with the variables that `prepare` left. It marks where the output of each
    /// command begins and ends. Only the first call prepares. The shell must not outlive this object.
    Result<std::unique_ptr<Pty>> openShell(QSize size, const Announce &announce, const std::stop_token &stop);

    /// Runs a command of the solution, with no terminal, and returns what it printed. A stop interrupts it.
    Result<QString> run(const QString &command, const std::stop_token &stop);

    /// `printed` is the output of the commands so far. It counts only if the task has no `inspect`.
    Result<course::GoalResult> judge(const QString &printed, const std::stop_token &stop);

private:
    /// The caller holds the mutex.
    Result<> prepare(const Announce &announce, const std::stop_token &stop);
    Result<QString> execute(const QString &command, const std::stop_token &stop);

    /// `action` and `name` are scripts in resources/terminal.
    void cleanUp(const QString &action);
    Result<ssh::Reply> runScript(const QString &name, const Json &values, const ssh::RunOptions &options);
    Result<QString> renderScript(const QString &name, Json values) const;

    course::TerminalTask m_task;
    Site m_site;
    std::shared_ptr<ClusterLogins> m_logins;
    QString m_token;
    QString m_laptopFolder;
    std::optional<LaptopShell> m_laptop;
    std::timed_mutex m_mutex;
    std::shared_ptr<ClusterLogin> m_cluster;
    bool m_prepared = false;
};

} // namespace kindling
