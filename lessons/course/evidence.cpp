#include "lessons/course/evidence.h"

#include "lessons/course/quantity.h"
#include "protocol/experiment.h"
#include "protocol/summary.h"

#include <set>

namespace kindling::course {
namespace {

/// The values that the objects of a list have for that key, except null.
Json valuesOf(const Json &objects, const char *key)
{
    Json values = Json::array();
    for (const Json &object : objects) {
        if (Json value = object.value(key, Json()); !value.is_null())
            values.push_back(std::move(value));
    }
    return values;
}

} // namespace

QStringList Evidence::fields()
{
    Json example = Summary{.device = DeviceInfo{}, .atPeak = BytesByKind{}, .typicalStep = TimedStep{}};
    example["experiment"] = Experiment{};
    const Json flat = example.flatten();
    QStringList names{"on",           "dry",
                      "jobs",         "processes",
                      "task_count",   "different_losses",
                      "edited",       "output",
                      "typical_step", "experiment.effective_batch_size"};
    for (const auto &entry : flat.items())
        names << qt(entry.key()).sliced(1).replace('/', '.');
    return names;
}

bool Evidence::isField(const QString &name)
{
    static const QRegularExpression fact(R"(\Afacts\.\w+\z)");
    static const QStringList known = fields();
    const QString plain = name.startsWith("ratio.") ? name.section('.', 1) : name;
    return plain.contains(fact) || known.contains(plain);
}

Json Evidence::field(const QString &name) const
{
    if (name == "jobs")
        return field("job_ids").size();
    if (name == "processes")
        return std::max<std::size_t>(1, field("ranks").size());
    if (name == "task_count")
        return field("tasks").size();
    if (name == "different_losses")
        return valuesOf(field("tasks"), "final_loss").get<std::set<double>>().size();
    if (name == "output")
        return valuesOf(field("outputs"), "path");
    if (name == "edited")
        return isEdited ? Json(*isEdited) : Json();
    if (name.startsWith("ratio.")) {
        const std::optional<double> now = number(name.section('.', 1));
        const std::optional<double> before = Evidence{baseline}.number(name.section('.', 1));
        return now && before > 0 ? Json(*now / before.value_or(1)) : Json();
    }
    if (const Json batch = name == "experiment.effective_batch_size" ? field("experiment.batch_size") : Json();
        batch.is_number())
        return batch.get<qint64>() * field("experiment.accumulation_steps").get<qint64>();
    const Json::json_pointer pointer('/' + QString(name).replace('.', '/').toStdString());
    const Json value = run.contains(pointer) ? run[pointer] : Json();
    return name == "on" && plainText(value).startsWith("cluster:") ? Json("cluster") : value;
}

std::optional<double> Evidence::number(const QString &name) const
{
    const Json value = field(name);
    return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

std::optional<double> Reading::takeFrom(const Evidence &evidence) const
{
    if (!field.isEmpty())
        return evidence.number(field);
    QString last;
    for (const QRegularExpressionMatch &match : printed.globalMatch(evidence.log))
        last = match.captured(1);
    return Quantity::parse(last).transform([this](const Quantity &read) { return read.valueOr(unit); });
}

} // namespace kindling::course
