#pragma once

#include "lessons/course/answer.h"
#include "lessons/course/quantity.h"
#include "lessons/course/source.h"

namespace kindling::course {

/// A number in the text that comes from a run: `[21.0 GiB]{of=peak_allocated_bytes}`.
struct Figure
{
    int line = 0;
    Quantity quoted;
    double tolerance = 0.02;
    Reading reading;

    QString step; ///< the step whose exercise is run; empty for the figure's own step
    Answer run;

    bool holdsFor(double value) const;
};

/// Each figure that the Markdown marks, or an error for each invalid one.
QList<Result<Figure>> findFigures(const QString &markdown, int firstLine, const Source &source);

} // namespace kindling::course
