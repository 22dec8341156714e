#pragma once

#include "app/core/work/workbench.h"

namespace kindling {

struct Check
{
    enum class State : std::uint8_t { Waiting, Running, Passed, Failed, Skipped };

    QString id;
    QString title;
    State state = State::Waiting;
    QString detail;
    QString fix; ///< of one that failed

    static void fields(auto &self, auto &&field)
    {
        field("id", self.id);
        field("title", self.title);
        field("state", self.state);
        field("detail", self.detail);
        field("fix", self.fix);
    }
};

NLOHMANN_JSON_SERIALIZE_ENUM(Check::State, {{Check::State::Waiting, "waiting"},
                                            {Check::State::Running, "running"},
                                            {Check::State::Passed, "passed"},
                                            {Check::State::Failed, "failed"},
                                            {Check::State::Skipped, "skipped"}})

using Checklist = QList<Check>;

/// As it stands before the test.
Checklist connectionChecklist();

/// From logging in to a real job on a GPU. What the cluster says of itself on the way corrects its profile.
/// `changed` is called on this thread with the whole list.
Checklist testConnection(Workbench &workbench, const QString &cluster,
                         const std::function<void(const Checklist &)> &changed, const std::stop_token &stop);

bool allPassed(const Checklist &checks);

} // namespace kindling
