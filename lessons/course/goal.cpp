#include "lessons/course/goal.h"

#include "base/units.h"
#include "lessons/course/quantity.h"

namespace kindling::course {
namespace {

QString labelOf(const QString &field)
{
    const QHash<QString, QString> labels{{"on", Tr::tr("target")},
                                         {"device.kind", Tr::tr("device")},
                                         {"jobs", Tr::tr("number of jobs")},
                                         {"processes", Tr::tr("number of processes")},
                                         {"task_count", Tr::tr("number of tasks")},
                                         {"gpu_utilization", Tr::tr("GPU utilisation")},
                                         {"steps", Tr::tr("number of optimizer steps")},
                                         {"parameters", Tr::tr("number of parameters")},
                                         {"peak_allocated_bytes", Tr::tr("peak memory")}};
    if (field.startsWith("at_peak."))
        return Tr::tr("memory for %1").arg(field.section('.', 1));
    return labels.value(
        field,
        QString(field).remove("experiment.").remove("facts.").remove("_bytes").replace('_', ' ').replace('.', ' '));
}

QString formatFor(const QString &field, double value)
{
    if (field.endsWith("_bytes") || field.startsWith("at_peak"))
        return formatBytes(qRound64(value));
    const bool isShare = field.endsWith("accuracy") || field.endsWith("utilization") || field.startsWith("ratio.");
    return isShare ? formatShare(value, 1) : Quantity::format(value, {});
}

} // namespace

Result<QRegularExpression> readPattern(const YamlNode &node)
{
    KINDLING_ASSIGN(const QString text, node.text());
    QRegularExpression pattern(text, QRegularExpression::MultilineOption);
    if (!pattern.isValid())
        return node.refuse(Tr::tr("this is not a regular expression: %1.").arg(pattern.errorString()));
    return pattern;
}

Result<> Goal::Bounds::read(const YamlNode &node)
{
    for (const auto &[entry, bound] : {std::pair{node["at_least"], &atLeast}, {node["at_most"], &atMost}}) {
        if (!entry.exists())
            continue;
        *bound = Quantity::parse(entry.text().value_or("")).transform(&Quantity::value);
        if (!*bound)
            return entry.refuse(Tr::tr("this is not a number."),
                                Tr::tr("Allowed units: %1.").arg(Quantity::units().join(", ")));
    }
    return {};
}

QString Goal::Bounds::describeIfViolated(std::optional<double> seen, const QString &field) const
{
    if (atLeast && (!seen || *seen < *atLeast))
        return Tr::tr("at least %1").arg(formatFor(field, *atLeast));
    if (atMost && (!seen || *seen > *atMost))
        return Tr::tr("at most %1").arg(formatFor(field, *atMost));
    return {};
}

Result<Goal> Goal::read(const YamlNode &node, Success success)
{
    KINDLING_ASSIGN(const QList<YamlNode> entries, node.entries());
    QStringList keys = Evidence::fields() << "log";
    for (const YamlNode &entry : entries) {
        if (Evidence::isField(entry.name().toLower()))
            keys << entry.name().toLower();
    }
    keys.removeDuplicates();
    KINDLING_TRY(node.allowOnly(keys));
    KINDLING_ASSIGN(const QList<YamlNode> logChecks, node["log"].items());
    Goal goal;
    if (success == Success::Required && !node["status"].exists() && !node["cause"].exists())
        goal.m_conditions << Condition{.field = "status", .allowed = {"succeeded"}};
    for (const YamlNode &entry : entries) {
        if (entry.name().toLower() == "log")
            continue;
        KINDLING_ASSIGN(goal.m_conditions.emplace_back(), readCondition(entry));
    }
    for (const YamlNode &entry : logChecks) {
        KINDLING_ASSIGN(goal.m_logChecks.emplace_back(), readLogCheck(entry));
    }
    return goal;
}

Result<Goal::Condition> Goal::readCondition(const YamlNode &node)
{
    Condition condition{.field = node.name().toLower()};
    if (node.isMapping()) {
        KINDLING_TRY(node.allowOnly({"at_least", "at_most", "is", "means"}));
        KINDLING_TRY(condition.bounds.read(node));
        KINDLING_ASSIGN(condition.meaning, node["means"].textOr({}));
    }
    KINDLING_ASSIGN(condition.allowed, (node.isMapping() ? node["is"] : node).texts());
    condition.allowed.replaceInStrings(QRegularExpression("^cluster:.*"), "cluster"); // a student may have any
    return condition;
}

Result<Goal::LogCheck> Goal::readLogCheck(const YamlNode &node)
{
    KINDLING_TRY(node.allowOnly({"matches", "about", "times", "absent", "at_least", "at_most"}));
    LogCheck check;
    KINDLING_ASSIGN(check.matches, readPattern(node["matches"]));
    KINDLING_ASSIGN(check.about, node["about"].textOr('"' + check.matches.pattern() + '"'));
    KINDLING_ASSIGN(check.times, node["times"].exists() ? node["times"].integer(1, 1'000'000) : 1);
    KINDLING_ASSIGN(check.absent, node["absent"].booleanOr(false));
    KINDLING_TRY(check.bounds.read(node));
    if ((check.bounds.atLeast || check.bounds.atMost) && check.matches.captureCount() == 0)
        return node["matches"].refuse(Tr::tr("put the number in (parentheses)."));
    return check;
}

GoalResult Goal::judge(const Evidence &evidence) const
{
    QStringList failures;
    for (const Condition &condition : evidence.run.is_null() ? QList<Condition>() : m_conditions)
        failures << describeFailure(condition, evidence);
    for (const LogCheck &check : m_logChecks)
        failures << describeFailure(check, evidence);
    QList<bool> met;
    std::ranges::transform(failures, std::back_inserter(met), &QString::isEmpty);
    failures.removeAll(QString());
    return {failures.isEmpty(), failures.value(0), met};
}

QString Goal::Bounds::describe(const QString &field) const
{
    if (atLeast && atMost)
        return Tr::tr("from %1 to %2").arg(formatFor(field, *atLeast), formatFor(field, *atMost));
    return describeIfViolated(std::nullopt, field);
}

QStringList Goal::requirements() const
{
    QStringList all;
    for (const auto &[field, allowed, bounds, meaning] : m_conditions) {
        const QString wanted = allowed.isEmpty() ? bounds.describe(field) : allowed.join(Tr::tr(" or "));
        if (!meaning.isEmpty())
            all << meaning;
        else if (field == "status" && wanted == "succeeded")
            all << Tr::tr("The run ends without an error.");
        else if (field == "on" && wanted == "cluster")
            all << Tr::tr("It runs on a cluster.");
        else if (field == "device.kind" && !allowed.contains("cpu"))
            all << Tr::tr("It runs on a GPU.");
        else
            all << Tr::tr("The %1 is %2.").arg(labelOf(field), wanted);
    }
    for (const LogCheck &check : m_logChecks) {
        const QString bounds = check.bounds.describe({});
        all << (check.absent       ? Tr::tr("The output does not show %1.").arg(check.about)
                : bounds.isEmpty() ? Tr::tr("The output shows %1.").arg(check.about)
                                   : Tr::tr("The output shows %1: %2.").arg(check.about, bounds));
    }
    return all;
}

bool Goal::needsCluster() const
{
    return std::ranges::any_of(m_conditions, [](const Condition &condition) {
        return condition.field == "jobs" || (condition.field == "on" && condition.allowed == QStringList{"cluster"});
    });
}

Goal Goal::withoutRatios() const
{
    Goal rest = *this;
    rest.m_conditions.removeIf([](const Condition &condition) { return condition.field.startsWith("ratio."); });
    return rest;
}

QString Goal::describeFailure(const Condition &condition, const Evidence &evidence)
{
    const QString &field = condition.field;
    const Json seen = evidence.field(field);
    const auto isListed = [&](const Json &value) {
        return std::ranges::any_of(condition.allowed, [&](const QString &allowed) {
            return allowed.compare(plainText(value), Qt::CaseInsensitive) == 0
                   || (value.is_number()
                       && Quantity::parse(allowed).transform(&Quantity::value) == value.get<double>());
        });
    };
    const bool isAllowed =
        condition.allowed.isEmpty() || isListed(seen) || (seen.is_array() && std::ranges::any_of(seen, isListed));
    const QString wanted = isAllowed ? condition.bounds.describeIfViolated(evidence.number(field), field)
                                     : condition.allowed.join(Tr::tr(" or "));
    if (wanted.isEmpty())
        return {};
    if ((field == "on" && wanted == "cluster") || (field == "jobs" && evidence.field("on") != "cluster"))
        return Tr::tr("That ran on this computer. Now run it on the cluster.");
    if (field == "status" && wanted == "succeeded" && seen == "failed")
        return evidence.field("on") == "cluster" && evidence.field("jobs") == 0
                   ? Tr::tr("The job did not start. The Why tab has the cause.")
                   : Tr::tr("Your script crashed. The Why tab has the cause.");
    if (field == "cause" && seen.is_null())
        return wanted.startsWith("cuda-oom") ? Tr::tr("It did not run out of memory.")
                                             : Tr::tr("The goal is a failure, with the cause %1.").arg(wanted);
    if (field.startsWith("ratio.") && evidence.baseline.is_null())
        return Tr::tr("There is no first run on this target to compare it with.");
    const QString shown = seen.is_number() ? formatFor(field, seen.get<double>()) : plainText(seen);
    if (!condition.meaning.isEmpty())
        return Tr::tr("This is still to do: %1").arg(condition.meaning)
               + (seen.is_number() ? ' ' + Tr::tr("This run gave %1.").arg(shown) : QString());
    if (field == "output")
        return Tr::tr("The run did not write %1.").arg(wanted);
    if (seen.is_null())
        return Tr::tr("This run has no %1, and the goal is %2.").arg(labelOf(field), wanted);
    return Tr::tr("The %1 was %2, and the goal is %3.").arg(labelOf(field), shown, wanted);
}

QString Goal::describeFailure(const LogCheck &check, const Evidence &evidence)
{
    qint64 count = 0;
    for (auto matches = check.matches.globalMatch(evidence.log); matches.hasNext(); matches.next())
        ++count;
    if (evidence.isInspected && (count == 0) != check.absent)
        return (check.absent ? Tr::tr("The cluster still shows %1.") : Tr::tr("The cluster does not show %1."))
            .arg(check.about);
    if (check.absent)
        return count == 0 ? QString() : Tr::tr("The output still shows %1.").arg(check.about);
    if (count == 0)
        return Tr::tr("The output does not show %1.").arg(check.about);
    if (count < check.times)
        return Tr::tr("The output shows %1 only %n time(s), and the goal is %2.", nullptr, static_cast<int>(count))
            .arg(check.about, formatCount(check.times));
    const std::optional<double> seen = Reading{.printed = check.matches}.takeFrom(evidence);
    const QString wanted = check.bounds.describeIfViolated(seen, {});
    return wanted.isEmpty() ? QString()
                            : Tr::tr("For %1, the output shows %2, and the goal is %3.")
                                  .arg(check.about, seen ? formatFor({}, *seen) : Tr::tr("no number"), wanted);
}

} // namespace kindling::course
