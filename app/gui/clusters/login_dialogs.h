#pragma once

#include "remote/ssh/prompter.h"

#include <memory>

class QWidget;

namespace kindling::gui {

/// Puts a login's questions in dialogs over `window`. Once that has gone, they all go unanswered.
std::shared_ptr<ssh::Prompter> makeLoginDialogs(QWidget *window);

} // namespace kindling::gui
