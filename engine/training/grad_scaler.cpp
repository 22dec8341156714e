#include "training/grad_scaler.h"

#include <ATen/ATen.h>

namespace kindling::training {
namespace {

constexpr double firstScale = 65536;
constexpr double growth = 2;
constexpr double backoff = 0.5;
constexpr std::int64_t growthInterval = 2000;

} // namespace

GradScaler::GradScaler(at::Device device)
    : m_scale(at::full({}, firstScale, at::device(device).dtype(at::kFloat))),
      m_goodSteps(at::zeros({}, at::device(device).dtype(at::kInt)))
{}

at::Tensor GradScaler::scaled(const at::Tensor &loss) const
{
    return loss * m_scale;
}

double GradScaler::scale() const
{
    return m_scale.item<double>();
}

bool GradScaler::stepAndUpdate(Optimizer &optimizer)
{
    const at::NoGradGuard noGrad;
    at::Tensor overflowed = at::zeros_like(m_scale);
    at::_amp_foreach_non_finite_check_and_unscale_(optimizer.gradients(), overflowed,
                                                   m_scale.to(at::kDouble).reciprocal().to(at::kFloat));
    const bool sound = overflowed.item<float>() == 0;
    if (sound)
        optimizer.step();
    at::_amp_update_scale_(m_scale, m_goodSteps, overflowed, growth, backoff, growthInterval);
    return sound;
}

StateDict GradScaler::stateDict() const
{
    return makeDict({{"scale", scale()},
                     {"growth_factor", growth},
                     {"backoff_factor", backoff},
                     {"growth_interval", growthInterval},
                     {"_growth_tracker", m_goodSteps.item<std::int64_t>()}});
}

void GradScaler::loadStateDict(const StateDict &saved)
{
    m_scale.fill_(saved.at("scale").toDouble());
    m_goodSteps.fill_(saved.at("_growth_tracker").toInt());
}

} // namespace kindling::training
