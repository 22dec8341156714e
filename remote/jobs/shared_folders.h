#pragma once

#include "remote/ssh/connection.h"

/// Folders on a cluster that a whole class uses. Each is given by its absolute path.
namespace kindling::sharedFolders {

/// As an absolute path, with `~`, variables and links resolved. It need not exist.
Result<QString> resolve(ssh::Connection &connection, const QString &word, const std::stop_token &stop);

enum class Use : std::uint8_t { Reading, Dropping };
/// What would keep other users from it or, in one that is only for reading, let them spoil it.
Result<QStringList> findObstacles(ssh::Connection &connection, const QString &folder, Use use,
                                  const std::stop_token &stop);

/// A drop folder is its owner's alone to list, and anyone's to add to. Its sticky bit keeps each file its writer's.
/// Where the disk has ACLs, only the writer and the folder's owner can read a file. Elsewhere, a name that nobody can
/// guess is what keeps others from it.
Result<> makeDropFolder(ssh::Connection &connection, const QString &folder, const std::stop_token &stop);
Result<> checkDropFolder(ssh::Connection &connection, const QString &folder, const std::stop_token &stop);
/// Replaces the file atomically.
Result<> drop(ssh::Connection &connection, const QString &folder, const QString &secretName, const QByteArray &bytes,
              const std::stop_token &stop);
Result<> takeBack(ssh::Connection &connection, const QString &folder, const QString &secretName,
                  const std::stop_token &stop);

struct Dropped
{
    QString name;
    QString owner;
    qint64 size = 0;
    bool isPlainFile = false;
    std::optional<QByteArray> bytes; ///< nothing if it was not fetched, or could not be read
};

/// Everything in a drop folder, the newest first, in two round trips. Of each owner's plain files up to `largestBytes`,
/// the newest few are fetched, so that nobody can crowd out the rest.
Result<QList<Dropped>> readDropFolder(ssh::Connection &connection, const QString &folder, qint64 largestBytes,
                                      const std::stop_token &stop);

} // namespace kindling::sharedFolders
