#include "lessons/course/answer.h"

namespace kindling::course {
namespace {

Result<Answer> readAnswer(const YamlNode &node, const QStringList &keys, const Source &source)
{
    KINDLING_TRY(node.allowOnly(keys));
    Answer answer;
    KINDLING_ASSIGN(const QString from,
                    node["from"].exists() ? node["from"].choice({"starter", "solution"}) : QString());
    answer.fromStarter = from == "starter";
    KINDLING_ASSIGN(answer.file, node["file"].exists() ? readFileName(node["file"], source) : QString());
    KINDLING_ASSIGN(answer.target, node["on"].textOr({}));
    KINDLING_ASSIGN(answer.commands, node["commands"].texts());
    KINDLING_ASSIGN(const QList<YamlNode> edits, node["edit"].items());
    for (const YamlNode &entry : edits) {
        KINDLING_TRY(entry.allowOnly({"replace", "with"}));
        Answer::Edit &edit = answer.edits.emplace_back();
        KINDLING_ASSIGN(edit.before, entry["replace"].text());
        KINDLING_ASSIGN(edit.after, entry["with"].textOr({}));
    }
    KINDLING_ASSIGN(const QList<YamlNode> settings, node["settings"].entries());
    for (const YamlNode &entry : settings) {
        KINDLING_ASSIGN(const QString value, entry.text());
        answer.settings << entry.name() + '=' + value;
    }
    if (node["arguments"].exists()) {
        KINDLING_ASSIGN(answer.arguments, node["arguments"].text());
    }
    for (const auto &[entry, count] :
         {std::pair{node["gpus"], &answer.gpus}, {node["stop_after"], &answer.stopAfter}}) {
        if (entry.exists()) {
            KINDLING_ASSIGN(*count, entry.integer(1, 1'000'000));
        }
    }
    return answer;
}

} // namespace

Result<QString> readFileName(const YamlNode &node, const Source &source)
{
    KINDLING_ASSIGN(const QString name, node.text());
    if (QString path = source.findFile(name); !path.isEmpty())
        return path;
    return node.refuse(Tr::tr("the course has no file \"%1\".").arg(name),
                       Tr::tr("Paths are relative to its episodes folder."));
}

Result<QString> Answer::applyEdits(QString text) const
{
    for (const auto &[before, after] : edits) {
        if (before.isEmpty() || !text.contains(before))
            return fail(Error::Kind::Input, Tr::tr("the file has no \"%1\" to replace.").arg(before));
        text.replace(before, after);
    }
    return text;
}

Result<OtherAnswers> OtherAnswers::read(const YamlNode &exercise, const QStringList &keys, const Source &source)
{
    OtherAnswers answers;
    KINDLING_ASSIGN(const QList<YamlNode> right, exercise["right"].items());
    for (const YamlNode &entry : right) {
        KINDLING_ASSIGN(answers.right.emplace_back(), readAnswer(entry, keys, source));
    }
    KINDLING_ASSIGN(const QList<YamlNode> wrong, exercise["wrong"].items());
    for (const YamlNode &entry : wrong) {
        WrongAnswer &mistake = answers.wrong.emplace_back();
        KINDLING_ASSIGN(mistake.answer, readAnswer(entry, keys + QStringList{"when", "say"}, source));
        KINDLING_ASSIGN(mistake.message, entry["say"].text());
        KINDLING_ASSIGN(mistake.symptoms, Goal::read(entry["when"], Goal::Success::Optional));
        if (mistake.symptoms.requirements().isEmpty())
            return entry.refuse(Tr::tr("a wrong answer needs `when`, which says how to recognise it."));
    }
    return answers;
}

GoalResult OtherAnswers::judge(const Goal &goal, const Evidence &evidence) const
{
    GoalResult verdict = goal.judge(evidence);
    if (verdict.passed)
        return verdict;
    const auto mistake =
        std::ranges::find_if(wrong, [&](const WrongAnswer &each) { return each.symptoms.judge(evidence).passed; });
    if (mistake != wrong.end()) {
        verdict.message = mistake->message;
        verdict.isKnownMistake = true;
    }
    return verdict;
}

Result<QList<RequiredRun>> readRequiredRuns(const YamlNode &list, const QStringList &keys, const Source &source)
{
    KINDLING_ASSIGN(const QList<YamlNode> entries, list.items());
    QList<RequiredRun> runs;
    for (const YamlNode &entry : entries) {
        RequiredRun &run = runs.emplace_back();
        KINDLING_ASSIGN(run.answer, readAnswer(entry, keys + QStringList{"ask", "goal"}, source));
        KINDLING_ASSIGN(run.request, entry["ask"].text());
        if (entry["goal"].exists()) {
            KINDLING_ASSIGN(run.goal, Goal::read(entry["goal"]));
        }
    }
    if (!runs.isEmpty() && std::ranges::count_if(runs, [](const RequiredRun &run) { return !run.goal; }) != 1)
        return list.refuse(Tr::tr("exactly one of these must have no goal. It stands for the exercise's own."));
    return runs;
}

} // namespace kindling::course
