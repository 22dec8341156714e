#include "base/experiment_settings.h"

#include "base/suggestion.h"

#include <QMap>

namespace kindling {
namespace {

constexpr QLatin1StringView optionPrefix("model_options.");

QStringList topLevelKeys()
{
    QStringList keys;
    for (const Knob &knob : allKnobs())
        keys << qt(knob.key).section('.', 0, 0);
    keys.removeDuplicates();
    return keys;
}

QStringList optionsOf(ModelKind model)
{
    QStringList names;
    for (const Knob &knob : allKnobs()) {
        if (qt(knob.key).startsWith(optionPrefix) && knob.appliesTo(model))
            names << qt(knob.key).section('.', 1);
    }
    return names;
}

/// Values by their keys in lower case, a model's options as "model_options.NAME".
using Values = QMap<QString, YamlNode>;

Result<Values> valuesIn(const YamlNode &root)
{
    KINDLING_TRY(root.checkFormat());
    KINDLING_ASSIGN(const QList<YamlNode> entries, root.entries());
    KINDLING_ASSIGN(const QList<YamlNode> options, root["model_options"].entries());
    Values values;
    for (const YamlNode &entry : entries)
        values[entry.name().toLower()] = entry;
    for (const YamlNode &option : options)
        values[optionPrefix + option.name().toLower()] = option;
    values.remove("format");
    values.remove("model_options");
    if (values.contains("steps") && values.contains("epochs"))
        return values["epochs"].refuse(Tr::tr("steps is set too."), Tr::tr("Allowed: steps or epochs, not both."));
    return values;
}

Result<> applyOverrides(Values &values, const QStringList &overrides)
{
    for (const QString &assignment : overrides) {
        const QString key = assignment.section('=', 0, 0).trimmed().toLower();
        if (!assignment.contains('=') || key.isEmpty()) {
            return fail(Error::Kind::Usage, Tr::tr("--set takes KEY=VALUE, and was given \"%1\".").arg(assignment),
                        Tr::tr("For example: --set batch_size=64."));
        }
        if (key == "steps" || key == "epochs")
            values.remove(key == "steps" ? QString("epochs") : QString("steps"));
        values[key] = YamlNode::fromText(assignment.section('=', 1), "--set", key);
    }
    return {};
}

std::unexpected<Error> refuseKey(const QString &key, const YamlNode &value, ModelKind model)
{
    const QStringList options = optionsOf(model);
    if (key.startsWith(optionPrefix))
        return value.refuse(Tr::tr("%1 has no such option.").arg(qt(nameOf(model))),
                            suggestChoices(value.name(), options));
    if (key == "model_options" || options.contains(key)) {
        return value.refuse(
            Tr::tr("the model's sizes are set one at a time, under model_options."),
            Tr::tr("Did you mean \"%1\"?").arg(optionPrefix + (options.contains(key) ? key : options.first())));
    }
    return value.refuse(Tr::tr("unknown key."), suggestChoices(key, topLevelKeys()));
}

} // namespace

Result<Json> readKnobValue(const Knob &knob, const YamlNode &value)
{
    const auto asJson = [](const auto &read) { return Json(read); };
    switch (knob.type) {
    case Knob::Type::Choice: return value.choice(qt(knob.choices)).transform(asJson);
    case Knob::Type::Integer: return value.integer(qRound64(knob.minimum), qRound64(knob.maximum)).transform(asJson);
    case Knob::Type::Number: return value.number(knob.minimum, knob.maximum).transform(asJson);
    case Knob::Type::Switch: return value.boolean().transform(asJson);
    }
    Q_UNREACHABLE();
}

Result<Json> readSettings(const YamlNode &root, const QStringList &overrides)
{
    KINDLING_ASSIGN(Values values, valuesIn(root));
    KINDLING_TRY(applyOverrides(values, overrides));

    // The model decides which options there are. If it is missing, a misspelt key says more than its absence does.
    const Knob &modelKnob = *findKnob("model");
    const Result<Json> model = readKnobValue(modelKnob, values.value("model", root["model"]));
    if (!model && values.contains("model"))
        return model;

    Json settings = Json::object();
    for (const auto &[key, value] : values.asKeyValueRange()) {
        const Knob *knob = findKnob(key.toStdString());
        const auto kind = model.value_or("mlp").get<ModelKind>();
        if (!knob || (model && !knob->appliesTo(kind)))
            return refuseKey(key, value, kind);
        KINDLING_ASSIGN(settings[knob->pointer()], readKnobValue(*knob, value));
    }
    if (!model)
        return model;
    if (const auto conflict = findConflict(completeExperiment(settings)))
        return values.value(qt(conflict->key), root[qt(conflict->key)]).refuse(qt(conflict->message) + '.');
    return settings;
}

void setKnob(Json &settings, const Knob &knob, const Json &value)
{
    if (knob.key == "model" && settings.value("model", Json()) != value)
        settings.erase("model_options");
    if (knob.key == "steps" || knob.key == "epochs")
        settings.erase(knob.key == "steps" ? "epochs" : "steps");
    settings[knob.pointer()] = value;

    const Experiment experiment = completeExperiment(settings);
    if (knob.key == "model" && !experiment.takesImages())
        settings.erase("data");
    if (knob.key == "data" && experiment.needsDataFiles() && settings.contains("model_options"))
        settings["model_options"].erase("image_size");
}

void restoreKnob(Json &settings, const Knob &knob, const Json &stored)
{
    if (!stored.is_object() || !stored.contains(knob.pointer()))
        return;
    if (const auto value = readKnobValue(knob, YamlNode::fromText(plainText(stored[knob.pointer()]), {}, {})))
        setKnob(settings, knob, *value);
}

Result<Experiment> experimentFrom(const Json &settings)
{
    const Experiment experiment = completeExperiment(settings);
    if (const auto conflict = findConflict(experiment))
        return fail(Error::Kind::Input, qt(findKnob(conflict->key)->label + ": " + conflict->message + '.'));
    return experiment;
}

QString toYaml(const Experiment &experiment)
{
    const Json values = experiment;
    QString yaml = QString("format: %1\n").arg(storedFormat);
    for (const Knob &knob : allKnobs()) {
        if (!knob.appliesTo(experiment.model) || knob.key == (experiment.epochs > 0 ? "steps" : "epochs"))
            continue;
        const QString key = qt(knob.key);
        yaml += QString(key).replace(optionPrefix, "  ") + ": " + plainText(values[knob.pointer()]) + '\n';
        if (key == "model")
            yaml += "model_options:\n";
    }
    return yaml;
}

} // namespace kindling
