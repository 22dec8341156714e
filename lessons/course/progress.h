#pragma once

#include "base/qt_json.h"
#include "base/result.h"

#include <functional>
#include <map>

namespace kindling::course {

struct StepProgress
{
    bool done = false;
    Json settings; ///< as the student left them, or null
    QString target;
    bool dry = false;
    QString localRun;
    QString clusterRun;
    QString earlierRun; ///< the previous local run, in a step that compares two
    QStringList runs;   ///< all of them, the oldest first, in a step that asks for several
    std::optional<double> guess;
    std::optional<QString> answer; ///< the answer's text, so that reordering the answers is safe
    qint64 misses = 0;             ///< lines picked, or commands typed, that did not meet the goal

    static void fields(auto &self, auto &&field)
    {
        field("done", self.done);
        field("settings", self.settings);
        field("place", self.target);
        field("dry", self.dry);
        field("local_run", self.localRun);
        field("cluster_run", self.clusterRun);
        field("earlier_run", self.earlierRun);
        field("runs", self.runs);
        field("guess", self.guess);
        field("answer", self.answer);
        field("misses", self.misses);
    }
};

struct Progress
{
    using Change = std::function<void(Progress &)>;

    int format = storedFormat;
    QString current; ///< the id of the step that is open
    std::map<std::string, StepProgress> steps;

    static QString fileOf(const QString &courseId);

    /// Empty if there is no file yet. A damaged file is renamed and reported. One of a newer format is only reported.
    static Result<Progress> load(const QString &file);

    /// Applies the changes to what the file holds, under a lock, so that two windows keep each other's work. If there
    /// is no file, it applies them to a copy of this. Returns what was saved.
    Result<Progress> save(const QString &file, const QList<Change> &changes) const;

    StepProgress step(const QString &id) const;

    static void fields(auto &self, auto &&field)
    {
        field("format", self.format);
        field("current", self.current);
        field("steps", self.steps);
    }
};

} // namespace kindling::course
