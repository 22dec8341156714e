#include "remote/slurm/resources.h"

#include <QRegularExpression>

namespace kindling::slurm {
namespace {

Result<QString> readMemory(const YamlNode &value)
{
    KINDLING_ASSIGN(const QString text, value.text());
    static const QRegularExpression size(R"(\A\s*([1-9]\d{0,8}) ?([KMGT])(?:I?B)?\s*\z)");
    const QRegularExpressionMatch match = size.match(text.toUpper());
    if (!match.hasMatch()) {
        return value.refuse(Tr::tr("\"%1\" is not an amount of memory.").arg(text),
                            Tr::tr("Allowed: a whole number and a unit, such as 16G or 500M."));
    }
    return match.captured(1) + match.captured(2);
}

Result<QString> readTime(const YamlNode &value)
{
    KINDLING_ASSIGN(const QString text, value.text());
    static const QRegularExpression limit(R"(\A(?=.*[1-9])(\d{1,3}-)?\d{1,6}(:[0-5]?\d){0,2}\z)");
    if (!limit.match(text.trimmed()).hasMatch()) {
        return value.refuse(Tr::tr("\"%1\" is not a time limit.").arg(text),
                            Tr::tr("Allowed: minutes, such as 30; HOURS:MINUTES:SECONDS; or DAYS-HOURS."));
    }
    return text.trimmed();
}

} // namespace

Resources Resources::withDefaults(const Resources &defaults) const
{
    const auto either = [](const auto &own, const auto &fallback) { return own ? own : fallback; };
    return {either(card, defaults.card),     either(gpus, defaults.gpus),        either(cpus, defaults.cpus),
            either(memory, defaults.memory), either(time, defaults.time),        either(maxJobs, defaults.maxJobs),
            either(nodes, defaults.nodes),   either(launcher, defaults.launcher)};
}

Result<> Resources::readYaml(const YamlNode &node)
{
    KINDLING_TRY(node.allowOnly({"card", "gpus", "cpus", "mem", "time"}));
    KINDLING_ASSIGN(const QList<YamlNode> entries, node.entries());
    for (const YamlNode &entry : entries)
        KINDLING_TRY(readResource(*this, entry.name().toLower(), entry));
    return {};
}

Result<> readResource(Resources &resources, const QString &name, const YamlNode &value)
{
    const auto into = [](auto &field) { return [&field](const auto &read) { field = read; }; };
    if (name == "card")
        return value.text()
            .transform([](const QString &id) { return id.trimmed().toLower(); })
            .transform(into(resources.card));
    if (name == "gpus")
        return value.integer(0, 64).transform(into(resources.gpus));
    if (name == "cpus")
        return value.integer(1, 1024).transform(into(resources.cpus));
    if (name == "max-jobs")
        return value.integer(1, 100).transform(into(resources.maxJobs));
    if (name == "nodes")
        return value.integer(1, 64).transform(into(resources.nodes));
    if (name == "launcher")
        return value.choice({"auto", "none", "torchrun", "srun"}).transform([&](const QString &chosen) {
            resources.launcher = chosen == "auto" ? std::nullopt : std::optional(Json(chosen).get<Launcher>());
        });
    if (name == "mem")
        return readMemory(value).transform(into(resources.memory));
    return readTime(value).transform(into(resources.time));
}

} // namespace kindling::slurm
