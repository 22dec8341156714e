#include "app/core/execution/project.h"

#include "app/core/execution/credentials.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/text.h"
#include "base/units.h"

#include <QDir>
#include <QRegularExpression>

namespace kindling {
namespace {

using Reason = LeftBehind::Reason;

/// The limits for files that are sent automatically. docs/limits.md states them.
constexpr qint64 smallBytes = 20 << 20;
constexpr qsizetype smallCount = 1000;
constexpr qint64 largestCodeBytes = 1 << 20;
constexpr qsizetype mostEntriesSearched = 20'000;

QFileInfoList entriesOf(const QString &folder)
{
    return QDir(folder).entryInfoList(QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot,
                                      QDir::Name | QDir::DirsLast);
}

bool isCode(const QFileInfo &file)
{
    static const QStringList suffixes{"py", "sh", "yaml", "yml", "toml", "cfg", "cu", "R"};
    return file.isFile() && !file.isHidden() && suffixes.contains(file.suffix()) && file.size() < largestCodeBytes;
}

/// Tools make these folders for this computer only. No job needs them, so they are not reported as left behind.
bool isToolFolder(const QFileInfo &entry)
{
    static const QRegularExpression names(
        R"(\A(__pycache__|\.(git|hg|svn|idea|vscode|starter|ipynb_\w+|\w+_cache))\z)");
    const QDir folder(entry.filePath());
    return entry.fileName().contains(names) || folder.exists("pyvenv.cfg") || folder.exists("conda-meta")
           || entry.canonicalFilePath() == QFileInfo(installation::home()).canonicalFilePath();
}

/// These folders hold many files that are unrelated to a script that is saved there.
bool isGeneralFolder(const QDir &folder)
{
    return folder == QDir::home() || folder == QDir(installation::documents()) || folder == QDir::temp()
           || QStringList{"Desktop", "Documents", "Downloads"}.contains(folder.dirName());
}

/// The first part of each module that the text imports, and each part of whatever looks like a path.
QSet<QString> namesIn(const QString &text)
{
    static const QRegularExpression mention(
        R"((?:\b(?:import|from)|\s-m) +\.*(\w++)|["']([^"'\n]{1,200}+)["']|(?<![\w.-])([\w-]*+[./][\w./-]++))");
    static const QRegularExpression moreImports(R"(^\s*import +([\w., ]+))", QRegularExpression::MultilineOption);
    QSet<QString> names;
    for (const QRegularExpressionMatch &match : mention.globalMatch(text)) {
        for (const QString &part : match.captured(match.lastCapturedIndex()).split('/'))
            names << part;
    }
    for (const QRegularExpressionMatch &match : moreImports.globalMatch(text)) {
        for (const QString &module : match.captured(1).split(','))
            names << module.trimmed().section('.', 0, 0).section(' ', 0, 0);
    }
    return names;
}

/// A set of files that is taken whole or not at all.
struct Selection
{
    UploadBundle bundle;
    QSet<QString> folders; ///< those of the bundle
    LeftBehind leftBehind;
    qint64 bytes = 0;

    bool isSmall() const { return bytes <= smallBytes && bundle.count() + bundle.folders.size() <= smallCount; }
};

class Gatherer
{
public:
    enum class Scope : std::uint8_t { All, AllIfSmall, Code };

    explicit Gatherer(const QString &root) : m_root(root) {}

    const Selection &selection() const { return m_taken; }

    /// Takes a file, or a folder with what `scope` picks in it. If that is too much, it takes nothing.
    bool take(const QFileInfo &entry, Scope scope)
    {
        const Selection before = m_taken;
        if (visit(entry, scope))
            return true;
        m_taken = before;
        return false;
    }

