#include "app/core/analysis/run_settings.h"

#include "protocol/setting.h"

#include <QRegularExpression>

namespace kindling {
namespace {

RunSettings experimentSettings(const Experiment &experiment)
{
    const Json values = experiment;
    RunSettings settings;
    for (const Setting &setting : allSettings()) {
        if (setting.appliesTo(experiment.model))
            settings.emplace_back(qt(setting.key).section('.', -1), plainText(values.value(setting.pointer(), Json())));
    }
    return settings;
}

/// `--lr 0.1`, `--lr=0.1` and `lr=0.1` each give a name and a value.
RunSettings optionsIn(const QStringList &arguments)
{
    static const QRegularExpression option(R"(\A--?[^\d.])");
    RunSettings settings;
    bool takesValues = false;
    for (int position = 0; const QString &word : arguments) {
        if (const bool hasValue = word.contains('='); hasValue || word.contains(option)) {
            settings.emplace_back(word.section('=', 0, 0), word.section('=', 1));
            takesValues = !hasValue;
        } else if (takesValues) {
            settings.last().second = (settings.last().second + ' ' + word).trimmed();
        } else {
            settings.emplace_back(Tr::tr("argument %1").arg(++position), word);
        }
    }
    for (auto &[name, value] : settings)
        value = value.isEmpty() ? Tr::tr("on") : value;
    return settings;
}

} // namespace

RunSettings settingsOf(const Run &run)
{
    const RunSpec &spec = run.spec;
    RunSettings settings =
        spec.experiment() ? experimentSettings(*spec.experiment()) : optionsIn(spec.script()->arguments);
    if (const Script *script = spec.script())
        settings.prepend({Tr::tr("script"), script->module.value_or(script->path.section('/', -1))});
    for (const SweepAxis &axis : spec.sweep) {
        settings.removeIf([&](const auto &setting) { return setting.first == axis.name; });
        settings.emplace_back(axis.name, axis.values.join(','));
    }
    settings.emplace_back(Tr::tr("target"), spec.target.id());
    if (spec.resources.card)
        settings.emplace_back(Tr::tr("GPU"), *spec.resources.card);
    if (spec.resources.allGpus() > 1)
        settings.emplace_back(Tr::tr("GPUs"), QString::number(spec.resources.allGpus()));
    if (spec.dry)
        settings.emplace_back(Tr::tr("dry run"), Tr::tr("on"));
    return settings;
}

QString argumentsOf(const Run &run)
{
    QStringList words = run.spec.script() ? run.spec.script()->arguments : QStringList();
    if (const Experiment *experiment = run.spec.experiment()) {
        const RunSettings usual = experimentSettings(completeExperiment({{"model", experiment->model}}));
        for (const auto &setting : experimentSettings(*experiment)) {
            if (setting.first == "model" || !usual.contains(setting))
                words << setting.first + '=' + setting.second;
        }
    }
    for (const SweepAxis &axis : run.spec.sweep)
        words << axis.name + '=' + axis.values.join(',');
    return words.join(' ');
}

QList<SettingDifference> differingSettings(const QList<const Run *> &runs)
{
    QList<SettingDifference> all;
    for (const auto &[index, run] : std::views::enumerate(runs)) {
        for (const auto &[name, value] : settingsOf(*run)) {
            const auto known = std::ranges::find(all, name, &SettingDifference::name);
            (known == all.end() ? all.emplace_back(name, QStringList(runs.size())) : *known).values[index] = value;
        }
    }
    all.removeIf(
        [](const SettingDifference &row) { return row.values.count(row.values.first()) == row.values.size(); });
    return all;
}

} // namespace kindling
