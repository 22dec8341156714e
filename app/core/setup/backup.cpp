#include "app/core/setup/backup.h"

#include "app/core/classroom/step_work.h"
#include "app/core/setup/zip_file.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/units.h"
#include "lessons/course/progress.h"

#include <QCryptographicHash>
#include <QDir>
#include <QTemporaryDir>

#include <filesystem>

namespace kindling::backup {
namespace {

constexpr QLatin1StringView manifestName("kindling-backup.json");

/// The first member of a backup.
struct Manifest
{
    int format = storedFormat;
    QString made;

    static void fields(auto &self, auto &&field)
    {
        field("format", self.format);
        field("made", self.made);
    }
};

/// False for what can be fetched again, for what belongs to running programs, and for Kindling's own keys.
bool isWork(const QString &name)
{
    static const QRegularExpression leftOut(
        R"(\A(?:data|python|logs|logins|queues|\.backup-[^/]*|runs/\.trash|practice/(?!home(?:/|\z))[^/]+)(?:/|\z))"
        R"(|\A(?:progress|workshops|runs/[^/]+)/[^/]*\.lock\z|\A[^/]*\.lock\z|(?:\A|/)__pycache__(?:/|\z))");
    return !name.contains(leftOut);
}

/// Links are left out, and so are Python environments, which do not work in another place.
Result<> gather(const QString &name, QList<zipFile::Member> &members)
{
    const QFileInfo found(installation::home(name));
    if (found.isSymLink() && !name.isEmpty())
        return {};
    if (found.isFile())
        members << zipFile::Member{name, found.filePath()};
    if (!found.isDir() || QFile::exists(found.filePath() + "/pyvenv.cfg"))
        return {};
    KINDLING_ASSIGN(const QStringList children, listFolder(found.filePath()));
    for (const QString &child : children) {
        if (const QString inner = name.isEmpty() ? child : name + '/' + child; isWork(inner))
            KINDLING_TRY(gather(inner, members));
    }
    return {};
}

/// In the data folder, so that its files can be moved into place.
Result<std::unique_ptr<QTemporaryDir>> makeScratchFolder()
{
    KINDLING_TRY(makeFolder(installation::home()));
    auto folder = std::make_unique<QTemporaryDir>(installation::home(".backup-XXXXXX"));
    if (!folder->isValid())
        return fail(Error::Kind::Storage,
                    Tr::tr("Cannot make a folder in %1: %2.").arg(installation::home(), folder->errorString()));
    return folder;
}

/// False if either cannot be read.
bool haveSameContent(const QString &first, const QString &second)
{
    const auto digestOf = [](const QString &path) {
        QFile file(path);
        QCryptographicHash hash(QCryptographicHash::Sha256);
        return file.open(QIODevice::ReadOnly) && hash.addData(&file) ? hash.result() : path.toUtf8();
    };
    return QFileInfo(first).size() == QFileInfo(second).size() && digestOf(first) == digestOf(second);
}

Result<> moveFile(const QString &from, const QString &to)
{
    KINDLING_TRY(makeFolder(QFileInfo(to).path()));
    std::error_code error;
    std::filesystem::rename(QFileInfo(from).filesystemFilePath(), QFileInfo(to).filesystemFilePath(), error);
    if (error)
        return fail(Error::Kind::Storage, Tr::tr("Cannot write %1: %2.").arg(to, qt(error.message())));
    return {};
}

class Restorer
{
public:
    explicit Restorer(QString unpacked) : m_unpacked(std::move(unpacked)) {}

    Result<Restored> restore(QStringList names)
    {
        // Whether a lesson's file was edited here shows only while its copy of the starter is still this computer's.
        std::ranges::stable_partition(names, [](const QString &name) { return !name.contains("/.starter/"); });
        for (const QString &name : std::as_const(names))
            KINDLING_TRY(restoreFile(name));
        return m_result;
    }

private:
    Result<> restoreFile(const QString &name)
    {
        const QString saved = m_unpacked + '/' + name;
        const QString own = installation::home(name);
        if (haveSameContent(saved, own)) {
            ++m_result.unchanged;
            return {};
        }
        const bool isNewerHere = QFileInfo(own).lastModified() >= QFileInfo(saved).lastModified();
        if (QFile::exists(own) && name.startsWith("progress/") && name.endsWith(".json"))
            return mergeProgress(saved, own, isNewerHere);
        if (QFile::exists(own) && !haveSameContent(own, starterCopyOf(own))) {
            m_result.setAside = m_setAside;
            KINDLING_TRY(moveFile(isNewerHere ? saved : own, m_setAside + '/' + name));
            if (isNewerHere) {
                m_result.kept << name;
                return {};
            }
        }
        ++m_result.restored;
        return moveFile(saved, own);
    }

