#include "remote/practice/layout.h"

#include "base/file_lock.h"
#include "base/files.h"
#include "base/text.h"

#include <QDir>

#include <unistd.h>

namespace kindling::practice {

Command Plan::slurmCommand(const QString &name, const QStringList &arguments) const
{
    Command command{commandFolder + '/' + name, arguments, QProcessEnvironment(), "/"};
    for (const auto &[variable, value] : environment)
        command.environment.insert(qt(variable), value);
    return command;
}

QString Layout::runtimeFolder() const
{
    return QString("/tmp/kindling-%1-%2").arg(::getuid()).arg(digestOf(m_folder.toUtf8(), 10));
}

bool Layout::isIdle() const
{
    if (QFile::exists(pinFile()) || FileLock::isHeld(usersLock()))
        return false;
    const auto jobs = readStored<Plan>(planFile()).and_then([](const Plan &plan) {
        return runProgram(plan.slurmCommand("squeue", {"--noheader"}), std::chrono::seconds(30));
    });
    return jobs && jobs->trimmed().isEmpty(); // a failed query does not mean that the jobs have finished
}

} // namespace kindling::practice
