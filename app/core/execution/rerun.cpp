#include "app/core/execution/rerun.h"

#include "app/core/execution/run_specs.h"
#include "app/core/execution/sweep.h"
#include "app/core/store/notebook.h"
#include "app/core/store/targets.h"
#include "base/experiment_settings.h"
#include "base/programs.h"

namespace kindling {
namespace {

Result<> moveTo(RunSpec &spec, const Target &target)
{
    const std::optional<Card> card = cardOf(spec.target);
    spec.resources = {.gpus = spec.resources.gpus, .nodes = spec.resources.nodes, .launcher = spec.resources.launcher};
    spec.editedBatchScript.reset();
    spec.checkpointFolder.reset();
    spec.sendsData = false;
    spec.target = target;
    if (spec.isOnCluster()) {
        KINDLING_ASSIGN(const Site site, findSite(target.clusterName()));
        moveToCluster(spec, site, card);
    }
    return {};
}

} // namespace

RerunForm RerunForm::of(const RunSpec &spec)
{
    QStringList axes;
    for (const SweepAxis &axis : spec.sweep)
        axes << axis.name + '=' + axis.values.join(',');
    return {.title = spec.title,
            .target = spec.target.id(),
            .dry = spec.dry,
            .settings =
                spec.experiment() ? toYaml(*spec.experiment()) : shellQuoteEach(spec.script()->arguments).join(' '),
            .sweep = shellQuoteEach(axes).join(' ')};
}

Result<RunSpec> RerunForm::applyTo(RunSpec spec) const
{
    if (const RerunForm before = of(spec);
        spec.editedBatchScript && (before.settings != settings || before.sweep != sweep))
        spec.editedBatchScript.reset(); // it holds the old arguments
    spec.title = title.simplified().isEmpty() ? spec.title : title.simplified();
    spec.dry = dry;
    KINDLING_ASSIGN(spec.sweep, parseSweep(splitWords(sweep)));
    if (Script *script = spec.script()) {
        script->arguments = splitWords(settings);
        if (script->converted) {
            KINDLING_ASSIGN(script->converted, notebook::convert(script->path));
        }
    } else {
        KINDLING_ASSIGN(const YamlNode root, YamlNode::parse(settings, Tr::tr("Settings"), 0));
        KINDLING_ASSIGN(spec.workload, readSettings(root).and_then(experimentFrom));
    }
    KINDLING_ASSIGN(const Target wanted, parseTarget(target, Tr::tr("Run on")));
    if (wanted != spec.target)
        KINDLING_TRY(moveTo(spec, wanted));
    KINDLING_TRY(checkSpec(spec));
    return spec;
}

} // namespace kindling
