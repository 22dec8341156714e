#pragma once

#include "remote/jobs/job_folder.h"

/// Whatever a job wrote in its folder.
namespace kindling::outputs {

struct File
{
    QByteArray path; ///< from the job's folder, as the server sent it
    qint64 bytes = 0;
    QString name; ///< where it goes in the run's outputs folder
};

/// A `find` command that wants only its action. `state` is a word of the shell.
QString findCommand(const QString &state);

/// Links are not listed. `count` is all that the server named, of which any that would lead elsewhere are left out.
struct Listing
{
    QList<File> files;
    qint64 count = 0;
};

Result<Listing> list(ssh::Connection &connection, const JobFolder &job, const std::stop_token &stop);
Listing parseListing(const QByteArray &output);

/// Each file appears only when it is whole and has the right checksum. One that was cut off goes on from there, and
/// one that is here already is not fetched again.
Result<> fetch(ssh::Connection &connection, const JobFolder &job, const QList<File> &files, const QString &localFolder,
               const TransferProgress &progress, const std::stop_token &stop);

} // namespace kindling::outputs
