#pragma once

#include "base/result.h"
#include "protocol/card.h"

#include <vector>

namespace kindling {

Result<std::vector<Card>> readCards(const QString &path);

/// Those of resources/cards.yaml.
Result<std::vector<Card>> allCards();

/// In any letter case. `source` is where the id was written, for the error.
Result<Card> findCard(const QString &id, const QString &source);

} // namespace kindling
