#pragma once

#include "app/core/classroom/workshop/workshop.h"

namespace kindling {

/// The workshop that the user has joined. Holds only what the window needs at every start.
struct Membership
{
    int format = storedFormat;
    QString id;
    QString title;
    QString courseFolder; ///< within the user's home; empty for Kindling's own course
    QStringList lessons;
    QString route;
    QString cluster;
    QString handIns;
    QStringList recordedSteps;
    QString name;
    bool shares = false; ///< they have agreed that their progress goes to the instructor

    /// `std::nullopt` if they are in none.
    static Result<std::optional<Membership>> load();
    Result<> save() const;

    QString coursePath() const;
    Result<course::Course> loadCourse() const;
    /// Reads the whole workshop file, so do not call it on the GUI thread.
    Result<RunSnapshot> replay(const QString &stepId) const;

    static void fields(auto &self, auto &&field)
    {
        field("format", self.format);
        field("id", self.id);
        field("title", self.title);
        field("course_folder", self.courseFolder);
        field("lessons", self.lessons);
        field("route", self.route);
        field("cluster", self.cluster);
        field("hand_ins", self.handIns);
        field("recorded_steps", self.recordedSteps);
        field("name", self.name);
        field("shares", self.shares);
    }
};

/// The shell lines that the user has not accepted yet, or an empty string. If any line or the login changes, all the
/// lines must be accepted again.
Result<QString> unseenShellLines(const Workshop &workshop);
Result<> acceptShellLines(const Workshop &workshop);

/// Adds the workshop's cluster to the user's clusters, or updates it. If `own` has no user name or key, the stored one
/// is kept. Fails until the shell lines have been accepted.
Result<Site> adoptCluster(const Workshop &workshop, const SiteLogin &own = {});

struct Joining
{
    SiteLogin login;
    QString name; ///< by default the user name
    bool shares = false;
};

/// Makes the window use the workshop's course and cluster. Does not log in. Joining again without sharing withdraws an
/// earlier consent.
Result<Membership> joinWorkshop(const Workshop &workshop, const Joining &joining);
/// Progress, runs, the cluster's profile and any pending withdrawal are kept.
Result<> leaveWorkshop();

/// The course that the user has opened, or else their workshop's course, or else the built-in one.
Result<course::Course> currentCourse();

} // namespace kindling
