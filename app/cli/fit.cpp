#include "app/core/fit/fit.h"
#include "app/cli/resource_options.h"
#include "app/core/cards/cards.h"
#include "app/core/work/run_request.h"
#include "base/units.h"

namespace kindling::cli {
namespace {

QStringList rowFor(const Fix &fix)
{
    if (!fix.applicable)
        return {fix.id, "-", "-", "-", "-", fix.note};
    return {fix.id,
            formatBytes(fix.peakAllocatedBytes.value_or(0)),
            formatBytes(fix.savedBytes.value_or(0)),
            QString::number(fix.timeRatio.value_or(1), 'f', 2) + 'x',
            fix.fits == true ? Tr::tr("yes") : Tr::tr("no"),
            fix.describeChanges()};
}

Result<Exit> fitExperiment(const Invocation &invocation)
{
    KINDLING_ASSIGN(const Experiment experiment,
                    readExperimentFile(invocation.value("FILE"), invocation.given["--set"]));
    KINDLING_ASSIGN(const Card card, findCard(invocation.value("--card"), "--card"));
    KINDLING_ASSIGN(const FitReport report, fit(experiment, card, invocation.interrupt));

    QList<QStringList> rows{
        {Tr::tr("FIX"), Tr::tr("PEAK"), Tr::tr("SAVES"), Tr::tr("TIME (ESTIMATED)"), Tr::tr("FITS"), Tr::tr("CHANGE")}};
    for (const Fix &fix : report.fixes)
        rows << rowFor(fix);
    invocation.output.result(report, report.describe() + "\n\n" + table(rows));
    return report.fits ? Exit::Success : Exit::Failure;
}

} // namespace

Subcommand fitCommand()
{
    return {"fit",
            Tr::tr("See whether an experiment fits a card, and try the five out-of-memory fixes"),
            {{"FILE", Argument::Use::Required, {}, Tr::tr("An experiment (.yaml)")},
             {"--card", Argument::Use::Required, "CARD", Tr::tr("An id from `kindling cards`")},
             setArgument()},
            fitExperiment};
}

} // namespace kindling::cli