    /// A step that is done on either side stays done. Otherwise the newer file's entry counts, unless it is untried.
    Result<> mergeProgress(const QString &saved, const QString &own, bool isNewerHere)
    {
        KINDLING_ASSIGN(const auto earlier, readStored<course::Progress>(saved));
        bool hasChanged = false;
        const auto merge = [&](course::Progress &progress) {
            const auto rank = [](const course::StepProgress &step, bool isNewer) {
                return std::tuple(step.done, !(step.localRun + step.clusterRun).isEmpty() || step.answer || step.guess,
                                  isNewer);
            };
            for (const auto &[id, step] : earlier.steps) {
                const auto [here, isNew] = progress.steps.try_emplace(id, step);
                const bool isBetter =
                    rank(step, !isNewerHere) > rank(here->second, isNewerHere) && Json(step) != Json(here->second);
                if (isBetter)
                    here->second = step;
                hasChanged |= isNew || isBetter;
            }
        };
        KINDLING_TRY(course::Progress().save(own, {merge}));
        ++(hasChanged ? m_result.restored : m_result.unchanged);
        return {};
    }

    QString m_unpacked;
    QString m_setAside =
        installation::home(QDateTime::currentDateTime().toString("'set-aside/restore-'yyyyMMdd-HHmmsszzz"));
    Restored m_result;
};

} // namespace

QString Written::describe(const QString &path) const
{
    return Tr::tr("Saved %1 files in %2 (%3). It has your runs, progress, lesson files and clusters. It does not have "
                  "your SSH keys, data sets, added packages, or scripts in other folders.")
        .arg(formatCount(files), path, formatBytes(bytes));
}

QString Restored::describe() const
{
    const QString counts = Tr::tr("Files restored: %1. Already here: %2. Newer here, and kept: %3.")
                               .arg(formatCount(restored), formatCount(unchanged), formatCount(kept.size()));
    return setAside ? counts + ' ' + Tr::tr("Where two versions differed, the other one is in %1.").arg(*setAside)
                    : counts;
}

Result<Written> write(const QString &path, const std::stop_token &stop)
{
    if (QFileInfo(path).size() > 0 && zipFile::firstName(path) != manifestName)
        return fail(Error::Kind::Input, Tr::tr("%1 is there already, and is not a backup.").arg(path),
                    Tr::tr("Name another file."));
    KINDLING_ASSIGN(const auto scratch, makeScratchFolder());
    QList<zipFile::Member> members{{manifestName, scratch->filePath(manifestName)}};
    KINDLING_TRY(
        writeJson(members.first().source, Manifest{.made = QDateTime::currentDateTimeUtc().toString(Qt::ISODate)}));
    KINDLING_TRY(gather({}, members));
    members.removeIf(
        [&](const zipFile::Member &member) { return member.source == QFileInfo(path).absoluteFilePath(); });
    KINDLING_TRY(zipFile::write(path, members, stop));
    return Written{members.size() - 1, QFileInfo(path).size()};
}

Result<Restored> restore(const QString &path, const std::stop_token &stop)
{
    if (QFile file(path); !file.open(QIODevice::ReadOnly))
        return fail(Error::Kind::NotFound, Tr::tr("Cannot read %1: %2.").arg(path, file.errorString()));
    if (zipFile::firstName(path) != manifestName)
        return fail(Error::Kind::Input,
                    Tr::tr("%1 is not a backup that Kindling made, or it is incomplete.").arg(path));
    KINDLING_ASSIGN(const auto scratch, makeScratchFolder());
    KINDLING_ASSIGN(QStringList names, zipFile::extract(path, scratch->path(), stop));
    KINDLING_ASSIGN(const QByteArray manifest, readFile(scratch->filePath(manifestName)));
    KINDLING_TRY(parseStored<Manifest>(manifest, path));
    names.removeDuplicates();
    names.removeIf([](const QString &name) { return name == manifestName || !isWork(name); });
    return Restorer(scratch->path()).restore(names);
}

} // namespace kindling::backup
