#include "app/core/classroom/proofs.h"

#include "app/core/analysis/diagnosis/diagnosis.h"
#include "app/core/analysis/summary.h"
#include "app/core/classroom/judging.h"
#include "app/core/store/targets.h"

namespace kindling {
namespace {

using namespace course;

std::unexpected<Error> disproved(const QString &message)
{
    return fail(Error::Kind::Input, message);
}

Result<> withPrefix(const QString &prefix, const Result<> &result)
{
    return result.transform_error([&](Error error) {
        error.message.prepend(prefix + ": ");
        return error;
    });
}

Result<> canBeRun(const Step &step)
{
    const QString needs = step.runExercise() ? step.runExercise()->needs : QString();
    if (needs.isEmpty())
        return {};
    return fail(Error::Kind::MissingData,
                (needs == "gpu" ? Tr::tr("%1 needs a real GPU.") : Tr::tr("%1 needs the network.")).arg(step.id));
}

struct Tried
{
    GoalResult verdict;
    QString details; ///< for the author
};

/// Reports every answer that is judged otherwise than its author says.
Result<> proveOtherAnswers(const OtherAnswers &answers, const std::function<Result<Tried>(const Answer &)> &attempt)
{
    QStringList problems;
    for (const auto &[index, answer] : std::views::enumerate(answers.right)) {
        const QString name = Tr::tr("right answer %1").arg(index + 1);
        const Result<Tried> tried = attempt(answer);
        if (!tried)
            return withPrefix(name, std::unexpected(tried.error()));
        if (!tried->verdict.passed)
            problems << Tr::tr("%1 does not meet the goal. %2 (%3)").arg(name, tried->verdict.message, tried->details);
    }
    for (const auto &[index, mistake] : std::views::enumerate(answers.wrong)) {
        const QString name = Tr::tr("wrong answer %1").arg(index + 1);
        const Result<Tried> tried = attempt(mistake.answer);
        if (!tried)
            return withPrefix(name, std::unexpected(tried.error()));
        if (tried->verdict.passed)
            problems << Tr::tr("%1 meets the goal. (%2)").arg(name, tried->details);
        else if (tried->verdict.message != mistake.message)
            problems << Tr::tr("%1 does not get its own message, but this one: %2 (%3)")
                            .arg(name, tried->verdict.message, tried->details);
    }
    return problems.isEmpty() ? Result<>() : disproved(problems.join(' '));
}

Result<> proveQuiz(const Quiz &quiz)
{
    for (const Quiz::Answer &answer : quiz.answers) {
        if (!answer.correct && answer.reason.trimmed().isEmpty())
            return disproved(Tr::tr("the answer \"%1\" does not say why it is wrong.").arg(answer.markdown));
    }
    return {};
}

Result<> proveLog(const LogExercise &exercise)
{
    KINDLING_ASSIGN(const Diagnosis diagnosis, diagnose({.logFile = exercise.file}));
    const QString found = qt(diagnosis.cause.value_or(Cause("none")).id());
    if (!exercise.cause.isEmpty() && found != exercise.cause)
        return disproved(Tr::tr("the log's diagnosis is %1, not %2.").arg(found, exercise.cause));
    return {};
}

Result<> proveTerminal(const TerminalTask &task, AnswerRunner &runner)
{
    const auto attempt = [&](const Answer &answer) -> Result<Tried> {
        KINDLING_ASSIGN(const AnswerRunner::Typed typed, runner.type(task, answer.commands));
        if (typed.before.passed)
            return disproved(Tr::tr("the goal is met before any command is typed."));
        return Tried{typed.after, Tr::tr("It last printed: %1").arg(typed.printed.right(300).simplified())};
    };
    KINDLING_ASSIGN(const Tried solved, attempt({.commands = task.solution}));
    if (!solved.verdict.passed)
        return disproved(
            Tr::tr("the solution does not meet the goal. %1 %2").arg(solved.verdict.message, solved.details));
    return proveOtherAnswers(task.answers, attempt);
}

QString detailsOf(const Run &run)
{
    const auto &facts = run.summary.facts;
    return summary::headline(run) + (facts ? ' ' + Tr::tr("Facts: %1").arg(qt(toText(*facts))) : QString());
}

class RunExerciseProof
{
public:
    RunExerciseProof(const Step &step, AnswerRunner &runner)
        : m_step(step), m_exercise(*step.runExercise()), m_runner(runner)
    {}

    Result<> prove()
    {
        for (const QString &target : m_exercise.targets)
            KINDLING_TRY(parseTarget(target, "on"));
        KINDLING_TRY(canBeRun(m_step));
        KINDLING_TRY(makeEarlierRuns());
        KINDLING_TRY(proveSolution());
        return proveOtherAnswers(m_exercise.answers, std::bind_front(&RunExerciseProof::attempt, this));
    }

private:
    Result<Run> run(Answer answer, const Goal &goal)
    {
        if (answer.target.isEmpty() && goal.needsCluster())
            answer.target = "cluster";
        return m_runner.run(m_step, answer);
    }

