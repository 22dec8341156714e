#include "app/core/classroom/judging.h"

#include "app/core/classroom/step_work.h"
#include "app/core/store/run_feed.h"
#include "base/files.h"

namespace kindling {
namespace {

constexpr qint64 judgedLogBytes = 1 << 20;

Result<QByteArray> textThatRan(const Run &run)
{
    return readFile(RunFolder(run.directory).copyOf(*run.spec.script()));
}

/// Two copies of a script that cannot both be read count as different.
bool differ(const Run &first, const Run &second)
{
    const RunSpec &spec = first.spec;
    if (spec.target != second.spec.target || spec.workload != second.spec.workload
        || spec.resources.allGpus() != second.spec.resources.allGpus())
        return true;
    if (!spec.script())
        return false;
    const Result<QByteArray> text = textThatRan(first);
    return !text || textThatRan(second) != *text;
}

/// The runs of one step that have ended, the oldest first.
class RunHistory
{
public:
    RunHistory(const course::RunExercise &exercise, QList<Run> runs) : m_exercise(exercise), m_runs(std::move(runs))
    {
        m_runs.removeIf(std::not_fn(canBeJudged));
        std::ranges::transform(m_runs, std::back_inserter(m_evidence), evidenceOf);
        for (qsizetype index = 0; index < m_runs.size(); ++index)
            m_verdicts << judgeAgainstGoal(index);
    }

    bool isComplete() const
    {
        return std::ranges::any_of(m_verdicts, &course::GoalResult::passed) && !firstMissingRun();
    }

    course::GoalResult verdictOnNewest() const
    {
        course::GoalResult verdict = m_verdicts.last();
        const qsizetype newest = m_runs.size() - 1;
        bool isNeeded = verdict.passed;
        QList<bool> met;
        for (const course::RequiredRun &required : m_exercise.requiredRuns) {
            met << firstToMeet(required).has_value();
            isNeeded |= firstToMeet(required) == newest;
        }
        if (isNeeded && !verdict.passed) // this run was not meant to meet the goal
            verdict.met.fill(true,
                             std::ranges::any_of(m_verdicts, &course::GoalResult::passed) ? verdict.met.size() : 0);
        verdict.met = met + verdict.met;
        const course::RequiredRun *missing = firstMissingRun();
        if (isNeeded && missing)
            return {.message = Tr::tr("That run counts. Next: %1").arg(askFor(*missing)),
                    .met = verdict.met,
                    .counts = true};
        if (isNeeded)
            return {.passed = true, .met = verdict.met};
        if (missing && missing->goal && !verdict.isKnownMistake && m_runs.last().summary.status != Status::Failed)
            verdict.message = Tr::tr("The step needs another run. %1").arg(askFor(*missing));
        return verdict;
    }

    /// From the newest run that the guess is about.
    std::optional<double> resultFor(const course::GuessPrompt &guess) const
    {
        for (qsizetype index = m_runs.size() - 1; index >= 0; --index) {
            if (guess.requiredRun && !countsAs(index, m_exercise.requiredRuns[*guess.requiredRun]))
                continue;
            return withBaseline(index)
                .transform([&](const auto &seen) { return guess.reading.takeFrom(seen); })
                .value_or(std::nullopt); // the verdict reports a failure
        }
        return std::nullopt;
    }

private:
    QString askFor(const course::RequiredRun &missing) const
    {
        const bool needsStarter = missing.answer.fromStarter && m_evidence.last() && m_evidence.last()->isEdited;
        return needsStarter ? Tr::tr("%1 Reset, at the top, brings the starter back.").arg(missing.request)
                            : missing.request;
    }

    course::GoalResult judgeAgainstGoal(qsizetype index) const
    {
        const bool lacksSecond = comparesAnyTwo(m_exercise) && std::ranges::none_of(m_runs, [&](const Run &other) {
                                     return other.id != m_runs[index].id && differ(m_runs[index], other);
                                 });
        if (lacksSecond)
            return {.message = Tr::tr("That is one run. Change something, and run it again to compare the two.")};
        const Result<course::Evidence> evidence = withBaseline(index);
        return evidence ? m_exercise.answers.judge(m_exercise.goal, *evidence)
                        : course::GoalResult{.message = evidence.error().text()};
    }

