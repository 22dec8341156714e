#pragma once

#include <ATen/autocast_mode.h>

namespace kindling::training {

/// `with torch.autocast(device, dtype)`. With fp32 it turns autocast off.
class Autocast
{
public:
    Autocast(at::DeviceType device, at::ScalarType type)
        : m_device(device),
          m_wasEnabled(at::autocast::is_autocast_enabled(device)),
          m_outerType(at::autocast::get_autocast_dtype(device))
    {
        at::autocast::set_autocast_enabled(device, type != at::kFloat);
        at::autocast::set_autocast_dtype(device, type);
        at::autocast::increment_nesting();
    }

    ~Autocast()
    {
        if (at::autocast::decrement_nesting() == 0)
            at::autocast::clear_cache();
        at::autocast::set_autocast_enabled(m_device, m_wasEnabled);
        at::autocast::set_autocast_dtype(m_device, m_outerType);
    }

    Autocast(const Autocast &) = delete;
    Autocast &operator=(const Autocast &) = delete;

    static at::ScalarType currentType(at::DeviceType device)
    {
        return at::autocast::is_autocast_enabled(device) ? at::autocast::get_autocast_dtype(device) : at::kFloat;
    }

private:
    at::DeviceType m_device;
    bool m_wasEnabled;
    at::ScalarType m_outerType;
};

} // namespace kindling::training
