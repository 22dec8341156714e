#pragma once

#include "app/cli/command.h"
#include "app/core/work/workbench.h"

namespace kindling::cli {

/// Calls `work` on a thread of its own, and meanwhile prints what the run adds to its log and says of itself.
Result<RunRecord> follow(const RunFolder &folder, const Output &output, const std::function<Result<RunRecord>()> &work);

/// Prints the run as a command's result.
Exit report(const RunRecord &record, const Output &output);

/// For `run` and `resume`: drives the run, or detaches from it, and reports.
Result<Exit> driveAndReport(Workbench &workbench, ClaimedRun run, const Invocation &invocation);

/// Large outputs are fetched if the user has said so, or says so now at a terminal.
Result<Exit> offerLargeOutputsAndReport(Workbench &workbench, const RunRecord &record, const Invocation &invocation);

Argument runIdArgument();
Argument allOutputsArgument();
QList<Argument> drivingArguments();
Result<std::optional<qint64>> readStopAfter(const Invocation &invocation);

} // namespace kindling::cli
