#pragma once

#include "lessons/course/exercise.h"

namespace kindling::course {

/// What is shown at one time: a second-level heading, and what follows it.
struct Step
{
    QString id; ///< EPISODE/STEP. Progress is kept under it, so it must outlast edits: write it as "## Title {#id}"
    QString title;
    QList<Block> blocks;
    std::optional<ExperimentExercise> experiment;
    std::optional<Quiz> quiz;
};

struct Episode
{
    QString id;
    QString title;
    int minutes = 0;
    QList<Step> steps;
};

/// A folder in the Carpentries Workbench format. Loading one runs nothing and fetches nothing.
struct Course
{
    QString title;
    QList<Episode> episodes;

    static Result<Course> load(const QString &folder);

    /// Every step, in order. The pointers last as long as the course is unchanged.
    QList<const Step *> steps() const;
    const Step *findStep(const QString &id) const;
    const Episode *episodeOf(const Step &step) const;
};

Result<Episode> readEpisode(const QString &text, const QString &path);

} // namespace kindling::course