    /// The baseline is the newest run on the same target that counts as the first of the required runs.
    Result<course::Evidence> withBaseline(qsizetype index) const
    {
        Result<course::Evidence> evidence = m_evidence[index];
        const std::optional<course::Goal> first = m_exercise.requiredRuns.value(0).goal;
        for (qsizetype other = 0; evidence && first && other < m_runs.size(); ++other) {
            if (m_runs[other].spec.target == m_runs[index].spec.target && meets(other, *first))
                evidence->baseline = m_evidence[other]->run;
        }
        return evidence;
    }

    bool meets(qsizetype index, const course::Goal &goal) const
    {
        return m_evidence[index] && goal.judge(*m_evidence[index]).passed;
    }

    bool countsAs(qsizetype index, const course::RequiredRun &required) const
    {
        return required.goal ? meets(index, *required.goal) : m_verdicts[index].passed;
    }

    std::optional<qsizetype> firstToMeet(const course::RequiredRun &required) const
    {
        for (qsizetype index = 0; index < m_runs.size(); ++index) {
            if (countsAs(index, required))
                return index;
        }
        return std::nullopt;
    }

    const course::RequiredRun *firstMissingRun() const
    {
        const auto missing =
            std::ranges::find_if(m_exercise.requiredRuns, [this](const auto &run) { return !firstToMeet(run); });
        return missing == m_exercise.requiredRuns.end() ? nullptr : &*missing;
    }

    const course::RunExercise &m_exercise;
    QList<Run> m_runs;
    QList<Result<course::Evidence>> m_evidence;
    QList<course::GoalResult> m_verdicts;
};

} // namespace

Result<course::Evidence> evidenceOf(const Run &record)
{
    KINDLING_ASSIGN(const QString log, readLogTail(RunFolder(record.directory).logFile(), judgedLogBytes));
    course::Evidence evidence{record, log};
    if (const Script *script = record.spec.script()) {
        if (const Result<QByteArray> starter = readFile(starterCopyOf(script->path)))
            evidence.isEdited = textThatRan(record) != *starter;
    }
    return evidence;
}

bool canBeJudged(const Run &run)
{
    return !run.needsCollecting() && run.summary.status != Status::Cancelled;
}

bool comparesAnyTwo(const course::RunExercise &exercise)
{
    return exercise.compares && exercise.requiredRuns.isEmpty();
}

Judgement judgeRuns(const course::RunExercise &exercise, const QList<Run> &runs)
{
    const RunHistory history(exercise, runs);
    Judgement judgement{.goalIsMet = history.isComplete(),
                        .awaitsRun = std::ranges::any_of(runs, &Run::needsCollecting)};
    if (!runs.isEmpty() && canBeJudged(runs.last()))
        judgement.latest = history.verdictOnNewest();
    if (exercise.prediction && exercise.prediction->choices.isEmpty())
        judgement.result = history.resultFor(*exercise.prediction);
    return judgement;
}

Judgement judgeRuns(const course::RunExercise &exercise, const course::StepProgress &progress, const RunStore &store)
{
    QStringList ids = progress.runs + QStringList{progress.earlierRun, progress.localRun, progress.clusterRun};
    ids.removeAll(QString());
    ids.removeDuplicates();
    QList<Run> runs;
    for (const QString &id : std::as_const(ids)) {
        if (Result<Run> run = store.folderOf(id).load())
            runs << *std::move(run);
    }
    std::ranges::sort(runs, {}, &Run::created);
    if (!progress.done || !progress.runs.isEmpty() || !exercise.prediction)
        return judgeRuns(exercise, runs);

    // The step was done in a release that kept no list of runs. There, a guess was about whichever run was the newest.
    course::RunExercise asItWas = exercise;
    asItWas.prediction->requiredRun.reset();
    return judgeRuns(asItWas, runs);
}

} // namespace kindling
