#pragma once

#include "remote/ssh/connection.h"

#include <stop_token>

namespace kindling {

/// A folder on the cluster that Kindling fills, and reads a job's traces from.
class JobFolder
{
public:
    JobFolder(ssh::Connection &connection, QString path);

    QString path() const { return m_path; }

    /// Sends these files of `localFolder`, named relative to it. Each appears whole or not at all.
    Result<> upload(const QString &localFolder, const QStringList &files, const std::stop_token &stop);

    /// The same, but for those already there at the same size.
    Result<> uploadMissing(const QString &localFolder, const QStringList &files, const std::stop_token &stop);

    /// Appends what is new in a growing file to its local copy, where it begins at `localStart`.
    Result<> mirror(const QString &name, const QString &localFile, qint64 localStart);

    /// What the job's script recorded as it exited.
    Result<std::optional<int>> exitCode(const QString &jobId);

    /// Fetches a subfolder's files, if it exists. Links, and names that would lead elsewhere, are left behind.
    Result<> download(const QString &subfolder, const QString &localFolder, const std::stop_token &stop);

private:
    Result<> shell(const QString &script);
    Result<> uploadFile(const QString &localFile, const QString &remoteFile, const std::stop_token &stop);
    Result<> downloadFile(const QString &remoteFile, const QString &localFile, const std::stop_token &stop);

    ssh::Connection &m_connection;
    QString m_path;
};

/// True if a name from a server's listing can only mean a child of the folder that it is put in.
bool isPlainFileName(const QString &name);

} // namespace kindling
