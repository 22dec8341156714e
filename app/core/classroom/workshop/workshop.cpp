#include "app/core/classroom/workshop/workshop.h"

#include "app/core/classroom/site_facts.h"
#include "app/core/execution/run_specs.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/text.h"
#include "base/units.h"
#include "base/yaml_edit.h"
#include "remote/jobs/job_folder.h"
#include "remote/sites/job_script.h"
#include "remote/slurm/values.h"

#include <QFileInfo>

namespace kindling {
namespace {

constexpr qint64 largestFileBytes = 32 << 20;
constexpr qint64 largestRecordingsBytes = 128 << 20;

// Truncated YAML is often still valid, so the start of the file announces an end marker. These lines are comments, so
// they are optional in a hand-written file, and earlier versions of Kindling ignore them.
constexpr QLatin1StringView headerComment("# A Kindling workshop. Open it in Kindling, and type your user name.\n");
constexpr QLatin1StringView endNotice("# Keep the last line of this file. It shows that the file is complete.");
constexpr QLatin1StringView endLine("# End of the workshop.");

/// Refuses a list whose packed fields are too large in all, before any of them is unpacked.
Result<> checkUnpackedSize(const YamlNode &list, const QStringList &packedKeys, qint64 largestBytes)
{
    KINDLING_ASSIGN(const QList<YamlNode> items, list.items());
    qint64 total = 0;
    for (const YamlNode &item : items) {
        for (const QString &key : packedKeys) {
            KINDLING_ASSIGN(const QString text, item[key].textOr({}));
            total += Packed{text}.size();
        }
    }
    if (total > largestBytes)
        return list.refuse(
            Tr::tr("these unpack to %1, and the limit is %2.").arg(formatBytes(total), formatBytes(largestBytes)),
            Tr::tr("The file may be damaged. Ask for it again."));
    return {};
}

/// The id names a folder and a cluster, so it must be ASCII, whatever alphabet the title uses.
QString idFrom(const QString &text)
{
    static const QRegularExpression usable(R"(\A[a-z0-9][a-z0-9_-]{0,30}\z)");
    const QString slug = course::slugOf(text);
    return slug.contains(usable) ? slug : digestOf(text.toUtf8(), 12);
}

Result<QStringList> shellLinesOf(const course::Step &step)
{
    QStringList parts;
    if (const auto *terminal = step.as<course::TerminalExercise>()) {
        const course::TerminalTask onSite = terminal->onSite.value_or(course::TerminalTask());
        for (const course::TerminalTask *task : std::array<const course::TerminalTask *, 2>{terminal, &onSite}) {
            const course::LaptopTask laptop = task->laptop.value_or(course::LaptopTask());
            parts << task->prepare << task->inspect << laptop.prepare << laptop.inspect;
        }
    } else if (const auto *script = step.as<course::ScriptExercise>()) {
        for (const QString &file : QStringList{script->file, script->solution} + script->companions) {
            if (!file.isEmpty() && kindOfFile(file) == FileKind::BatchScript) {
                KINDLING_ASSIGN(parts.emplace_back(), readText(file));
            }
        }
    }
    parts.removeAll(QString());
    return parts;
}

} // namespace

Result<Workshop> Workshop::read(const QString &path)
{
    KINDLING_ASSIGN(const QString text, readText(path, largestFileBytes));
    if (text.contains(endNotice) && !text.contains(endLine))
        return fail(
            Error::Kind::Input, Tr::tr("%1 is incomplete: its end is missing.").arg(path),
            Tr::tr("Download it or ask for it again. If you shortened it yourself, add the line \"%1\" at its end.")
                .arg(endLine));
    return parseYaml<Workshop>(text, path);
}

Result<> Workshop::write(const QString &path) const
{
    KINDLING_ASSIGN(const QString earlier,
                    QFile::exists(path) ? readText(path, largestFileBytes) : QString(headerComment));
    KINDLING_ASSIGN(QString text, rewriteYaml(earlier, *this, path));
    if (!text.contains(endNotice))
        text.insert(text.startsWith(headerComment) ? headerComment.size() : 0, endNotice + QString("\n"));
    const QByteArray bytes = (text.remove(endLine + QString("\n")) + endLine + '\n').toUtf8();
    if (bytes.size() > largestFileBytes)
        return fail(Error::Kind::Input, Tr::tr("With its course and its recordings, %1 would be larger than %2, the "
                                               "limit for a workshop file.")
                                            .arg(path, formatBytes(largestFileBytes)));
    return writeFile(path, bytes);
}

bool Workshop::isOne(const QString &path)
{
    static const QRegularExpression title(R"(^[^\w\n]*+title[^\w\n:]*+:|\A# A Kindling workshop)",
                                          QRegularExpression::MultilineOption
                                              | QRegularExpression::CaseInsensitiveOption);
    if (!QFileInfo(path).fileName().contains(".y", Qt::CaseInsensitive))
        return false;
    // An unreadable YAML file counts as a workshop, so that reading it tells the user why it failed.
    const Result<QString> text = readText(path, largestFileBytes);
    return text ? text->contains(title) : QFileInfo(path).suffix().startsWith('y', Qt::CaseInsensitive);
}

Result<> Workshop::readYaml(const YamlNode &node)
{
    KINDLING_TRY(checkUnpackedSize(node["course_files"], {"data"}, largestCourseBytes));
    KINDLING_TRY(checkUnpackedSize(node["recordings"], {"events", "log"}, largestRecordingsBytes));
    KINDLING_TRY(readYamlFields(node, *this));
    title = printable(title).simplified().normalized(QString::NormalizationForm_C);
    if (title.isEmpty())
        return node.refuse(Tr::tr("a workshop needs a title."));
    id = idFrom(id.isEmpty() ? title : id);
    lessons = lessons.join(',').split(',', Qt::SkipEmptyParts);

    const QList<std::tuple<QString, QString *, bool>> onCluster{{"account", &account, false},
                                                                {"reservation", &reservation, false},
                                                                {"environment", &environment, true},
                                                                {"data_folder", &dataFolder, true},
                                                                {"hand_ins", &handIns, true}};
    for (const auto &[key, text, isPath] : onCluster) {
        *text = text->trimmed();
        if (text->isEmpty())
            continue;
        if (!cluster)
            return node[key].refuse(Tr::tr("this needs a cluster, and the workshop has none."));
        if (text->contains('\n') || *text != printable(*text))
            return node[key].refuse(Tr::tr("this must be one line."));
        if (isPath && !text->startsWith('/'))
            return node[key].refuse(Tr::tr("\"%1\" would be another folder for each student.").arg(*text),
                                    Tr::tr("Give its whole path, from /."));
    }
    if (cluster && cluster->login.host.isEmpty() && !cluster->isPractice())
        return node["cluster"].refuse(Tr::tr("the cluster needs a host, under login."));
    return {};
}

Result<course::Course> Workshop::loadCourse() const
{
    KINDLING_ASSIGN(const QString folder,
                    courseFiles.isEmpty() ? installation::builtInCourse() : unpackCourse(courseFiles));
    return course::Course::load(folder).and_then(
        [this](const course::Course &whole) { return whole.along(route, lessons); });
}

std::optional<Site> Workshop::site() const
{
    if (!cluster)
        return std::nullopt;
    Site site = *cluster;
    site.id = workshopClusterPrefix + id;
    site.name = site.name.isEmpty() ? site.login.host : site.name;
    site.login.user.clear();
    site.login.identityFile.clear();
    site.account = account.isEmpty() ? site.account : account;
    if (const QString named = reservation.isEmpty() ? site.reservation : reservation; !named.isEmpty())
        site.reservationIfActive = named;
    site.reservation.clear();
    site.limits = limits;
    if (!environment.isEmpty()) {
        site.setup << "export PATH=" + pathWord(environment + "/bin") + ":\"$PATH\"";
        site.python = Site().python;
        site.image.clear();
    }
    if (!dataFolder.isEmpty()) {
        site.dataFolder = dataFolder;
        site.setup << "export DATA_DIR=" + pathWord(dataFolder);
    }
    return site;
}

Result<QString> Workshop::describe() const
{
    KINDLING_ASSIGN(const course::Course course, loadCourse());
    QStringList titles;
    std::ranges::transform(course.episodes, std::back_inserter(titles), &course::Episode::title);
    QStringList lines{Tr::tr("Lessons: %1").arg(titles.join(" · "))};
    if (!cluster || cluster->isPractice()) {
        lines << Tr::tr("Jobs go to the practice cluster, on your own computer.");
    } else {
        const QString way =
            cluster->login.jump.isEmpty() ? QString() : Tr::tr(", through %1").arg(cluster->login.jump.join(", "));
        lines << Tr::tr("You log in to %1%2. There you may have %3 at a time, of %4 at most.")
                     .arg(cluster->login.host, way,
                          limits.jobs == 1 ? Tr::tr("one job") : Tr::tr("%1 jobs").arg(limits.jobs.value_or(1)),
                          slurm::formatTime(
                              slurm::parseTime(limits.time.value_or("")).value_or(std::chrono::seconds())));
    }
    return printable(lines.join('\n'));
}

Result<QString> Workshop::shellLines() const
{
    KINDLING_ASSIGN(const course::Course course, loadCourse());
    const std::optional<Site> given = site();
    QStringList parts;
    if (given) {
        KINDLING_ASSIGN(const QString job,
                        renderJobScript(*given, {.name = "example", .pythonArguments = {"train.py"}}));
        parts << Tr::tr("# On the cluster, as you, each job is:") << job.trimmed();
        for (const auto &[recipe, lines] : given->tools)
            parts << Tr::tr("\n# Only if you build a %1 environment there:").arg(qt(recipe)) << lines;
    }
    for (const course::Step *step : courseFiles.isEmpty() ? QList<const course::Step *>() : course.steps()) {
        KINDLING_ASSIGN(const QStringList lines, shellLinesOf(*step));
        if (!lines.isEmpty())
            parts << Tr::tr("\n# In the step %1, on the cluster or on this computer:").arg(step->id)
                  << withSiteFacts(lines.join('\n'), given.value_or(Site())).trimmed();
    }
    return printable(parts.join('\n')).trimmed();
}

} // namespace kindling
