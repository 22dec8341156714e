#pragma once

#include "app/core/runs/run_record.h"

/// A run in words. Every figure says whether it was measured or estimated, and on what.
namespace kindling::summary {

/// One sentence on what happened, or is happening.
QString headline(const RunRecord &record);

/// Empty where nothing was observed.
QString memory(const RunRecord &record);
QString speed(const RunRecord &record);

QString outputsLeft(const RunRecord &record);

/// "a virtual NVIDIA L40S on the practice cluster".
QString where(const RunRecord &record);

QString status(Status status);

} // namespace kindling::summary
