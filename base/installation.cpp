#include "base/installation.h"

#include "base/platform.h"

#include <QCoreApplication>
#include <QDir>
#include <QStandardPaths>

namespace kindling::installation {
namespace {

QString underPrefix(const QString &path)
{
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../" + path);
}

} // namespace

QString program(const QString &name)
{
    return underPrefix("bin/" + platform::programFileName(name));
}

QString virtualGpuLibrary()
{
    return underPrefix("lib/" + platform::libraryFileName("kindling_vgpu"));
}

QString resource(const QString &path)
{
    return underPrefix("share/kindling/resources/" + path);
}

QString pythonFile(const QString &path)
{
    return underPrefix("share/kindling/python/" + path);
}

QString builtInCourse()
{
    return underPrefix("share/kindling/course");
}

QString manual()
{
    return underPrefix("share/kindling/docs");
}

QString runtime(const QString &path)
{
    // A build folder has a link to its environment. An installed copy is inside its environment.
    const QString link = underPrefix("share/kindling/runtime");
    return QDir(QFileInfo::exists(link) ? link : underPrefix({})).canonicalPath() + '/' + path;
}

QString cudaRuntime(const QString &path)
{
    return underPrefix("share/kindling/runtime-cuda/" + path);
}

QString cudaInstaller()
{
    return underPrefix("share/kindling/cuda/add-cuda.sh");
}

QString addedPackages()
{
    return home("python");
}

QString home(const QString &path)
{
    QString folder = qEnvironmentVariable("KINDLING_HOME");
    if (folder.isEmpty())
        folder = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/kindling";
    return QDir::cleanPath(QDir(folder).absoluteFilePath(path));
}

QString documents(const QString &path)
{
    const QString folder = qEnvironmentVariable("KINDLING_DOCUMENTS");
    return QDir::cleanPath((folder.isEmpty() ? QDir::home() : QDir(folder)).absoluteFilePath(path));
}

QString cache(const QString &path)
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/kindling/" + path;
}

} // namespace kindling::installation
