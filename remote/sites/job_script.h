#pragma once

#include "remote/sites/site.h"

#include <QMap>

namespace kindling {

struct JobDescription
{
    QString name;
    slurm::Resources resources;
    QMap<QString, QString> environment; ///< the values are words of the shell
    QStringList pythonArguments;        ///< the script, and its own

    /// It goes on in further jobs by itself, with no Kindling to do that for it.
    bool standsAlone = false;
};

/// A batch script in the site's dialect.
Result<QString> renderJobScript(const Site &site, const JobDescription &job);

/// Those that every job there has: its partition, its account and so on.
QStringList standingDirectives(const Site &site, bool withGpus);

/// The directives for these resources alone: none for what they leave empty.
QStringList directivesFor(const Site &site, const slurm::Resources &resources);

/// Those that a run of several jobs needs.
QStringList continuationDirectives(const QString &timeLimit);

} // namespace kindling
