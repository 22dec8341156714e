#include "app/core/store/python_project.h"

#include "app/core/store/notebook.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/yaml_fields.h"

#include <QDir>
#include <QRegularExpression>

namespace kindling {
namespace {

constexpr int mostParents = 4;

struct KnownPackages
{
    int format = storedFormat;
    QStringList sameName;
    std::map<std::string, QString> otherName;

    static void fields(auto &self, auto &&field)
    {
        field("format", self.format);
        field("same_name", self.sameName);
        field("other_name", self.otherName);
    }
};

bool holdsModule(const QString &folder, const QString &name)
{
    const QDir package(folder + '/' + name);
    return QFileInfo(package.path() + ".py").isFile() || package.exists("__init__.py")
           || !package.entryList({"*.py"}, QDir::Files).isEmpty();
}

/// The nearest folder, from this one upwards, that pip could install.
std::optional<QString> projectAround(QDir folder)
{
    for (int level = 0; level <= mostParents && folder != QDir::home(); ++level) {
        if (folder.exists("pyproject.toml") || folder.exists("setup.py") || folder.exists("setup.cfg"))
            return folder.absolutePath();
        if (!folder.cdUp())
            break;
    }
    return std::nullopt;
}

/// The folders that `pip install -e .` would add, if the program imports something from them.
Result<QStringList> findImportFolders(const Script &script, const QString &searchedFirst)
{
    static const QRegularExpression statement(R"(^\s*(?:import|from) +(\w+))", QRegularExpression::MultilineOption);
    const std::optional<QString> project = projectAround(QFileInfo(script.path).dir());
    QStringList folders;
    KINDLING_ASSIGN(const QString text, readText(script.source()));
    for (const QString &folder : project ? QStringList{*project + "/src", *project} : QStringList()) {
        for (const QRegularExpressionMatch &match : statement.globalMatch(text)) {
            if (!folders.contains(folder) && holdsModule(folder, match.captured(1))
                && !holdsModule(searchedFirst, match.captured(1)))
                folders << folder;
        }
    }
    return folders;
}

std::optional<QString> fileOfModule(const QString &module, const QString &folder)
{
    const QString stem = folder + '/' + QString(module).replace('.', '/');
    for (const QString &file : QStringList{stem + "/__main__.py", stem + ".py"}) {
        if (QFileInfo(file).isFile())
            return file;
    }
    return std::nullopt;
}

QStringList installedFolders()
{
    QStringList folders;
    for (const QString &prefix : {installation::addedPackages(), installation::runtime({})}) {
        for (const QFileInfo &python :
             QDir(prefix + "/lib").entryInfoList({"python3.*"}, QDir::Dirs | QDir::NoSymLinks))
            folders << python.filePath() + "/site-packages" << python.filePath();
    }
    return folders;
}

Result<QString> absoluteFolder(const QString &folder)
{
    if (!QFileInfo(folder).isDir())
        return fail(Error::Kind::NotFound, Tr::tr("There is no folder %1.").arg(folder));
    return QDir::cleanPath(QFileInfo(folder).absoluteFilePath());
}

} // namespace

Result<PythonProgram> programFromFile(const QString &path, const std::optional<QString> &folder)
{
    PythonProgram program{{.path = QDir::cleanPath(QFileInfo(path).absoluteFilePath())}};
    const QString beside = program.folder();
    if (notebook::isOne(path)) {
        KINDLING_ASSIGN(program.converted, notebook::convert(path));
    }
    KINDLING_TRY(readText(program.converted.value_or(path)));
    if (folder) {
        KINDLING_ASSIGN(program.workingFolder, absoluteFolder(*folder));
    }
    KINDLING_ASSIGN(program.importFolders, findImportFolders(program, beside));
    return program;
}

Result<PythonProgram> programFromModule(const QString &module, const QString &folder, const QStringList &importFolders)
{
    static const QRegularExpression dottedName(R"(\A[\w-]+(?:\.[\w-]+)*\z)",
                                               QRegularExpression::UseUnicodePropertiesOption);
    KINDLING_ASSIGN(const QString start, absoluteFolder(folder));
    if (!module.contains(dottedName) || module.startsWith('-'))
        return fail(Error::Kind::Usage, Tr::tr("\"%1\" is not the name of a module.").arg(module),
                    Tr::tr("Write it with dots and without .py, as in -m project.train."));
    for (const QString &searched :
         QStringList{start} + importFolders + QStringList{start + "/src"} + installedFolders()) {
        const std::optional<QString> file = fileOfModule(module, searched);
        if (!file)
            continue;
        PythonProgram program{{.path = *file, .module = module, .workingFolder = start}};
        if (searched == start + "/src") {
            program.importFolders << searched;
        } else if (!program.isInstalled()) {
            KINDLING_ASSIGN(program.importFolders, findImportFolders(program, start));
        }
        return program;
    }
    return fail(Error::Kind::NotFound,
                Tr::tr("There is no module %1 to run in %2, or among the installed packages.").arg(module, start),
                Tr::tr("Name the folder that holds it with --cwd. A package needs a __main__.py."));
}

ModuleAdvice adviseOnMissingModule(const QString &module, const QString &script)
{
    QDir folder = QFileInfo(script).dir();
    for (int level = 0; QFile::exists(script) && level < mostParents && folder != QDir::home(); ++level) {
        const QStringList inner =
            level < 2 ? folder.entryList(QDir::Dirs | QDir::NoDotAndDotDot).mid(0, 200) : QStringList{"src"};
        for (const QString &name : QStringList{"."} + inner) {
            if (const QString found = QDir::cleanPath(folder.filePath(name)); holdsModule(found, module))
                return {Tr::tr("%1 is your own, in %2, so do not install a package of that name. Start the script from "
                               "that folder, with -m and --cwd.")
                            .arg(module, found)};
        }
        folder.cdUp();
    }
    // Without the list, the general advice still holds.
    const auto known = readYamlFile<KnownPackages>(installation::resource("packages.yaml")).value_or(KnownPackages());
    const auto other = known.otherName.find(module.toStdString());
    if (other == known.otherName.end() && !known.sameName.contains(module))
        return {Tr::tr("If %1 is a public package, find its name for pip in its own documentation. A package that only "
                       "has the same name may be a stranger's.")
                    .arg(module),
                module};
    const QString package = other == known.otherName.end() ? module : other->second;
    return {Tr::tr("On this computer, `kindling packages add %1` installs it.").arg(package), package};
}

} // namespace kindling
