#pragma once

#include "app/core/work/clusters.h"
#include "lessons/course/exercise.h"

namespace kindling {

/// A terminal exercise on the practice cluster. It has a login of its own, since a command may wait in the queue. Calls
/// block, and so does its end, which cancels the jobs that the exercise set up.
class Terminal
{
public:
    struct Outcome
    {
        QString printed;
        course::Verdict verdict;
    };

    explicit Terminal(course::TerminalExercise exercise) : m_exercise(std::move(exercise)) {}
    ~Terminal();
    Q_DISABLE_COPY_MOVE(Terminal)

    /// The first call also logs in and prepares. A stop interrupts the command, as Ctrl+C would.
    Result<Outcome> run(const QString &command, const Announce &announce, const std::stop_token &stop);

private:
    Result<> begin(const Announce &announce, const std::stop_token &stop);
    Result<QString> execute(const QString &command, const std::stop_token &stop);
    QStringList jobs() const;

    course::TerminalExercise m_exercise;
    std::mutex m_turn;
    Clusters m_clusters{ssh::Prompter::nobody()};
    std::shared_ptr<Cluster> m_cluster;
    QString m_state; ///< a file there that holds the folder and the variables between commands
    QStringList m_preparedJobs;
    QString m_allPrinted;
};

} // namespace kindling
