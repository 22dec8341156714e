#pragma once

#include "lessons/course/exercise.h"
#include "lessons/course/figure.h"
#include "lessons/course/route.h"

namespace kindling::course {

/// One page of a lesson: a second-level heading, and what follows it.
struct Step
{
    QString id; ///< EPISODE/STEP, the key for progress. "## Title {#id}" keeps it stable when the title changes
    QString title;
    QList<Block> blocks;
    Exercise exercise;
    int exerciseLine = 0;
    QList<Figure> figures;

    template<typename Kind>
    const Kind *as() const
    {
        return std::get_if<Kind>(&exercise);
    }

    /// Its experiment or its script, if it has either.
    const RunExercise *runExercise() const;
    /// Null if it asks for no guess.
    const GuessPrompt *prediction() const;
    bool isTextOnly() const { return as<std::monostate>() != nullptr; }

    /// True if the title or the text contains all the words, ignoring case.
    bool mentions(const QString &words) const;
};

struct Episode
{
    QString id;
    QString title;
    QString insertedAs; ///< such as "2b", for a lesson that was added without changing the others' numbers
    int minutes = 0;
    int breakMinutes = 0; ///< after it, on a route
    QList<Step> steps;
    int challenges = 0;
    Source source;
    QString references; ///< for render()
    qint64 bytes = 0;   ///< the size of its text and the files that it shows, for the course's limit

    /// Errors for the author to fix. The episode still opens, without any exercise that could not be read.
    QList<Error> mistakes;
};

/// A folder in the Carpentries Workbench format. Loading one runs nothing and fetches nothing.
struct Course
{
    QString id; ///< the key for progress, so that the folder can be moved
    QString title;
    QString folder;
    QList<Episode> episodes;
    QList<Route> routes;
    QList<Error> configMistakes; ///< the course still opens, without what could not be read

    static Result<Course> load(const QString &folder);

    /// A copy with only these episodes, in this order. Each is an id, or a number: from 1, or such as 2b. An empty
    /// list means all.
    Result<Course> only(const QStringList &wanted) const;

    /// A copy with the route's minutes and breaks, and without the steps that it skips. `wanted` is as for only(), but
    /// an empty list means the route's lessons. With no route, this is only().
    Result<Course> along(const QString &routeId, const QStringList &wanted = {}) const;

    /// Every step, in order. The pointers stay valid while the course is unchanged.
    QList<const Step *> steps() const;
    const Step *findStep(const QString &id) const;
    const Episode &episodeOf(const Step &step) const;

    /// Its `insertedAs`; or the number in the file's name, so that it survives only(); or else the position.
    QString numberOf(const Episode &episode) const;
    /// "5. Memory". A title that has a number of its own, such as "Challenge 1", is left as it is.
    QString numberedTitleOf(const Episode &episode) const;

    QList<Error> mistakes() const;
};

Episode readEpisode(const QString &text, const Source &source, const Customization &site = {});

/// Without Markdown's escapes, and its marks for code and bold.
QString plainHeading(QString markdown);

/// A title as part of an id.
QString slugOf(const QString &title);

} // namespace kindling::course
