#pragma once

#include "app/core/classroom/workshop/recording.h"
#include "lessons/course/course.h"
#include "remote/sites/site.h"

namespace kindling {

/// The one file that an instructor hands out. docs/instructors.md describes it. Reading one runs nothing.
struct Workshop
{
    int format = storedFormat;
    QString title;
    QString id; ///< a new version of the file keeps the id, and replaces the old one
    QStringList lessons;
    QString route; ///< one of the course's, for its minutes, its breaks and the steps that it skips

    std::optional<Site> cluster; ///< without one, jobs go to each student's practice cluster
    QString account;
    QString reservation;
    QString environment;
    QString dataFolder;
    JobLimits limits{.jobs = 1, .time = "00:05:00"};
    QString handIns; ///< a drop folder on the cluster; without one, students send a file

    QList<EmbeddedFile> courseFiles; ///< none for Kindling's own course
    QList<Recording> recordings;

    static Result<Workshop> read(const QString &path);
    /// Refuses what could not be read back. A file that is there already keeps its comments.
    Result<> write(const QString &path) const;
    /// True if the file looks like a workshop. Checks only for a title key, so a file with a mistake still counts.
    static bool isOne(const QString &path);

    /// The course, with only the workshop's lessons.
    Result<course::Course> loadCourse() const;
    /// The cluster's profile as students get it, without a user name.
    std::optional<Site> site() const;
    /// A short description for a student who is about to join.
    Result<QString> describe() const;
    /// Every shell line that the workshop would run, on the cluster or locally, with comments on when. May be empty.
    Result<QString> shellLines() const;

    Result<> readYaml(const YamlNode &node);

    static void fields(auto &self, auto &&field)
    {
        field("format", self.format);
        field("title", self.title);
        field("id", self.id);
        field("lessons", self.lessons);
        field("route", self.route);
        field("account", self.account);
        field("reservation", self.reservation);
        field("environment", self.environment);
        field("data_folder", self.dataFolder);
        field("limits", self.limits);
        field("hand_ins", self.handIns);
        field("cluster", self.cluster);
        field("course_files", self.courseFiles);
        field("recordings", self.recordings);
    }
};

} // namespace kindling
