#pragma once

#include "remote/slurm/batch_script.h"
#include "remote/slurm/site_rules.h"

#include <QVersionNumber>

#include <functional>

namespace kindling::slurm {

/// What is known of the place that the script is to go to. Each part may be left empty.
struct Destination
{
    SiteRules rules;
    QString gpuRequest = "--gres=gpu:1"; ///< for the advice
    QStringList gpuTypes;
    QVersionNumber slurmVersion;

    /// Whether the job will find this folder; nothing if that cannot be seen.
    std::function<std::optional<bool>(const QString &)> hasFolder;
};

/// For Destination::hasFolder where the cluster cannot be seen: a folder beside the script is taken to go with it.
std::function<std::optional<bool>(const QString &)> foldersBeside(const QString &script);

/// `bytes` are the file as it is saved. The findings are in the order of their lines.
Findings lint(const QByteArray &bytes, const Destination &destination = {});

/// The parts of lint(), by what they look at.
Findings lintValues(const BatchScript &script, const Destination &destination);
Findings lintCommands(const BatchScript &script, const Destination &destination);
Findings lintForSite(const BatchScript &script, const Destination &destination);

/// The part of `text` that a template left for its reader to replace, if any.
std::optional<QString> findPlaceholder(const QString &text);

bool hasProblems(const Findings &findings);

} // namespace kindling::slurm
