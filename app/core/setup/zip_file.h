#pragma once

#include "base/result.h"

#include <QStringList>

#include <stop_token>

/// Zip files of plain files, with their times and permissions. Unlike with gzip, libarchive verifies their checksums.
namespace kindling::zipFile {

struct Member
{
    QString name;
    QString source;
};

/// Replaces `path` atomically. Only its owner may read it.
Result<> write(const QString &path, const QList<Member> &members, const std::stop_token &stop);

/// The name of its first member. Empty if it is not a whole zip file.
QString firstName(const QString &path);

/// Returns the members' names. Refuses a member that is not a plain file, or that would land outside `folder`.
Result<QStringList> extract(const QString &path, const QString &folder, const std::stop_token &stop);

} // namespace kindling::zipFile
