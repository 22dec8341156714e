#include "remote/practice/client_tools.h"

#include "base/files.h"
#include "base/installation.h"
#include "base/templates.h"

#include <QStandardPaths>

namespace kindling::practice {

Result<QString> writeClientTools(const PracticeCluster &cluster)
{
    const ssh::Endpoint endpoint = cluster.endpoint();
    const QString folder = cluster.layout().shortPath("laptop");
    const QString configuration = folder + "/ssh_config";
    KINDLING_ASSIGN(const QString text, renderTemplate(installation::resource("practice/ssh_config.j2"),
                                                       {{"port", endpoint.port},
                                                        {"user", endpoint.user},
                                                        {"key", endpoint.identityFiles.first()},
                                                        {"known_hosts", endpoint.knownHostsFiles.first()}}));
    KINDLING_TRY(writeFile(configuration, text.toUtf8()));

    for (const QString &name : QStringList{"ssh", "scp", "sftp", "rsync", "ssh-keygen"}) {
        const QString own = QStandardPaths::findExecutable(name);
        QStringList command{own.isEmpty() || own.startsWith(folder) ? installation::runtime("bin/" + name) : own};
        if (QStringList{"ssh", "scp", "sftp"}.contains(name)) // rsync finds ssh on the PATH
            command << "-F" << configuration;
        const QString file = folder + "/bin/" + name;
        KINDLING_TRY(writeFile(file, ("#!/bin/sh\nexec " + shellQuoteEach(command).join(' ') + " \"$@\"\n").toUtf8()));
        QFile::setPermissions(file, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    }
    return folder + "/bin";
}

} // namespace kindling::practice