    Result<Tried> attempt(const Answer &answer)
    {
        KINDLING_ASSIGN(const Run made, run(answer, m_exercise.goal));
        const Judgement judgement = judgeRuns(m_exercise, m_earlier + QList{made});
        m_result = judgement.result;
        return Tried{judgement.latest.value_or(GoalResult()), detailsOf(made)};
    }

    /// Those that a student makes before the solution's. They must not be enough.
    Result<> makeEarlierRuns()
    {
        for (const RequiredRun &required : m_exercise.requiredRuns) {
            if (!required.goal)
                continue;
            KINDLING_ASSIGN(const Run made, run(required.answer, *required.goal));
            KINDLING_ASSIGN(const Evidence evidence, evidenceOf(made));
            if (const GoalResult verdict = required.goal->judge(evidence); !verdict.passed)
                return disproved(Tr::tr("the run for \"%1\" does not meet its goal. %2 (%3)")
                                     .arg(required.request, verdict.message, detailsOf(made)));
            m_earlier << made;
        }
        if (m_exercise.hasSolution || comparesAnyTwo(m_exercise)) {
            const Goal goal = m_exercise.hasSolution ? m_exercise.goal : Goal();
            KINDLING_ASSIGN(const Run starter, run({.fromStarter = true}, goal));
            if (!std::ranges::contains(m_earlier, starter.id, &Run::id))
                m_earlier << starter;
        }
        if (judgeRuns(m_exercise, m_earlier).goalIsMet)
            return disproved(Tr::tr("the starter already meets the goal."));
        return {};
    }

    Result<> proveSolution()
    {
        Answer solution = m_exercise.solutionRun();
        if (comparesAnyTwo(m_exercise) && !m_exercise.hasSolution && !m_exercise.goal.needsCluster())
            solution.target = m_exercise.targets.last();
        KINDLING_ASSIGN(const Tried solved, attempt(solution));
        if (!solved.verdict.passed)
            return disproved((m_exercise.hasSolution
                                  ? Tr::tr("the solution does not meet the goal. %1 (%2)")
                                  : Tr::tr("it has no solution, and does not meet the goal as it is. %1 (%2)"))
                                 .arg(solved.verdict.message, solved.details));
        if (m_exercise.prediction && m_exercise.prediction->choices.isEmpty() && !m_result)
            return disproved(Tr::tr("the run does not give the number that is to be predicted."));
        KINDLING_ASSIGN(const Run alone, run(solution, m_exercise.goal));
        if (m_exercise.requiredRuns.size() > 1 && judgeRuns(m_exercise, {alone}).goalIsMet)
            return disproved(Tr::tr("it asks for several runs, and the solution's alone is enough."));
        return {};
    }

    const Step &m_step;
    const RunExercise &m_exercise;
    AnswerRunner &m_runner;
    QList<Run> m_earlier;
    std::optional<double> m_result; ///< of the latest attempt
};

} // namespace

Result<> proveExercise(const Step &step, AnswerRunner &runner)
{
    return std::visit(
        Overloaded{[](std::monostate) { return Result<>(); }, [](const Quiz &quiz) { return proveQuiz(quiz); },
                   [](const LogExercise &log) { return proveLog(log); },
                   [&](const RunExercise &) { return RunExerciseProof(step, runner).prove(); },
                   [&](const TerminalExercise &terminal) -> Result<> {
                       KINDLING_TRY(proveTerminal(terminal, runner));
                       return terminal.onSite ? withPrefix("on_site", proveTerminal(*terminal.onSite, runner))
                                              : Result<>();
                   }},
        step.exercise);
}

Result<> proveFigure(const Figure &figure, const Step &own, const Course &course, AnswerRunner &runner)
{
    const QString id = figure.step.isEmpty()       ? own.id
                       : figure.step.contains('/') ? figure.step
                                                   : own.id.section('/', 0, 0) + '/' + figure.step;
    const Step *step = course.findStep(id);
    if (!step)
        return disproved(Tr::tr("there is no step %1.").arg(id));
    if (step->isTextOnly() && step->exerciseLine > 0)
        return fail(Error::Kind::MissingData, Tr::tr("the exercise of %1 could not be read.").arg(id));
    KINDLING_TRY(canBeRun(*step));
    Answer answer = figure.run;
    if (answer.target.isEmpty() && step->as<ScriptExercise>() && step->runExercise()->goal.needsCluster())
        answer.target = "cluster";
    KINDLING_ASSIGN(const Run run, runner.run(*step, answer));
    KINDLING_ASSIGN(const Evidence evidence, evidenceOf(run));
    const std::optional<double> value = figure.reading.takeFrom(evidence);
    if (!value)
        return disproved(Tr::tr("the run does not give this figure. (%1)").arg(detailsOf(run)));
    if (!figure.holdsFor(*value))
        return disproved(Tr::tr("the text says %1, and the run gives %2.")
                             .arg(Quantity::format(figure.quoted.value(), figure.quoted.unit),
                                  Quantity::format(*value, figure.quoted.unit)));
    return {};
}

} // namespace kindling
