// bench_submit FILE CLUSTER: stays logged in, as the window does. For each line that it reads, it submits FILE and
// prints the job's id. The line "check" asks for preflight too.

#include "app/core/work/workbench.h"

#include <QCoreApplication>

#include <iostream>

using namespace kindling;

namespace {

Result<QString> submit(Workbench &workbench, const QStringList &arguments, bool preflight)
{
    KINDLING_ASSIGN(RunRequest request, RunRequest::fromFile(arguments.value(1)));
    request.place = {.kind = Place::Kind::Cluster, .cluster = arguments.value(2)};
    request.preflight = preflight;
    KINDLING_ASSIGN(ClaimedRun run, Workbench::prepare(request));
    KINDLING_ASSIGN(const RunRecord record, workbench.detach(std::move(run)));
    return record.jobId.value_or(qt(record.run.message.value_or("")));
}

} // namespace

int main(int argc, char *argv[])
{
    const QCoreApplication application(argc, argv);
    Workbench workbench;
    for (std::string line; std::getline(std::cin, line);) {
        const Result<QString> id = submit(workbench, QCoreApplication::arguments(), line == "check");
        std::cout << (id ? *id : id.error().text()).toStdString() << '\n' << std::flush;
    }
}
