#pragma once

#include "app/core/diagnosis/diagnosis.h"

namespace kindling::cli {

/// The lines that follow a diagnosis's summary: where, the evidence, the fix and the lesson.
QStringList explain(const Diagnosis &diagnosis);

} // namespace kindling::cli
