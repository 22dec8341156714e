#pragma once

#include "remote/sites/site.h"

#include <QMap>

namespace kindling {

struct JobDescription
{
    QString name;
    slurm::Resources resources;
    QMap<QString, QString> environment;
    QStringList pythonArguments; ///< the script, and its own

    /// Under Kindling's probe, leaving the files that JobFolder reads. Otherwise the script stands alone.
    bool reporting = false;
};

/// A batch script in the site's dialect.
Result<QString> renderJobScript(const Site &site, const JobDescription &job);

} // namespace kindling
