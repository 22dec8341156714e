#pragma once

#include "app/core/model/run_spec.h"
#include "base/result.h"

namespace kindling {

/// What the user can change in a run before running it again, as text.
struct RerunForm
{
    QString title;
    QString target;
    bool dry = false;
    QString settings; ///< an experiment's YAML, or a script's arguments
    QString sweep;

    static RerunForm of(const RunSpec &spec);

    /// Resources that were chosen for one target are not carried to another.
    Result<RunSpec> applyTo(RunSpec spec) const;
};

} // namespace kindling
