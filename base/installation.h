#pragma once

#include <QString>

/// Paths of Kindling's own files, relative to the executable, and of the user's files.
namespace kindling::installation {

/// One of Kindling's programs, such as "kindling-worker". It may not have been built.
QString program(const QString &name);
QString virtualGpuLibrary();

QString resource(const QString &path);
QString pythonFile(const QString &path);
QString builtInCourse();
/// The folder of the manual's pages.
QString manual();

/// A file of the environment that holds Python, OpenSSH and Lmod.
QString runtime(const QString &path);

/// The same for the environment with CUDA's PyTorch, which may not be installed.
QString cudaRuntime(const QString &path);

/// The script that installs that environment. A build folder does not have it.
QString cudaInstaller();
/// The folder for the Python packages that a student adds (PYTHONUSERBASE).
QString addedPackages();

/// The user's data folder: KINDLING_HOME, or the system's default location.
QString home(const QString &path = {});

/// Where the user keeps their own files: KINDLING_DOCUMENTS, or their home. File dialogs start there.
QString documents(const QString &path = {});

/// The folder for files that can be downloaded again. All data folders share it.
QString cache(const QString &path);

} // namespace kindling::installation
