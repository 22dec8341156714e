#include "remote/sites/pytorch_facts.h"

#include "base/installation.h"
#include "base/yaml_fields.h"

#include <QVersionNumber>

namespace kindling {

bool PyTorchFacts::Wheel::runsOn(const QString &driverCuda) const
{
    return !isOlder(driverCuda, cuda.section('.', 0, 0));
}

Result<PyTorchFacts> PyTorchFacts::load()
{
    return readYamlFile<PyTorchFacts>(installation::resource("pytorch.yaml"));
}

std::optional<PyTorchFacts::Wheel> PyTorchFacts::wheelFor(const QString &cuda) const
{
    const auto found = std::ranges::find(wheels, cuda.section('.', 0, 1), &Wheel::cuda);
    return found == wheels.end() ? std::nullopt : std::optional(*found);
}

std::optional<PyTorchFacts::Wheel> PyTorchFacts::bestWheel(const QList<int> &capabilities,
                                                           const QString &driverCuda) const
{
    const auto covered = [&](const Wheel &wheel) {
        return std::ranges::count_if(capabilities, [&](int capability) { return wheel.covers(capability); });
    };
    std::optional<Wheel> best;
    for (const Wheel &wheel : wheels) {
        if (wheel.current && wheel.runsOn(driverCuda) && (!best || covered(wheel) > covered(*best)))
            best = wheel;
    }
    return best;
}

bool isOlder(const QString &version, const QString &than)
{
    return !version.isEmpty()
           && QVersionNumber::fromString(version).normalized() < QVersionNumber::fromString(than).normalized();
}

} // namespace kindling
