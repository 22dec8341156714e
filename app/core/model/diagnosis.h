#pragma once

#include "base/qt_json.h"
#include "protocol/cause.h"

namespace kindling {

/// Why a job failed, and what to do.
struct Diagnosis
{
    std::optional<Cause> cause; ///< empty for a healthy log
    std::optional<QString> title;
    std::optional<QString> detail; ///< what this log adds, such as the figures of an out-of-memory error
    QStringList evidence;
    QList<qint64> evidenceLines;
    std::optional<QString> fix;
    std::optional<QString> package; ///< the likely name, for pip, of a module that is missing
    std::optional<QString> lesson;  ///< the id of a step of the built-in course
    std::optional<QString> file;    ///< with `line`, the location in the student's own code
    std::optional<int> line;
    std::optional<int> cell;       ///< in a notebook. Then `line` counts within it
    std::optional<int> scriptLine; ///< the same place in the script that was made from the notebook

    /// The title and the detail, as sentences.
    QString summary() const { return title ? (*title + ". " + detail.value_or("")).trimmed() : QString(); }

    static void fields(auto &self, auto &&field)
    {
        field("cause", self.cause);
        field("title", self.title);
        field("detail", self.detail);
        field("evidence", self.evidence);
        field("evidence_lines", self.evidenceLines);
        field("fix", self.fix);
        field("package", self.package);
        field("lesson", self.lesson);
        field("file", self.file);
        field("line", self.line);
        field("cell", self.cell);
        field("script_line", self.scriptLine);
    }
};

} // namespace kindling
