#pragma once

#include "protocol/knob.h"

#include <QWidget>

#include <functional>

namespace kindling::gui {

/// The control for one knob.
struct KnobEditor
{
    QWidget *widget = nullptr;
    std::function<void(const Json &)> show; ///< without counting as the user's doing
};

/// `offered` are the values to choose from; if empty, all that the knob allows. `set` is told what the user chose.
KnobEditor makeKnobEditor(const Knob &knob, std::vector<Json> offered, const std::function<void(const Json &)> &set);

} // namespace kindling::gui
