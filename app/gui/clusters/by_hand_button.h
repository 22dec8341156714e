#pragma once

#include "base/result.h"

#include <QPushButton>

#include <functional>

namespace kindling::gui {

/// Writes the commands. It runs on another thread, so it must own all that it uses.
using CommandWriter = std::function<Result<QString>()>;

/// For a place beside a button that acts on a cluster. It shows the commands that would do the same by hand.
/// `prepare` is called at each click.
QPushButton *makeByHandButton(std::function<CommandWriter()> prepare);

} // namespace kindling::gui
