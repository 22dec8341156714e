#pragma once

#include <QSet>
#include <QStringList>

namespace kindling::slurm {

/// One simple command, with its words as they are written, quotes and all.
struct ShellCommand
{
    int line = 0;
    QStringList assignments; ///< NAME=VALUE, before the program's name
    QStringList words;       ///< without keywords such as `then`

    QString program() const;
    QString text() const { return (assignments + words).join(' '); }
};

/// As much of a shell script as lint needs. It expands nothing, and takes any text without failing.
struct ShellScript
{
    QList<ShellCommand> commands;
    QSet<int> linesOfText; ///< within a here-document or a quoted string

    bool definesFunctions = false; ///< then its commands need not run in their order

    static ShellScript parse(const QString &text);
};

/// A word without its quotes and backslashes.
QString unquoted(QString word);

} // namespace kindling::slurm
