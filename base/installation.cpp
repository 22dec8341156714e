#include "base/installation.h"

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
    return underPrefix("bin/" + name);
}

QString virtualGpuLibrary()
{
    return underPrefix("lib/libkindling_vgpu.so");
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

QString runtime(const QString &path)
{
    return QDir(underPrefix("share/kindling/runtime")).canonicalPath() + '/' + path;
}

QString cudaRuntime(const QString &path)
{
    return underPrefix("share/kindling/runtime-cuda/" + path);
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

QString cache(const QString &path)
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/kindling/" + path;
}

} // namespace kindling::installation
