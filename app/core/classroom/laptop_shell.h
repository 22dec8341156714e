#pragma once

#include "app/core/execution/cluster_logins.h"
#include "base/programs.h"
#include "lessons/course/exercise.h"

namespace kindling {

/// The shell of a terminal step that is on the student's own computer.
class LaptopShell
{
public:
    /// Copies the task's files to `folder`, keeping those that are there, and runs its `prepare`.
    static Result<LaptopShell> prepare(const course::LaptopTask &task, const QString &folder, const Site &site,
                                       const ClusterLogin &cluster, const std::stop_token &stop);

    /// It marks where the output of each command begins and ends.
    Result<std::unique_ptr<Pty>> open(QSize size) const;

    /// Returns what the command printed, whether or not it succeeded.
    Result<QString> run(const QString &command, const std::stop_token &stop) const;

private:
    Command m_bash{.program = "bash"};
};

} // namespace kindling
