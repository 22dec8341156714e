#pragma once

#include "protocol/card.h"
#include "remote/practice/layout.h"
#include "remote/practice/tools.h"

namespace kindling::practice {

/// Makes the runtime folder, the keys if there are none, and every configuration file, for free ports. The node gets
/// one virtual GPU for each card.
Result<Plan> configure(const Layout &layout, const Tools &tools, const std::vector<Card> &cards);

} // namespace kindling::practice
