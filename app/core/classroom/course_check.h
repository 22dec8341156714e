#pragma once

#include "app/core/execution/cluster_logins.h"
#include "lessons/course/course.h"

namespace kindling {

struct CourseReport
{
    struct Entry
    {
        QString file;
        int line = 0;
        QString message;

        QString text() const { return QString("%1:%2: %3").arg(file, QString::number(line), message); }

        static void fields(auto &self, auto &&field)
        {
            field("file", self.file);
            field("line", self.line);
            field("message", self.message);
        }
    };

    qint64 exercises = 0; ///< the number that passed
    qint64 figures = 0;
    QList<Entry> mistakes;
    QList<Entry> unproved;

    void addMistake(const Error &error, const QString &fallbackFile);

    static void fields(auto &self, auto &&field)
    {
        field("exercises", self.exercises);
        field("figures", self.figures);
        field("mistakes", self.mistakes);
        field("unproved", self.unproved);
    }
};

/// Runs every starter, solution, other answer and quoted figure of the selected steps. `only` has ids of episodes or
/// steps, and is empty for all. The runs are stored in the user's data folder, and the jobs go to the practice cluster.
Result<CourseReport> checkCourse(const course::Course &course, const QStringList &only, const Announce &announce,
                                 const std::stop_token &stop);

} // namespace kindling