    /// Takes the code at the top, its packages, and whatever that code and `names` name, until nothing is added.
    void takeWhatIsNeeded(const QString &script, QSet<QString> names)
    {
        QFileInfoList waiting = entriesOf(m_root.path());
        QSet<QString> read{script};
        for (qsizetype before = -1; std::exchange(before, waiting.size()) != waiting.size();) {
            // A folder's code is taken before any data, so that data cannot use up the limit.
            for (const bool dataToo : {false, true}) {
                waiting.removeIf([&](const QFileInfo &entry) { return takeIfNeeded(entry, names, dataToo); });
                // In a general folder, the code at the top may be unrelated. Only what the script uses is followed.
                for (const auto &[name, path] : m_taken.bundle.files.asKeyValueRange()) {
                    const bool isUsed =
                        name.contains('/') || names.contains(name) || names.contains(name.section('.', 0, 0));
                    if (isUsed && !read.contains(name) && isCode(QFileInfo(path))) {
                        read << name;
                        names += namesIn(readText(path).value_or("")); // it is sent whether or not it can be searched
                    }
                }
            }
        }
        for (const QFileInfo &entry : std::as_const(waiting))
            leaveUntaken(entry);
    }

private:
    /// Returns true if the entry needs no further check.
    bool takeIfNeeded(const QFileInfo &entry, const QSet<QString> &names, bool dataToo)
    {
        const bool isNamed = names.contains(entry.fileName());
        if (!entry.isDir())
            return (isCode(entry) || (dataToo && isNamed)) && take(entry, Scope::AllIfSmall);
        if (isNamed || entry.fileName() == "src" || QFile::exists(entry.filePath() + "/__init__.py"))
            take(entry, Scope::Code);
        return isNamed && dataToo && take(entry, Scope::AllIfSmall);
    }

    /// Records the parts of an entry that were not taken. A whole folder is recorded by its own name.
    void leaveUntaken(const QFileInfo &entry)
    {
        const QString name = nameOf(entry);
        if (m_taken.bundle.files.contains(name) || (entry.isDir() && isToolFolder(entry)))
            return;
        if (!m_taken.folders.contains(name)) {
            leave(entry,
                  entry.isFile() && holdsCredentials(entry.filePath()) ? Reason::Credentials : Reason::NotNeeded);
            return;
        }
        for (const QFileInfo &inner : entriesOf(entry.filePath()))
            leaveUntaken(inner);
    }

    /// False if the selection has grown past its scope.
    bool visit(const QFileInfo &entry, Scope scope)
    {
        const QString name = nameOf(entry);
        if (entry.isDir())
            return visitFolder(entry, scope);
        if (m_taken.bundle.files.contains(name) || (scope == Scope::Code && !isCode(entry)))
            return true;
        if (!entry.isFile() || !entry.isReadable())
            return leave(entry, Reason::Unreadable);
        if (holdsCredentials(entry.filePath()))
            return leave(entry, Reason::Credentials);
        m_taken.bundle.files[name] = entry.filePath();
        m_taken.bytes += entry.size();
        return scope != Scope::AllIfSmall || m_taken.isSmall();
    }

    bool visitFolder(const QFileInfo &folder, Scope scope)
    {
        const bool isRoot = folder.filePath() == m_root.path();
        const QString target = folder.canonicalFilePath();
        const auto isWithinTarget = [&](const QString &open) { return (open + '/').startsWith(target + '/'); };
        if (!isRoot && (isToolFolder(folder) || std::ranges::any_of(m_openFolders, isWithinTarget)))
            return true; // following a link to a parent folder would never end
        if (!isRoot && (folder.isHidden() || QFileInfo(target).isHidden()))
            return leave(folder, Reason::Hidden);
        if (!folder.isReadable())
            return leave(folder, Reason::Unreadable);
        if (isRoot || !folder.isSymLink() || scope == Scope::Code)
            return visitEntries(folder, scope);

        // A link often leads to a data set, so it has a limit of its own, even in a project that is sent whole.
        Gatherer linked(m_root.path());
        linked.m_openFolders = m_openFolders;
        if (!linked.visitEntries(folder, Scope::AllIfSmall))
            return leave(folder, Reason::LargeLink);
        return visitEntries(folder, scope);
    }

    bool visitEntries(const QFileInfo &folder, Scope scope)
    {
        if (const QString name = nameOf(folder); name != "." && !m_taken.folders.contains(name)) {
            m_taken.folders << name;
            m_taken.bundle.folders << name;
        }
        m_openFolders << folder.canonicalFilePath();
        const auto close = qScopeGuard([this] { m_openFolders.removeLast(); });
        for (const QFileInfo &entry : entriesOf(folder.filePath())) {
            if (scope == Scope::Code && ++m_searched > mostEntriesSearched)
                break;
            if (!visit(entry, scope))
                return false;
        }
        return scope != Scope::AllIfSmall || m_taken.isSmall();
    }

