#include "app/core/classroom/workshop/membership.h"

#include "app/core/classroom/workshop/hand_in.h"
#include "app/core/store/cluster_list.h"
#include "app/core/store/settings.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/text.h"

#include <QDir>

namespace kindling {
namespace {

QString membershipFile()
{
    return installation::home("workshop.json");
}

QString keptCopy(const QString &id)
{
    return installation::home("workshops/" + id + ".yaml");
}

/// An empty file, whose name says what was accepted.
QString acceptanceFile(const Workshop &workshop, const QString &lines)
{
    const std::string accepted = toText({lines, workshop.site().value_or(Site()).login});
    return installation::home("workshops/.accepted/" + digestOf(accepted));
}

Result<> requireAcceptance(const Workshop &workshop)
{
    KINDLING_ASSIGN(const QString unseen, unseenShellLines(workshop));
    if (!unseen.isEmpty())
        return fail(Error::Kind::Usage,
                    Tr::tr("\"%1\" has shell lines that you have not accepted.").arg(workshop.title),
                    Tr::tr("Open the file on the Workshop page, or read them with `kindling workshop show FILE` and "
                           "then run `kindling workshop join FILE --accept`."));
    return {};
}

/// A membership that cannot be read has no consent to withdraw, and joining again is how the user replaces it.
Result<> withdrawEarlierConsent(const Workshop &workshop)
{
    const Result<std::optional<Membership>> earlier = Membership::load();
    const bool wasSharing = earlier && *earlier && (*earlier)->shares && (*earlier)->id == workshop.id;
    return wasSharing ? Withdrawal::record(**earlier) : Result<>();
}

} // namespace

Result<std::optional<Membership>> Membership::load()
{
    if (!QFile::exists(membershipFile()))
        return std::nullopt;
    return readStored<Membership>(membershipFile());
}

Result<> Membership::save() const
{
    if (const auto stored = load(); !stored && stored.error().kind == Error::Kind::NewerFormat)
        return std::unexpected(stored.error());
    return writeJson(membershipFile(), *this);
}

QString Membership::coursePath() const
{
    return courseFolder.isEmpty() ? installation::builtInCourse() : installation::home(courseFolder);
}

Result<course::Course> Membership::loadCourse() const
{
    return course::Course::load(coursePath()).and_then([this](const course::Course &whole) {
        return whole.along(route, lessons);
    });
}

Result<RunSnapshot> Membership::replay(const QString &stepId) const
{
    KINDLING_ASSIGN(const Workshop workshop, Workshop::read(keptCopy(id)));
    const auto found = std::ranges::find(workshop.recordings, stepId, &Recording::step);
    if (found == workshop.recordings.end())
        return fail(Error::Kind::NotFound, Tr::tr("The workshop has no recording of this step."));
    return found->replay(cluster);
}

Result<QString> unseenShellLines(const Workshop &workshop)
{
    return workshop.shellLines().transform(
        [&](const QString &lines) { return QFile::exists(acceptanceFile(workshop, lines)) ? QString() : lines; });
}

Result<> acceptShellLines(const Workshop &workshop)
{
    return workshop.shellLines().and_then(
        [&](const QString &lines) { return writeFile(acceptanceFile(workshop, lines), {}); });
}

Result<Site> adoptCluster(const Workshop &workshop, const SiteLogin &own)
{
    std::optional<Site> site = workshop.site();
    if (!site)
        return fail(Error::Kind::Input, Tr::tr("\"%1\" has no cluster.").arg(workshop.title));
    KINDLING_TRY(requireAcceptance(workshop));
    const Result<Site> stored = clusterList::find(site->id);
    if (!stored && stored.error().kind != Error::Kind::NotFound) // it may be of a newer format
        return stored;
    const SiteLogin before = stored.value_or(Site()).login;
    site->login.user = before.user;
    site->login.identityFile = before.identityFile;
    KINDLING_TRY(
        clusterList::overrideLogin(site->login, {.user = own.user.trimmed(), .identityFile = own.identityFile}));
    if (!site->isPractice() && !site->login.user.contains(QRegularExpression(R"(\A\w[\w.@\\-]*\z)")))
        return fail(Error::Kind::Input,
                    site->login.user.isEmpty() ? Tr::tr("The workshop needs your user name on %1.").arg(site->name)
                                               : Tr::tr("\"%1\" is not a user name.").arg(site->login.user),
                    Tr::tr("Give the one that you log in to the cluster with."));
    // The class board calls this at every refresh, so an unchanged profile is not written again.
    return stored && toText(*stored) == toText(*site) ? *site : clusterList::save(*site);
}

Result<Membership> joinWorkshop(const Workshop &workshop, const Joining &joining)
{
    KINDLING_ASSIGN(const course::Course course, workshop.loadCourse());
    KINDLING_TRY(requireAcceptance(workshop));
    if (!joining.shares)
        KINDLING_TRY(withdrawEarlierConsent(workshop));
    KINDLING_ASSIGN(const Site site, workshop.cluster ? adoptCluster(workshop, joining.login) : Site());
    Membership membership{
        .id = workshop.id,
        .title = workshop.title,
        .courseFolder =
            workshop.courseFiles.isEmpty() ? QString() : QDir(installation::home()).relativeFilePath(course.folder),
        .lessons = workshop.lessons,
        .route = workshop.route,
        .cluster = site.id,
        .handIns = workshop.handIns,
        .name = printable(joining.name.trimmed().isEmpty() ? site.login.user : joining.name).simplified(),
        .shares = joining.shares && !workshop.handIns.isEmpty()};
    std::ranges::transform(workshop.recordings, std::back_inserter(membership.recordedSteps), &Recording::step);
    KINDLING_TRY(workshop.write(keptCopy(workshop.id)));
    KINDLING_TRY(membership.save());
    if (membership.shares)
        KINDLING_TRY(Withdrawal::cancel(membership));
    Settings settings;
    KINDLING_TRY(settings.set("course", {}));
    KINDLING_TRY(settings.set("cluster", site.id));
    return membership;
}

Result<> leaveWorkshop()
{
    const auto membership = Membership::load();
    if (membership && !*membership)
        return fail(Error::Kind::Usage, Tr::tr("You are in no workshop."));
    if (!membership && membership.error().kind == Error::Kind::NewerFormat)
        return std::unexpected(membership.error());
    Settings settings;
    if (membership && settings.reload() && settings.text("cluster") == (*membership)->cluster)
        KINDLING_TRY(settings.set("cluster", {}));
    if (!QFile::remove(membershipFile()))
        return fail(Error::Kind::Storage, Tr::tr("Cannot remove %1.").arg(membershipFile()));
    return {};
}

Result<course::Course> currentCourse()
{
    Settings settings;
    KINDLING_TRY(settings.reload());
    if (const QString opened = settings.text("course"); !opened.isEmpty())
        return course::Course::load(opened);
    return Membership::load().and_then(
        [](const std::optional<Membership> &membership) { return membership.value_or(Membership()).loadCourse(); });
}

} // namespace kindling
