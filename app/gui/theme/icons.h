#pragma once

#include <QIcon>

namespace kindling::gui {

enum class Icon : std::uint8_t {
    Home,
    Course,
    Playground,
    Script,
    Runs,
    Cluster,
    Terminal,
    Diagnose,
    Workshop,
    Instructor,
    Sidebar,
    Help,
    Menu,
    Copy,
    Tick,
    Close,
    Folder,
    Running,
};

/// A line drawing that follows the theme: in the accent colour if `isAccented` or selected, and otherwise quiet.
QIcon iconOf(Icon icon, bool isAccented = false);

} // namespace kindling::gui
