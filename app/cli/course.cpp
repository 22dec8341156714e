#include "app/cli/command.h"
#include "app/core/classroom/course_check.h"
#include "app/core/classroom/site_facts.h"
#include "app/core/store/targets.h"
#include "base/files.h"
#include "base/installation.h"

#include <QDir>
#include <QDirListing>
#include <QTemporaryDir>

namespace kindling::cli {
namespace {

QString folderOf(const Invocation &invocation)
{
    return invocation.has("DIR") ? invocation.value("DIR") : installation::builtInCourse();
}

/// Runs the check with a temporary data folder and practice cluster, but with the user's data sets and packages.
Result<CourseReport> checkInTemporaryHome(const course::Course &course, const Invocation &invocation)
{
    const QTemporaryDir home;
    if (!home.isValid()) // an empty KINDLING_HOME would mean the user's own, whose cluster is stopped below
        return fail(Error::Kind::Storage, Tr::tr("Cannot make a temporary folder: %1.").arg(home.errorString()));
    for (const QString &shared : {installation::home("data"), installation::addedPackages()}) {
        const QString link = home.filePath(QDir(installation::home()).relativeFilePath(shared));
        KINDLING_TRY(makeFolder(QFileInfo(link).path()));
        if (QFile::exists(shared) && !QFile::link(shared, link))
            return fail(Error::Kind::Storage, Tr::tr("Cannot make the link %1.").arg(link));
    }
    qputenv("KINDLING_HOME", QFile::encodeName(home.path()));
    const auto stopClusterOnExit = qScopeGuard([] {
        if (const Result<> stopped = practice::PracticeCluster::shutDown(); !stopped)
            Output::remark(stopped.error().text());
    });
    return checkCourse(course, invocation.given["--only"], Output::remark, invocation.interrupt);
}

Result<Exit> runCourseCheck(const Invocation &invocation)
{
    const Result<course::Course> course = course::Course::load(folderOf(invocation));
    CourseReport report;
    if (course) {
        KINDLING_ASSIGN(report, checkInTemporaryHome(*course, invocation));
    } else if (course.error().kind == Error::Kind::Input) {
        report.addMistake(course.error(), folderOf(invocation) + "/config.yaml");
    } else {
        return std::unexpected(course.error());
    }

    QStringList lines;
    for (const CourseReport::Entry &entry : std::as_const(report.unproved))
        lines << Tr::tr("Unproved: %1").arg(entry.text());
    for (const CourseReport::Entry &entry : std::as_const(report.mistakes))
        lines << entry.text();
    lines << Tr::tr("Exercises proved: %1. Figures that hold: %2. Unproved: %3. Mistakes: %4.")
                 .arg(report.exercises)
                 .arg(report.figures)
                 .arg(report.unproved.size())
                 .arg(report.mistakes.size());
    Json json = report;
    json["passed"] = report.mistakes.isEmpty();
    invocation.output.result(json, lines.join('\n'));
    return report.mistakes.isEmpty() ? Exit::Success : Exit::Failure;
}

Result<Exit> showCourse(const Invocation &invocation)
{
    KINDLING_ASSIGN(const course::Course course, course::Course::load(folderOf(invocation)));
    for (const Error &mistake : course.mistakes())
        Output::remark(mistake.text());
    Json episodes = Json::array();
    QList<QStringList> rows{
        {Tr::tr("NUMBER"), Tr::tr("ID"), Tr::tr("TITLE"), Tr::tr("STEPS"), Tr::tr("CHALLENGES"), Tr::tr("MINUTES")}};
    for (const course::Episode &episode : course.episodes) {
        episodes.push_back({{"id", episode.id},
                            {"number", course.numberOf(episode)},
                            {"title", episode.title},
                            {"steps", episode.steps.size()},
                            {"challenges", episode.challenges},
                            {"minutes", episode.minutes}});
        rows << QStringList{course.numberOf(episode),
                            episode.id,
                            episode.title,
                            QString::number(episode.steps.size()),
                            QString::number(episode.challenges),
                            QString::number(episode.minutes)};
    }
    Json routes = Json::array();
    QList<QStringList> routeRows{{Tr::tr("ROUTE"), Tr::tr("TITLE"), Tr::tr("MINUTES"), Tr::tr("LESSONS")}};
    for (const course::Route &route : course.routes) {
        routes.push_back(
            {{"id", route.id}, {"title", route.title}, {"minutes", route.minutes}, {"lessons", route.lessonIds()}});
        routeRows << QStringList{route.id, route.title, QString::number(route.minutes),
                                 QString::number(route.lessons.size())};
    }
    invocation.output.result({{"title", course.title}, {"episodes", episodes}, {"routes", routes}},
                             course.title + "\n\n" + table(rows)
                                 + (routes.empty() ? QString() : "\n\n" + table(routeRows)));
    return Exit::Success;
}

Result<Exit> printCheatSheet(const Invocation &invocation)
{
    KINDLING_ASSIGN(const Site site,
                    findSite(invocation.has("--site") ? invocation.value("--site") : Cluster::practice().name));
    KINDLING_ASSIGN(const QString page, readText(installation::builtInCourse() + "/learners/cheat-sheet.md"));
    const QString text = withSiteFacts(page, site);
    invocation.output.result({{"site", site.id}, {"markdown", text}}, text.trimmed());
    return Exit::Success;
}

Result<Exit> createCourse(const Invocation &invocation)
{
    const QDir folder(invocation.value("DIR"));
    if (QFileInfo(folder.path()).isFile() || (folder.exists() && !folder.isEmpty()))
        return fail(Error::Kind::Input, Tr::tr("%1 is not an empty folder.").arg(folder.path()),
                    Tr::tr("Name a new one."));
    const QDir starter(installation::resource("starters/course"));
    const QByteArray title = QByteArray::fromStdString(toText(Json(QFileInfo(folder.absolutePath()).fileName())));
    using enum QDirListing::IteratorFlag;
    for (const auto &file : QDirListing(starter.path(), FilesOnly | Recursive)) {
        KINDLING_ASSIGN(QByteArray bytes, readFile(file.filePath()));
        KINDLING_TRY(
            writeFile(folder.filePath(starter.relativeFilePath(file.filePath())), bytes.replace("FOLDER_NAME", title)));
    }
    invocation.output.result(
        {{"directory", folder.absolutePath()}},
        Tr::tr("Started a course in %1. Edit its episodes, and test it with `kindling course check`.")
            .arg(folder.path()));
    return Exit::Success;
}

} // namespace

Subcommand courseCommand()
{
    using enum Argument::Use;
    const Argument folder{"DIR", Optional, {}, Tr::tr("A course's folder. By default the built-in one")};
    const Argument only{"--only", Repeated, "ID", Tr::tr("An episode, or EPISODE/STEP; may be repeated")};
    return {
        .name = "course",
        .help = Tr::tr("Write a course, and check it"),
        .subcommands = {
            {"check", Tr::tr("Run every starter, solution and figure"), {folder, only}, runCourseCheck},
            {"show", Tr::tr("List its episodes, without running anything"), {folder}, quitOnInterrupt(showCourse)},
            {"cheat-sheet",
             Tr::tr("Print one page of commands for a cluster, in Markdown"),
             {{"--site", Optional, "NAME", Tr::tr("One of your clusters, or a site. By default the practice cluster")}},
             quitOnInterrupt(printCheatSheet)},
            {"new",
             Tr::tr("Create a course"),
             {{"DIR", Required, {}, Tr::tr("A new folder")}},
             quitOnInterrupt(createCourse)}}};
}

} // namespace kindling::cli
