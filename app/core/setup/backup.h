#pragma once

#include "base/result.h"

#include <QStringList>

#include <stop_token>

/// One file that holds the user's work: a zip file of the data folder. docs/installing.md says what is in it.
namespace kindling::backup {

struct Written
{
    qint64 files = 0;
    qint64 bytes = 0; ///< of the backup itself

    QString describe(const QString &path) const;

    static void fields(auto &self, auto &&field)
    {
        field("files", self.files);
        field("bytes", self.bytes);
    }
};

/// Replaces an earlier backup at `path` atomically, and refuses to replace any other file.
Result<Written> write(const QString &path, const std::stop_token &stop = {});

struct Restored
{
    qint64 restored = 0;
    qint64 unchanged = 0;
    QStringList kept;                ///< files whose version here is newer
    std::optional<QString> setAside; ///< a folder with the other version of each file that differed

    QString describe() const;

    static void fields(auto &self, auto &&field)
    {
        field("restored_files", self.restored);
        field("unchanged_files", self.unchanged);
        field("kept_newer", self.kept);
        field("set_aside", self.setAside);
    }
};

/// Adds the backup's work to what is here. It changes nothing until the whole backup has been read, and never
/// overwrites newer work.
Result<Restored> restore(const QString &path, const std::stop_token &stop = {});

} // namespace kindling::backup
