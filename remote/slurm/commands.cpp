#include "remote/slurm/commands.h"

#include "base/programs.h"

#include <QRegularExpression>

namespace kindling::slurm {

QString submitCommand(const QString &folder, const QString &script, const QString &token)
{
    return QString("cd -- %1 && sbatch --parsable --comment=%2 %3")
        .arg(shellQuote(folder), shellQuote(token), shellQuote("./" + script));
}

std::optional<QString> parseSubmitted(const QString &output)
{
    // "ID" or "ID;CLUSTER", after any notices. Some sites' wrappers drop --parsable.
    static const QRegularExpression idLine(R"(^(?:Submitted batch job )?(\d+)(?:;\S+| on cluster \S+)?[ \t\r]*$)",
                                           QRegularExpression::MultilineOption);
    std::optional<QString> id;
    for (const QRegularExpressionMatch &match : idLine.globalMatch(output))
        id = match.captured(1);
    return id;
}

QString queueCommand()
{
    // Not -j: that fails for a purged id just as it does when the controller is down. Not --me: it needs Slurm 20.02.
    // A user's SQUEUE_* variables would filter the answer.
    return R"(unset "${!SQUEUE_@}"; squeue --noheader --all --states=all --user=$UID --format='%i|%T|%r|%k')";
}

QList<JobState> parseQueue(const QString &output)
{
    static const QRegularExpression row(R"(^[ \t]*(\d[^|\s]*)\|([A-Z][^|\n]*)\|([^|\n]*)\|([^\r\n]*))",
                                        QRegularExpression::MultilineOption);
    QList<JobState> jobs;
    for (const QRegularExpressionMatch &match : row.globalMatch(output))
        jobs << JobState{match.captured(1), match.captured(2), match.captured(3), match.captured(4)};
    return jobs;
}

QString cancelCommand(const QString &jobId)
{
    return "scancel -- " + shellQuote(jobId);
}

} // namespace kindling::slurm
