#include "app/core/analysis/preflight/dry_run_wording.h"

#include "app/core/store/notebook.h"
#include "app/core/store/python_project.h"
#include "app/core/store/run_feed.h"
#include "base/units.h"

#include <QFileInfo>

namespace kindling {

QString whyUnproven(const DryRunOrder &order, const DryRun &dryRun)
{
    if (!order.hasGpu)
        return Tr::tr("The job asks for no GPU, so it would run on the CPU.");
    if (dryRun.peakAllocatedBytes > 0)
        return dryRun.neverTrained ? Tr::tr("It made an optimizer, and then ended without training.") : QString();
    if (!dryRun.stubs.filter("other programs").isEmpty())
        return Tr::tr("Its work seems to be done by another program.");
    if (dryRun.steps > 0)
        return Tr::tr(
            "It never reached the GPU: it trained on the CPU. Move the model and the data there with .to(device).");
    const QString lastLine = lastLineOfLog(dryRun.logFile).left(200);
    return Tr::tr("It ended without reaching the GPU.")
           + (lastLine.isEmpty() ? QString() : ' ' + Tr::tr("Its last line was: %1").arg(lastLine));
}

Result<QString> describeCoverage(const DryRun &dryRun, const Script &script, const QString &gpu)
{
    if (dryRun.ending == DryRun::Ending::End)
        return (dryRun.wasShortened ? Tr::tr("It runs to its end on the %1, with its long loops shortened.")
                                    : Tr::tr("It runs to its end on the %1."))
            .arg(gpu);
    QString firstSteps = Tr::tr("Its first steps run on the %1.").arg(gpu);
    if (dryRun.ending == DryRun::Ending::Steps)
        return firstSteps;
    Diagnosis stop{.file = dryRun.file, .line = dryRun.line};
    if (const std::optional<QString> &converted = script.converted)
        KINDLING_TRY(notebook::locate(stop, script.path, *converted));
    const QString place =
        stop.cell   ? Tr::tr("cell %1").arg(*stop.cell)
        : stop.line ? Tr::tr("line %1 of %2").arg(*stop.line).arg(QFileInfo(stop.file.value_or("")).fileName())
                    : Tr::tr("them");
    return firstSteps + ' '
           + (dryRun.excuse ? Tr::tr("Nothing past %1 was checked, since the dry run stopped there with \"%2\". %3")
                                  .arg(place, dryRun.error.section('\n', 0, 0).left(200), excuseOf(dryRun))
                            : Tr::tr("Nothing past %1 was checked, since the time for the dry run was up.").arg(place));
}

QString excuseOf(const DryRun &dryRun)
{
    if (!dryRun.wantedModels.isEmpty())
        return Tr::tr("It needs the configuration of %1, and preflight fetches that only if you agree.")
            .arg(formatList(dryRun.wantedModels));
    const QString excuse = dryRun.excuse.value_or("");
    return dryRun.missingPackage
               ? excuse + ' ' + adviseOnMissingModule(*dryRun.missingPackage, dryRun.file.value_or("")).text
               : excuse;
}

} // namespace kindling
