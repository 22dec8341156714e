#pragma once

#include "remote/sites/site.h"

#include <stop_token>

namespace kindling {

/// Why a job failed, and what to do.
struct Diagnosis
{
    std::optional<QString> cause; ///< empty for a healthy log
    std::optional<QString> title;
    std::optional<QString> detail; ///< what this log adds, such as the figures of an out-of-memory error
    QStringList evidence;
    QList<qint64> evidenceLines;
    std::optional<QString> fix;
    std::optional<QString> lesson; ///< the id of a step of the built-in course
    std::optional<QString> file;   ///< with `line`, where it happened in the student's own code
    std::optional<int> line;

    /// The title and the detail, as sentences.
    QString summary() const;

    static void fields(auto &self, auto &&field)
    {
        field("cause", self.cause);
        field("title", self.title);
        field("detail", self.detail);
        field("evidence", self.evidence);
        field("evidence_lines", self.evidenceLines);
        field("fix", self.fix);
        field("lesson", self.lesson);
        field("file", self.file);
        field("line", self.line);
    }
};

struct DiagnosisRequest
{
    QString logFile;  ///< "-" for standard input; may be empty
    qint64 start = 0; ///< the first byte to read
    QString more;     ///< read after the file, such as what sbatch said
    std::optional<Site> site;

    /// It is a run of Kindling's that failed. An error that it seemed to outlive is then better than no answer, and a
    /// card that was nearly full counts as full, gaps or not.
    bool ofFailedRun = false;
};

/// Reads any amount, once, in a fixed amount of memory.
Result<Diagnosis> diagnose(const DiagnosisRequest &request, const std::stop_token &stop = {});

/// For a cause that is known by other means, and so has no evidence.
Diagnosis explainCause(const QString &cause, const std::optional<Site> &site);

} // namespace kindling
