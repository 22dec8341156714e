#include "app/core/classroom/step_work.h"

#include "app/core/classroom/site_facts.h"
#include "base/experiment_settings.h"
#include "base/files.h"
#include "base/programs.h"

namespace kindling {

Result<> copyWithSiteFacts(const QString &source, const QString &copy, const Site &site)
{
    KINDLING_ASSIGN(const QByteArray bytes, readFile(source));
    const QByteArray filledIn = bytes.contains("{{site.") ? withSiteFacts(decodeText(bytes), site).toUtf8() : bytes;
    return readFile(copy) == filledIn ? Result<>() : writeFile(copy, filledIn);
}

QString starterCopyOf(const QString &editedFile)
{
    const QFileInfo file(editedFile);
    return file.path() + "/.starter/" + file.fileName();
}

Result<QString> layOutFiles(const course::ScriptExercise &exercise, const QString &folder, const Site &site)
{
    const auto inFolder = [&](const QString &file) -> QString { return folder + '/' + QFileInfo(file).fileName(); };
    QString edited = inFolder(exercise.file);
    const Result<QByteArray> starter = readFile(starterCopyOf(edited));
    if (!QFile::exists(edited) || (starter && readFile(edited) == *starter)) {
        KINDLING_TRY(copyWithSiteFacts(exercise.file, edited, site));
        KINDLING_TRY(copyWithSiteFacts(exercise.file, starterCopyOf(edited), site));
    }
    for (const QString &companion : exercise.companions + exercise.checkFiles.mid(1))
        KINDLING_TRY(copyWithSiteFacts(companion, inFolder(companion), site));
    if (!exercise.checkFiles.isEmpty()) // the probe looks for this name
        KINDLING_TRY(copyWithSiteFacts(exercise.checkFiles.first(), inFolder("kindling_check.py"), site));
    return edited;
}

Result<RunSpec> scriptRequest(const course::ScriptExercise &exercise, const course::Answer &answer,
                              const QString &folder, const Site &site)
{
    KINDLING_ASSIGN(const QString edited, layOutFiles(exercise, folder, site));
    const QString file = !answer.file.isEmpty() ? answer.file : answer.fromStarter ? exercise.file : exercise.solution;
    if (file != exercise.file || !answer.edits.isEmpty()) {
        KINDLING_ASSIGN(const QString text,
                        readText(file).and_then(std::bind_front(&course::Answer::applyEdits, answer)));
        KINDLING_TRY(writeFile(edited, withSiteFacts(text, site).toUtf8()));
    }
    return specFromFile(folder + '/' + exercise.runs, {}, splitWords(answer.arguments.value_or(exercise.arguments)));
}

void adaptToLaptop(RunSpec &request, const course::RunExercise &exercise)
{
    const slurm::Resources &asked = exercise.resources;
    if (request.target.is<VirtualGpu>())
        request.resources = request.resources.withDefaults({.gpus = asked.gpus > 1 ? asked.gpus : std::nullopt,
                                                            .cpus = asked.cpus,
                                                            .nodes = asked.nodes,
                                                            .launcher = asked.launcher});
}

Result<> adaptToCluster(RunSpec &request, const course::Step &step, const Site &site,
                        const std::optional<Card> &laptopCard)
{
    const course::RunExercise &exercise = *step.runExercise();
    slurm::Resources wanted = exercise.resources;
    if (wanted.card && !site.virtualGpus && !site.cards.contains(wanted.card->toStdString()))
        wanted.card.reset();
    request.resources = wanted.withDefaults(request.resources);
    request.preflight = exercise.preflight;
    if (site.virtualGpus)
        return {};

    if (const auto *script = step.as<course::ScriptExercise>(); script && script->fullSize)
        request.script()->arguments = splitWords(*script->fullSize);
    if (const auto *experiment = step.as<course::ExperimentExercise>(); experiment && request.experiment()) {
        Json settings = *request.experiment();
        for (const auto &[setting, value] : experiment->fullSize)
            applySetting(settings, *setting, value);
        KINDLING_ASSIGN(Experiment larger, experimentFrom(settings));
        if (laptopCard && laptopCard->invented && experiment->fullSize.isEmpty() && larger.memoryCapMib == 0)
            larger.memoryCapMib = laptopCard->memoryBytes / mebibyte;
        request.workload = larger;
    }
    return {};
}

} // namespace kindling
