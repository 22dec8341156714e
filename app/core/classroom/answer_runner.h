#pragma once

#include "app/core/classroom/terminal_step.h"
#include "app/core/execution/run_service.h"
#include "lessons/course/course.h"

#include <QTemporaryDir>

#include <future>

namespace kindling {

/// Carries out answers to a course's exercises, as a student would. Threads may share it.
class AnswerRunner
{
public:
    AnswerRunner(Site site, std::stop_token stop) : m_site(std::move(site)), m_stop(std::move(stop)) {}

    /// Each distinct run happens once.
    Result<Run> run(const course::Step &step, course::Answer answer);

    struct Typed
    {
        course::GoalResult before; ///< any command
        course::GoalResult after;
        QString printed;
    };

    /// Types the commands in a freshly prepared terminal.
    Result<Typed> type(const course::TerminalTask &task, const QStringList &commands);

private:
    Result<RunSpec> requestFor(const course::Step &step, const course::Answer &answer, const QString &folder) const;
    Result<Run> carryOut(const course::Step &step, const course::Answer &answer);
    Result<QString> newFolder();

    Site m_site;
    std::stop_token m_stop;
    std::shared_ptr<RunService> m_service = std::make_shared<RunService>(); ///< keeps the practice cluster up
    QTemporaryDir m_files;
    std::atomic<int> m_folders = 0;
    std::mutex m_clusterMutex; ///< a terminal's goal looks at all new jobs, so it has the cluster to itself
    std::mutex m_runsMutex;
    QList<std::tuple<QString, course::Answer, std::shared_future<Result<Run>>>> m_runs;
};

} // namespace kindling
