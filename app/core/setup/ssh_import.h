#pragma once

#include "base/result.h"

#include <QStringList>

namespace kindling {

struct SshImport
{
    QStringList copied;
    QStringList kept; ///< ~/.ssh has another file of that name

    QString describe() const;

    static void fields(auto &self, auto &&field)
    {
        field("copied", self.copied);
        field("kept", self.kept);
    }
};

/// The .ssh folder beside the user's documents, if those are not in their home: under WSL, Windows' own. Else empty.
QString otherSshFolder();

/// Copies keys, known hosts and configuration to `own`, with Unix line endings, permissions and paths. It replaces no
/// file, and adds the missing lines to known_hosts.
Result<SshImport> importSshFolder(const QString &other, const QString &own);

} // namespace kindling
