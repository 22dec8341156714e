#pragma once

#include "app/core/model/run_spec.h"

/// Where a Python program's own modules are.
namespace kindling {

/// For a script (.py) or a notebook, which runs in `folder` or else in its own.
Result<PythonProgram> programFromFile(const QString &path, const std::optional<QString> &folder = {});

/// As `python -m` finds it from that folder. It also looks in the folder's src, and in `importFolders`.
Result<PythonProgram> programFromModule(const QString &module, const QString &folder,
                                        const QStringList &importFolders = {});

struct ModuleAdvice
{
    QString text;
    std::optional<QString> package; ///< its likely name for pip; empty for a module of the user's own
};

/// The next step for a module that Python did not find. `script` is the file that wanted it, if that is on this
/// computer.
ModuleAdvice adviseOnMissingModule(const QString &module, const QString &script);

} // namespace kindling
