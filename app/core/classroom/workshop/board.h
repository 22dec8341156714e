#pragma once

#include "app/core/classroom/workshop/hand_in.h"
#include "app/core/execution/cluster_logins.h"
#include "remote/jobs/shared_folders.h"

namespace kindling {

/// A class's hand-ins, against the steps of a course. A faulty hand-in is reported, and the others are still shown.
struct Board
{
    struct Column
    {
        QString id;
        QString title;
        QString lesson;
        QString lessonNumber;

        static void fields(auto &self, auto &&field)
        {
            field("id", self.id);
            field("title", self.title);
            field("lesson", self.lesson);
        }
    };

    struct Student
    {
        QString name; ///< in a drop folder, this is the file's owner, whatever the file says
        QString file;
        HandIn handIn; ///< with only the steps that the board has

        const HandIn::Step *step(const QString &id) const;
    };

    struct Stuck
    {
        QString cause;
        QString step;
        QStringList students;

        static void fields(auto &self, auto &&field)
        {
            field("cause", self.cause);
            field("step", self.step);
            field("students", self.students);
        }
    };

    /// The class's guesses at one number, in bytes, seconds, or from 0 to 1.
    struct Spread
    {
        QString step;
        QString question;
        QString unit;                 ///< the unit for display
        QList<double> guesses;        ///< ascending; never empty
        std::optional<double> result; ///< the median of what their runs gave
        QStringList choices;          ///< if there are any, the guesses and the result are indexes into them

        double quantile(double share) const;
        QString describe() const;
    };

    struct Problem
    {
        QString file;
        QString kind; ///< damaged, oversized, unreadable, newer-format, other-course, duplicate or same-name
        QString message;

        static void fields(auto &self, auto &&field)
        {
            field("file", self.file);
            field("kind", self.kind);
            field("message", self.message);
        }
    };

    QString title;
    QList<Column> steps;
    QList<Student> students; ///< by name
    QList<Stuck> stuck;      ///< the largest group first
    QList<Spread> predictions;
    QList<Problem> problems;

    /// An entry without an owner is identified by the name inside it.
    static Board from(const course::Course &course, const QList<sharedFolders::Dropped> &entries);
    /// Reads a local folder and its subfolders. The folder may be the drop folder itself.
    static Result<Board> readFolder(const course::Course &course, const QString &folder,
                                    const std::stop_token &stop = {});
    static Result<Board> fetch(ClusterLogins &clusters, const Workshop &workshop, const Announce &announce,
                               const std::stop_token &stop);

    /// A short title for the cause.
    static QString describeCause(const QString &cause);
    QString titleOf(const QString &stepId) const;
    Json toJson() const;
    QByteArray toCsv() const;
};

} // namespace kindling
