#pragma once

#include <QString>

/// Where Kindling's own files are, found from the program's folder, and where the user's are.
namespace kindling::installation {

/// One of Kindling's programs, such as "kindling-worker". It may not have been built.
QString program(const QString &name);
QString virtualGpuLibrary();

QString resource(const QString &path);
QString pythonFile(const QString &path);
QString builtInCourse();

/// A file of the environment that holds Python, OpenSSH and Lmod.
QString runtime(const QString &path);

/// The same for the environment with CUDA's PyTorch, which may not have been made.
QString cudaRuntime(const QString &path);

/// The script that makes it, which only an installed copy has.
QString cudaInstaller();
/// Where the packages go that a student adds to Python: its PYTHONUSERBASE.
QString addedPackages();

/// All that the user has stored: KINDLING_HOME, or the system's usual place.
QString home(const QString &path = {});

/// What can be fetched again, shared by every home.
QString cache(const QString &path);

} // namespace kindling::installation
