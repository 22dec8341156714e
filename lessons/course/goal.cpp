#include "lessons/course/goal.h"

#include "base/suggestion.h"
#include "base/units.h"
#include "protocol/experiment.h"
#include "protocol/run.h"

namespace kindling::course {
namespace {

/// Such as "test_accuracy", "device.kind" and "experiment.batch_size".
QStringList judgeableFields()
{
    Json example = Run{.device = DeviceInfo{}, .atPeak = BytesByKind{}};
    example["experiment"] = Experiment{};
    const Json flat = example.flatten();
    QStringList fields{"on", "dry"};
    for (const auto &entry : flat.items())
        fields << qt(entry.key()).sliced(1).replace('/', '.');
    return fields;
}

QString labelOf(const QString &field)
{
    if (field == "on")
        return Tr::tr("place");
    return QString(field).remove("experiment.").remove("_bytes").replace('_', ' ').replace('.', ' ');
}

QString formatFor(const QString &field, double value)
{
    if (field.endsWith("_bytes") || field.startsWith("at_peak"))
        return formatBytes(qRound64(value));
    return field == "test_accuracy" ? formatShare(value, 1) : QString::number(value, 'g', value >= 1000 ? 12 : 3);
}

} // namespace

Result<Goal> Goal::read(const YamlNode &node)
{
    KINDLING_TRY(node.allowOnly(judgeableFields()));
    KINDLING_ASSIGN(const QList<YamlNode> entries, node.entries());
    Goal goal;
    if (!node["status"].exists() && !node["cause"].exists())
        goal.m_conditions << Condition{.field = "status", .equals = "succeeded"};
    for (const YamlNode &entry : entries) {
        KINDLING_ASSIGN(goal.m_conditions.emplace_back(), readCondition(entry));
    }
    return goal;
}

Result<Goal::Condition> Goal::readCondition(const YamlNode &node)
{
    Condition condition{.field = node.name().toLower()};
    if (!node.isMapping()) {
        KINDLING_ASSIGN(condition.equals, node.text());
        return condition;
    }
    KINDLING_TRY(node.allowOnly({"at_least", "at_most"}));
    for (const auto &[key, bound] :
         {std::pair{QString("at_least"), &condition.atLeast}, {QString("at_most"), &condition.atMost}}) {
        if (node[key].exists()) {
            KINDLING_ASSIGN(*bound, node[key].number(-1e18, 1e18));
        }
    }
    return condition;
}

Verdict Goal::judge(const Json &run) const
{
    for (const Condition &condition : m_conditions) {
        if (Verdict verdict = judge(condition, run); !verdict.passed)
            return verdict;
    }
    return {.passed = true};
}

bool Goal::needsCluster() const
{
    return std::ranges::any_of(m_conditions, [](const Condition &condition) {
        return condition.field == "on" && condition.equals.value_or("").startsWith("cluster:");
    });
}

Verdict Goal::judge(const Condition &condition, const Json &run)
{
    const QString &field = condition.field;
    const Json::json_pointer pointer('/' + QString(field).replace('.', '/').toStdString());
    const Json seen = run.contains(pointer) ? run[pointer] : Json();

    QString wanted;
    if (condition.equals && plainText(seen).compare(*condition.equals, Qt::CaseInsensitive) != 0)
        wanted = *condition.equals;
    else if (condition.atLeast && !(seen.is_number() && seen >= *condition.atLeast))
        wanted = Tr::tr("at least %1").arg(formatFor(field, *condition.atLeast));
    else if (condition.atMost && !(seen.is_number() && seen <= *condition.atMost))
        wanted = Tr::tr("at most %1").arg(formatFor(field, *condition.atMost));
    else
        return {.passed = true};

    if (field == "on" && wanted.startsWith("cluster:"))
        return {.message = Tr::tr("That ran on this computer. Now run it on the cluster.")};
    if (field == "cause" && seen.is_null())
        return {.message = wanted.startsWith("cuda-oom")
                               ? Tr::tr("It did not run out of memory.")
                               : Tr::tr("The goal is a failure, with the cause %1.").arg(wanted)};
    if (seen.is_null())
        return {.message = Tr::tr("This run has no %1, and the goal is %2.").arg(labelOf(field), wanted)};
    const QString shown = seen.is_number() ? formatFor(field, seen.get<double>()) : plainText(seen);
    return {.message = Tr::tr("The %1 was %2, and the goal is %3.").arg(labelOf(field), shown, wanted)};
}

} // namespace kindling::course