    bool leave(const QFileInfo &entry, Reason reason)
    {
        m_taken.leftBehind.names[reason] << (entry.isDir() ? nameOf(entry) + '/' : nameOf(entry));
        return true;
    }

    QString nameOf(const QFileInfo &entry) const { return m_root.relativeFilePath(entry.filePath()); }

    QDir m_root;
    Selection m_taken;
    QStringList m_openFolders{m_root.canonicalPath()};
    qsizetype m_searched = 0;
};

QString explanationOf(Reason reason)
{
    switch (reason) {
    case Reason::Credentials:
        return Tr::tr("Not sent, because credentials never leave this computer: %1. If the job needs them, set them up "
                      "on the cluster.");
    case Reason::NotNeeded:
        return Tr::tr("Not sent, because only the code and the small files that it names go from this folder: %1. To "
                      "send everything, name the folder as the project (--project).");
    case Reason::LargeLink:
        return Tr::tr("Not sent, because a link to a large folder is not followed: %1. Copy that folder to the cluster "
                      "once, and give the script its path there.");
    case Reason::Hidden: return Tr::tr("Not sent, because hidden folders never are: %1.");
    case Reason::Unreadable: return Tr::tr("Not sent, because Kindling cannot read them: %1.");
    }
    Q_UNREACHABLE();
}

} // namespace

QStringList LeftBehind::all() const
{
    QStringList every;
    for (const QStringList &some : names)
        every << some;
    return every;
}

QStringList LeftBehind::describe() const
{
    QStringList sentences;
    for (const auto &[reason, some] : names.asKeyValueRange())
        sentences << explanationOf(reason).arg(printable(formatList(some)));
    return sentences;
}

Result<Project> Project::gather(const Script &script, const QString &sourceFile)
{
    using enum Gatherer::Scope;
    const QDir root(QDir::cleanPath(script.root()));
    const QString path = script.converted ? script.path + ".py" : script.path;
    Project project{.root = root.path(),
                    .scriptName = script.isInstalled() ? QString(".kindling/module.py") : root.relativeFilePath(path)};
    QStringList folders = script.importFolders + QStringList{script.folder(), path};
    for (QString &folder : folders)
        folder = root.relativeFilePath(folder);
    KINDLING_ASSIGN(project.source, readFile(sourceFile));

    Gatherer gatherer(root.path());
    const bool tookAll = (script.project || !isGeneralFolder(root))
                         && gatherer.take(QFileInfo(root.path()), script.project ? All : AllIfSmall);
    if (!tookAll)
        gatherer.takeWhatIsNeeded(project.scriptName,
                                  namesIn(decodeText(project.source) + " '"
                                          + (script.arguments + folders).join("' '").replace('=', "' '") + '\''));
    project.bundle = gatherer.selection().bundle;
    project.bundle.files.remove(project.scriptName);
    project.bundle.written[project.scriptName] = project.source;
    if (const QString start = root.relativeFilePath(script.folder());
        start != "." && !project.bundle.folders.contains(start))
        project.bundle.folders << start;
    project.leftBehind = gatherer.selection().leftBehind;
    for (QStringList &names : project.leftBehind.names) {
        names.removeDuplicates();
        names.removeAll(project.scriptName);
        names.removeAll(root.relativeFilePath(script.path));
    }
    project.leftBehind.names.removeIf([](const auto &entry) { return entry.value().isEmpty(); });
    return project;
}

Result<Project> Project::copyTo(const QString &folder) const
{
    Project copy = *this;
    KINDLING_TRY(writeFile(folder + '/' + scriptName, source));
    for (const QString &name : bundle.folders)
        KINDLING_TRY(makeFolder(folder + '/' + name));
    qint64 room = smallBytes;
    for (const auto &[name, path] : bundle.files.asKeyValueRange()) {
        // Code is always copied: Python would follow a link back to the folder with the files that stay behind.
        const QFileInfo original(path);
        const bool isCopied = isCode(original) || original.size() <= room;
        room -= isCopied ? original.size() : 0;
        QFile file(path);
        const QString destination = copy.bundle.files[name] = folder + '/' + name;
        if (!(isCopied ? file.copy(destination) : file.link(destination)))
            return fail(Error::Kind::Storage,
                        Tr::tr("Cannot copy %1 to %2: %3.").arg(path, folder, file.errorString()));
    }
    return copy;
}

} // namespace kindling
