#include "lessons/course/exercise.h"

#include "base/experiment_settings.h"
#include "base/files.h"
#include "lessons/course/limits.h"
#include "lessons/course/quantity.h"

#include <QFileInfo>

namespace kindling::course {
namespace {

Result<QStringList> readFileNames(const YamlNode &node, const Source &source)
{
    KINDLING_ASSIGN(const QList<YamlNode> names, node.items());
    QStringList paths;
    for (const YamlNode &name : names) {
        KINDLING_ASSIGN(paths.emplace_back(), readFileName(name, source));
    }
    return paths;
}

Result<GuessPrompt> readChoices(const YamlNode &node)
{
    KINDLING_TRY(node.allowOnly({"ask", "choices", "answer"}));
    GuessPrompt prediction;
    KINDLING_ASSIGN(prediction.question, node["ask"].text());
    KINDLING_ASSIGN(prediction.choices, node["choices"].texts());
    if (prediction.choices.size() < 2 || prediction.choices.size() > 4)
        return node["choices"].refuse(Tr::tr("give two to four choices."));
    KINDLING_ASSIGN(const QString answer, node["answer"].choice(prediction.choices));
    prediction.rightChoice = prediction.choices.indexOf(answer);
    return prediction;
}

Result<GuessPrompt> readGuessPrompt(const YamlNode &node)
{
    if (node["choices"].exists())
        return readChoices(node);
    KINDLING_TRY(node.allowOnly({"ask", "of", "prints", "unit", "for"}));
    GuessPrompt prediction;
    KINDLING_ASSIGN(prediction.question, node["ask"].text());
    KINDLING_ASSIGN(prediction.unit, node["unit"].exists() ? node["unit"].choice(Quantity::units()) : QString());
    prediction.reading.unit = prediction.unit;
    if (node["prints"].exists()) {
        KINDLING_ASSIGN(prediction.reading.printed, readPattern(node["prints"]));
        return prediction;
    }
    const QString field = node["of"].text().value_or("");
    KINDLING_ASSIGN(prediction.reading.field, Evidence::isField(field) ? field : node["of"].choice(Evidence::fields()));
    return prediction;
}

Result<> readRequest(const YamlNode &root, RunExercise &exercise)
{
    KINDLING_ASSIGN(exercise.targets, root["on"].texts());
    KINDLING_ASSIGN(exercise.dry, root["dry"].booleanOr(false));
    KINDLING_ASSIGN(exercise.preflight, root["preflight"].booleanOr(true));
    KINDLING_TRY(root["resources"].allowOnly({"card", "gpus", "nodes", "launcher", "cpus", "mem", "time", "max_jobs"}));
    KINDLING_ASSIGN(const QList<YamlNode> resources, root["resources"].entries());
    for (const YamlNode &entry : resources)
        KINDLING_TRY(slurm::readResource(exercise.resources, entry.name().toLower().replace('_', '-'), entry));
    KINDLING_ASSIGN(const QList<YamlNode> gpuCounts, root["gpus"].items());
    for (const YamlNode &count : gpuCounts) {
        KINDLING_ASSIGN(exercise.gpuCounts.emplace_back(), count.integer(1, 8));
    }
    exercise.targets.removeIf(
        [](const QString &target) { return target.startsWith("cluster"); }); // the cluster is always offered
    if (exercise.targets.isEmpty())
        exercise.targets << (exercise.dry ? QString("virtual:l40s") : QString("cpu"));
    return {};
}

/// The index of the required run that a guess is about. By default, that is the one that must meet the step's goal.
Result<std::optional<qsizetype>> readGuessedRun(const YamlNode &node, const QList<RequiredRun> &runs)
{
    if (node.exists() && runs.isEmpty())
        return node.refuse(Tr::tr("it counts the entries of runs, and there are none."));
    if (node.exists())
        return node.integer(1, runs.size()).transform([](qint64 number) { return std::optional(number - 1); });
    const auto last = std::ranges::find_if(runs, [](const RequiredRun &run) { return !run.goal; });
    return last == runs.end() ? std::nullopt : std::optional(last - runs.begin());
}

/// `ownKeys` are those of this kind of exercise, and `answerKeys` those of an answer to it.
Result<> readRunExercise(const YamlNode &root, const QStringList &ownKeys, QStringList answerKeys, const Source &source,
                         RunExercise &exercise)
{
    KINDLING_TRY(
        root.allowOnly(ownKeys
                       + QStringList{"on", "dry", "show", "goal", "solution", "right", "wrong", "runs", "full_size",
                                     "predict", "compare", "resources", "gpus", "preflight", "needs"}));
    KINDLING_TRY(readRequest(root, exercise));
    KINDLING_ASSIGN(exercise.tab, root["show"].exists() ? root["show"].choice(resultTabs()) : exercise.tab);
    KINDLING_ASSIGN(exercise.goal, Goal::read(root["goal"]));
    answerKeys << "from" << "on" << "gpus" << "stop_after";
    KINDLING_ASSIGN(exercise.answers, OtherAnswers::read(root, answerKeys, source));
    KINDLING_ASSIGN(exercise.requiredRuns, readRequiredRuns(root["runs"], answerKeys, source));
    KINDLING_ASSIGN(exercise.compares, root["compare"].booleanOr(false));
    KINDLING_ASSIGN(exercise.needs, root["needs"].exists() ? root["needs"].choice({"gpu", "network"}) : QString());
    if (root["predict"].exists()) {
        KINDLING_ASSIGN(GuessPrompt prediction, readGuessPrompt(root["predict"]));
        KINDLING_ASSIGN(prediction.requiredRun, readGuessedRun(root["predict"]["for"], exercise.requiredRuns));
        exercise.prediction = prediction;
    }
    exercise.hasSolution = root["solution"].exists();
    return {};
}

/// The entries of a mapping whose keys are settings.
Result<QList<std::pair<const Setting *, YamlNode>>> readSettingNodes(const YamlNode &node)
{
    QStringList keys;
    for (const Setting &setting : allSettings())
        keys << qt(setting.key);
    KINDLING_TRY(node.allowOnly(keys));
    KINDLING_ASSIGN(const QList<YamlNode> entries, node.entries());
    QList<std::pair<const Setting *, YamlNode>> assignments;
    for (const YamlNode &entry : entries)
        assignments.emplace_back(findSetting(entry.name().toLower().toStdString()), entry);
    return assignments;
}

Result<> readSolution(const YamlNode &node, ExperimentExercise &exercise)
{
    KINDLING_ASSIGN(const auto changes, readSettingNodes(node));
    exercise.solution = exercise.settings;
    for (const auto &[setting, entry] : changes) {
        const auto control = std::ranges::find(exercise.controls, setting, &ExperimentExercise::Control::setting);
        if (control == exercise.controls.end())
            return entry.refuse(Tr::tr("the student cannot change this setting."), Tr::tr("Add it under knobs."));
        KINDLING_ASSIGN(const Json value, readSettingValue(*setting, entry));
        if (!control->values.empty() && !std::ranges::contains(control->values, value))
            return entry.refuse(Tr::tr("the student is not offered this value."), Tr::tr("Add it under knobs."));
        applySetting(exercise.solution, *setting, value);
    }
    return {};
}

Result<Exercise> readExperiment(const YamlNode &root, const Source &source)
{
    ExperimentExercise exercise{{.tab = "memory"}};
    KINDLING_TRY(readRunExercise(root, {"experiment", "knobs"}, {"settings"}, source, exercise));
    KINDLING_ASSIGN(exercise.settings, readSettings(root["experiment"]));
    KINDLING_ASSIGN(const auto offered, readSettingNodes(root["knobs"]));
    for (const auto &[setting, entry] : offered) {
        std::vector<Json> &values = exercise.controls.emplace_back(setting).values;
        KINDLING_ASSIGN(const QList<YamlNode> items, entry.items());
        for (const YamlNode &value : items) {
            KINDLING_ASSIGN(values.emplace_back(), readSettingValue(*setting, value));
        }
        const Json first = Json(completeExperiment(exercise.settings))[setting->pointer()];
        if (!values.empty() && !first.is_null() && !std::ranges::contains(values, first))
            return entry.refuse(Tr::tr("the experiment's own value, %1, is not among these.").arg(plainText(first)));
    }
    KINDLING_ASSIGN(const auto larger, readSettingNodes(root["full_size"]));
    for (const auto &[setting, entry] : larger) {
        KINDLING_ASSIGN(exercise.fullSize.emplace_back(setting, Json()).second, readSettingValue(*setting, entry));
    }
    KINDLING_TRY(readSolution(root["solution"], exercise));
    return exercise;
}

Result<Exercise> readScript(const YamlNode &root, const Source &source)
{
    ScriptExercise exercise{{.tab = "log"}};
    KINDLING_TRY(readRunExercise(root, {"file", "with", "check", "run", "arguments", "find_faults"},
                                 {"file", "edit", "arguments"}, source, exercise));
    KINDLING_ASSIGN(exercise.file, readFileName(root["file"], source));
    KINDLING_ASSIGN(exercise.solution, exercise.hasSolution ? readFileName(root["solution"], source) : exercise.file);
    QStringList names{QFileInfo(exercise.file).fileName()};
    KINDLING_ASSIGN(exercise.companions, readFileNames(root["with"], source));
    KINDLING_ASSIGN(exercise.checkFiles, readFileNames(root["check"], source));
    KINDLING_ASSIGN(exercise.hidesFindings, root["find_faults"].booleanOr(false));
    for (const QString &companion : std::as_const(exercise.companions))
        names << QFileInfo(companion).fileName();
    KINDLING_ASSIGN(exercise.runs, root["run"].exists() ? root["run"].choice(names) : names.first());
    KINDLING_ASSIGN(exercise.arguments, root["arguments"].textOr({}));
    if (root["full_size"].exists()) {
        KINDLING_ASSIGN(exercise.fullSize, root["full_size"].text());
    }
    return exercise;
}

Result<Exercise> readLog(const YamlNode &root, const Source &source)
{
    KINDLING_TRY(root.allowOnly({"file", "line", "cause"}));
    LogExercise exercise;
    KINDLING_ASSIGN(exercise.file, readFileName(root["file"], source));
    KINDLING_ASSIGN(const QString text, readText(exercise.file));
    KINDLING_ASSIGN(exercise.rightLine, readPattern(root["line"]));
    KINDLING_ASSIGN(exercise.cause, root["cause"].textOr({}));
    exercise.lines = text.chopped(text.endsWith('\n') ? 1 : 0).split('\n');
    if (const qsizetype right = exercise.lines.filter(exercise.rightLine).size();
        right == 0 || right == exercise.lines.size())
        return root["line"].refuse(Tr::tr("this must match some of the log's lines, and not all."));
    return exercise;
}

Result<LaptopTask> readLaptopTask(const YamlNode &node, const Source &source)
{
    KINDLING_TRY(node.allowOnly({"with", "prepare", "inspect"}));
    LaptopTask task;
    KINDLING_ASSIGN(task.files, readFileNames(node["with"], source));
    KINDLING_ASSIGN(task.prepare, node["prepare"].textOr({}));
    KINDLING_ASSIGN(task.inspect, node["inspect"].textOr({}));
    return task;
}

Result<TerminalTask> readTerminalTask(const YamlNode &root, const QStringList &ownKeys, const Source &source)
{
    KINDLING_TRY(
        root.allowOnly(QStringList{"prepare", "inspect", "laptop", "goal", "solution", "right", "wrong"} + ownKeys));
    KINDLING_TRY(root["goal"].allowOnly({"log"}));
    KINDLING_ASSIGN(const QList<YamlNode> mistakes, root["wrong"].items());
    for (const YamlNode &mistake : mistakes)
        KINDLING_TRY(mistake["when"].allowOnly({"log"}));
    TerminalTask exercise;
    KINDLING_ASSIGN(exercise.answers, OtherAnswers::read(root, {"commands"}, source));
    if (root["laptop"].exists()) {
        KINDLING_ASSIGN(exercise.laptop, readLaptopTask(root["laptop"], source));
    }
    KINDLING_ASSIGN(exercise.note, root["note"].textOr({}));
    KINDLING_ASSIGN(const QStringList preparing, root["prepare"].texts());
    exercise.prepare = preparing.join('\n');
    KINDLING_ASSIGN(exercise.inspect, root["inspect"].textOr({}));
    KINDLING_ASSIGN(exercise.goal, Goal::read(root["goal"]));
    KINDLING_ASSIGN(exercise.solution, root["solution"].texts());
    if (exercise.solution.isEmpty())
        return root.refuse(Tr::tr("a terminal needs a solution: a list of commands."));
    return exercise;
}

Result<Exercise> readTerminal(const YamlNode &root, const Source &source)
{
    KINDLING_ASSIGN(TerminalTask task, readTerminalTask(root, {"on_site", "predict"}, source));
    TerminalExercise exercise{std::move(task)};
    if (root["on_site"].exists()) {
        KINDLING_ASSIGN(exercise.onSite, readTerminalTask(root["on_site"], {"note"}, source));
    }
    if (root["predict"].exists()) {
        KINDLING_ASSIGN(exercise.prediction, readChoices(root["predict"]));
    }
    return exercise;
}

/// A task list. The lines indented under an answer are its reason.
Result<Exercise> readQuiz(const Block &div, const Source &source)
{
    static const QRegularExpression item(R"(^[-*+] \[([ xX])\] +(.*)$)");
    Quiz quiz;
    for (const Block &block : div.children) {
        for (const QString &line : block.text.split('\n')) {
            if (const auto match = item.match(line); match.hasMatch())
                quiz.answers << Quiz::Answer{.markdown = match.captured(2), .correct = match.captured(1) != " "};
            else if (!quiz.answers.isEmpty())
                quiz.answers.last().reason += line.trimmed() + '\n';
        }
    }
    if (quiz.answers.size() > limits::quizAnswers)
        return std::unexpected(
            source.mistake(div.line, Tr::tr("a quiz can have %1 answers at most.").arg(limits::quizAnswers)));
    if (quiz.answers.size() < 2 || std::ranges::none_of(quiz.answers, &Quiz::Answer::correct))
        return std::unexpected(source.mistake(
            div.line,
            Tr::tr("a quiz needs two answers or more, as \"- [ ] text\", and a right one, as \"- [x] text\".")));
    return quiz;
}

} // namespace

Answer RunExercise::solutionRun() const
{
    const auto own = std::ranges::find_if(requiredRuns, [](const RequiredRun &run) { return !run.goal; });
    return own == requiredRuns.end() ? Answer() : own->answer;
}

std::optional<qint64> RunExercise::gpusFor(bool isStarter) const
{
    return gpuCounts.isEmpty() ? std::nullopt : std::optional(isStarter ? gpuCounts.first() : gpuCounts.last());
}

bool isExercise(const Block &block)
{
    return block.type == Block::Type::Div
           && QStringList{"quiz", "experiment", "script", "log", "terminal"}.contains(block.kind);
}

Result<Exercise> readExercise(const Block &div, const Source &source)
{
    if (div.kind == "quiz")
        return readQuiz(div, source);
    const auto code = std::ranges::find(div.children, Block::Type::Code, &Block::type);
    if (code == div.children.end())
        return std::unexpected(
            source.mistake(div.line, Tr::tr("this \"%1\" block needs a block of YAML.").arg(div.kind)));
    KINDLING_ASSIGN(const YamlNode root, YamlNode::parse(code->text, source.path, code->line + 1));
    if (div.kind == "experiment")
        return readExperiment(root, source);
    if (div.kind == "script")
        return readScript(root, source);
    return div.kind == "log" ? readLog(root, source) : readTerminal(root, source);
}

} // namespace kindling::course
