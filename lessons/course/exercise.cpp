#include "lessons/course/exercise.h"

#include "base/experiment_settings.h"
#include "base/suggestion.h"

#include <QRegularExpression>

namespace kindling::course {
namespace {

std::unexpected<Error> refuse(const Block &div, const QString &source, const QString &problem)
{
    return fail(Error::Kind::Input, QString("%1:%2: %3").arg(source, QString::number(div.line), problem));
}

Result<QList<ExperimentExercise::Control>> readControls(const YamlNode &node)
{
    QStringList keys;
    for (const Knob &knob : allKnobs())
        keys << qt(knob.key);
    KINDLING_TRY(node.allowOnly(keys));
    KINDLING_ASSIGN(const QList<YamlNode> entries, node.entries());

    QList<ExperimentExercise::Control> controls;
    for (const YamlNode &entry : entries) {
        auto &control = controls.emplace_back();
        control.knob = findKnob(entry.name().toLower().toStdString());
        KINDLING_ASSIGN(const QList<YamlNode> offered, entry.items());
        for (const YamlNode &value : offered) {
            KINDLING_ASSIGN(control.values.emplace_back(), readKnobValue(*control.knob, value));
        }
    }
    return controls;
}

Result<Json> readSolution(const YamlNode &root)
{
    KINDLING_ASSIGN(const QList<YamlNode> entries, root["solution"].entries());
    QStringList overrides;
    for (const YamlNode &entry : entries) {
        if (!root["knobs"][entry.name()].exists())
            return entry.refuse(Tr::tr("the student has no such knob."), Tr::tr("Add it under knobs."));
        KINDLING_ASSIGN(const QString value, entry.text());
        KINDLING_TRY(readKnobValue(*findKnob(entry.name().toLower().toStdString()), entry));
        overrides << entry.name() + '=' + value;
    }
    return readSettings(root["experiment"], overrides);
}

} // namespace

Result<ExperimentExercise> readExperimentExercise(const Block &div, const QString &source)
{
    const auto code = std::ranges::find(div.children, Block::Type::Code, &Block::type);
    if (code == div.children.end())
        return refuse(div, source, Tr::tr("an experiment needs a block of YAML."));
    KINDLING_ASSIGN(const YamlNode root, YamlNode::parse(code->text, source, code->line + 1));
    KINDLING_TRY(root.allowOnly({"experiment", "knobs", "on", "dry", "show", "goal", "solution"}));

    ExperimentExercise exercise;
    KINDLING_ASSIGN(exercise.settings, readSettings(root["experiment"]));
    KINDLING_ASSIGN(exercise.controls, readControls(root["knobs"]));
    KINDLING_ASSIGN(exercise.places, root["on"].texts());
    KINDLING_ASSIGN(exercise.dry, root["dry"].booleanOr(false));
    KINDLING_ASSIGN(exercise.tab, root["show"].exists() ? root["show"].choice(resultTabs()) : resultTabs().first());
    KINDLING_ASSIGN(exercise.goal, Goal::read(root["goal"]));
    KINDLING_ASSIGN(exercise.solution, readSolution(root));
    if (exercise.places.isEmpty())
        exercise.places << "cpu";
    return exercise;
}

Result<Quiz> readQuiz(const Block &div, const QString &source)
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
    if (quiz.answers.size() < 2 || std::ranges::none_of(quiz.answers, &Quiz::Answer::correct))
        return refuse(
            div, source,
            Tr::tr("a quiz needs two answers or more, as \"- [ ] text\", and a right one, as \"- [x] text\"."));
    return quiz;
}

} // namespace kindling::course
