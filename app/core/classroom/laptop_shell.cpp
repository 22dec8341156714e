#include "app/core/classroom/laptop_shell.h"

#include "app/core/classroom/step_work.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/local_pty.h"
#include "remote/practice/client_tools.h"

#include <QFileInfo>

namespace kindling {

Result<LaptopShell> LaptopShell::prepare(const course::LaptopTask &task, const QString &folder, const Site &site,
                                         const ClusterLogin &cluster, const std::stop_token &stop)
{
    KINDLING_TRY(makeFolder(folder));
    for (const QString &file : task.files) {
        if (const QString copy = folder + '/' + QFileInfo(file).fileName(); !QFile::exists(copy))
            KINDLING_TRY(copyWithSiteFacts(file, copy, site));
    }
    // The runtime comes last, for a laptop that has no nano or rsync of its own.
    QStringList path{qEnvironmentVariable("PATH"), installation::runtime("bin")};
    if (cluster.practice) {
        KINDLING_ASSIGN(path.emplaceFront(), practice::writeClientTools(*cluster.practice));
    }
    LaptopShell shell;
    shell.m_bash.workingFolder = folder;
    shell.m_bash.environment.insert("PATH", path.join(':'));
    KINDLING_TRY(shell.run(task.prepare, stop));
    return shell;
}

Result<std::unique_ptr<Pty>> LaptopShell::open(QSize size) const
{
    Command shell = m_bash;
    shell.arguments = {"--rcfile", installation::resource("terminal/laptop.sh"), "-i"};
    return startInPty(shell, size);
}

Result<QString> LaptopShell::run(const QString &command, const std::stop_token &stop) const
{
    Command shell = m_bash;
    shell.arguments = {"-c", R"((eval "$0") 2>&1; true)", command};
    return runProgram(shell, std::chrono::minutes(10), stop).transform([](const QByteArray &printed) {
        return QString::fromUtf8(printed);
    });
}

} // namespace kindling
