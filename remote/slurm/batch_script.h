#pragma once

#include "remote/slurm/finding.h"
#include "remote/slurm/shell_commands.h"

namespace kindling::slurm {

struct Directive
{
    int line = 0;
    QString option; ///< its whole long name, however it was written
    QString value;
};

/// A batch script as sbatch reads it, after src/sbatch/opt.c of Slurm 22.05 and 26.05.
struct BatchScript
{
    /// One for each part of a heterogeneous job. Those that follow a command, or have a slip in them, are here too, so
    /// that one mistake is reported once.
    QList<QList<Directive>> components{{}};
    ShellScript shell;
    QString shebang;
    Findings findings; ///< on how the directives are written

    /// `text` has plain line endings.
    static BatchScript parse(const QString &text);

    QList<Directive> directives() const;

    /// The one that counts, which is the last.
    std::optional<Directive> find(const QString &option) const;

    /// Empty if it asks for none. Otherwise the directive, and how many GPUs it names.
    std::optional<std::pair<Directive, int>> gpuRequest() const;
};

/// The first of the dashes that word processors put for a hyphen, or -1.
qsizetype indexOfLongDash(const QString &text);

/// `text` as one word of a directive. A line break cannot be part of one, and becomes a space.
QString directiveQuote(QString text);

} // namespace kindling::slurm
