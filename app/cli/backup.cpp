#include "app/core/setup/backup.h"
#include "app/cli/command.h"

namespace kindling::cli {
namespace {

Result<Exit> writeBackup(const Invocation &invocation)
{
    KINDLING_ASSIGN(const backup::Written written, backup::write(invocation.value("FILE"), invocation.interrupt));
    invocation.output.result(written, written.describe(invocation.value("FILE")));
    return Exit::Success;
}

} // namespace

Subcommand backupCommand()
{
    return {"backup",
            Tr::tr("Save your runs, progress and clusters in one file"),
            {{"FILE", Argument::Use::Required, {}, Tr::tr("Such as backup.zip. `kindling restore` reads it")}},
            writeBackup};
}

} // namespace kindling::cli
