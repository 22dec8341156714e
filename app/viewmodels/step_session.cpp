#include "app/viewmodels/step_session.h"

#include "app/core/analysis/diagnosis/diagnosis.h"
#include "app/core/classroom/judging.h"
#include "app/core/classroom/site_facts.h"
#include "app/core/classroom/step_work.h"
#include "app/viewmodels/experiment_session.h"
#include "app/viewmodels/script_session.h"
#include "base/experiment_settings.h"
#include "base/installation.h"

namespace kindling {

using course::StepProgress;

StepSession::StepSession(AppContext &context, const course::Course &course, const course::Step &step,
                         ProgressStore &progress, StepTerminal *terminal)
    : m_context(context),
      m_course(course),
      m_step(step),
      m_progress(progress),
      m_terminal(terminal),
      m_site(siteFor(step, context.cluster))
{
    if (terminal)
        connect(terminal, &StepTerminal::judged, this, &StepSession::recordAttempt);
    if (const Result<> opened = step.runExercise() ? openRunExercise() : Result<>(); !opened)
        m_problem = opened.error();
    diagnoseLogOnceDone();
    connect(&progress, &ProgressStore::changed, this, [this] {
        diagnoseLogOnceDone();
        emit changed();
    });
}

QString StepSession::folderOf(const course::Course &course, const course::Step &step)
{
    QStringList parts{"work", course.id, step.id.section('/', 0, 0), step.id.section('/', 1)};
    return installation::home(parts.replaceInStrings(QRegularExpression(R"(\A\.|:)"), "_").join('/'));
}

Result<> StepSession::openRunExercise()
{
    const course::RunExercise &exercise = *m_step.runExercise();
    for (const QString &id : exercise.targets) {
        KINDLING_ASSIGN(m_targets.emplace_back(), parseTarget(id, m_step.id));
    }
    if (hasRealGpu() && !exercise.dry)
        m_targets << Cuda();

    KINDLING_ASSIGN(m_runSession, makeRunSession());
    m_runSession->setClusterAdapter([this](RunSpec &request, const Site &site) {
        return adaptToCluster(request, m_step, site, cardOf(m_runSession->state().target));
    });
    m_runSession->setLaptopAdapter([&exercise](RunSpec &request) { adaptToLaptop(request, exercise); });
    m_runSession->setSpread(exercise.gpusFor(/*isStarter=*/true).value_or(1), {});
    m_runSession->saveChangesTo(m_progress, m_step.id);
    connect(m_runSession.get(), &RunSession::resultsChanged, this, &StepSession::judgeEndedRuns);

    // The exercise works without a recording, and the Workshop page reports a membership that cannot be read.
    const std::optional<Membership> joined = Membership::load().value_or(std::nullopt);
    if (joined && joined->recordedSteps.contains(m_step.id) && QDir(joined->coursePath()) == QDir(m_course.folder))
        m_recordedIn = joined;
    return {};
}

Result<std::unique_ptr<RunSession>> StepSession::makeRunSession() const
{
    const course::RunExercise &exercise = *m_step.runExercise();
    const StepProgress saved = progress();
    const auto savedTarget = std::ranges::find(m_targets, saved.target, &Target::id);
    RunSession::State state{.title = m_step.title,
                            .target = savedTarget == m_targets.end() ? m_targets.value(0, Cpu()) : *savedTarget,
                            .dry = exercise.dry,
                            .localRun = saved.localRun,
                            .clusterRun = saved.clusterRun,
                            .compares = exercise.compares,
                            .earlierRun = exercise.compares ? saved.earlierRun : QString(),
                            .keepsEveryRun = !exercise.requiredRuns.isEmpty(),
                            .runs = saved.runs};
    if (const auto *experiment = m_step.as<course::ExperimentExercise>()) {
        // The lesson's own settings, with the student's values for the controls that it still offers.
        state.settings = experiment->settings;
        for (const auto &control : experiment->controls)
            restoreSetting(state.settings, *control.setting, saved.settings);
        return std::make_unique<ExperimentSession>(m_context, state, /*predicts=*/false);
    }
    const course::ScriptExercise &script = *m_step.as<course::ScriptExercise>();
    const QString folder = folderOf(m_course, m_step);
    KINDLING_ASSIGN(auto file, layOutFiles(script, folder, m_site).and_then(ScriptFile::open));
    state.settings = saved.settings.contains("arguments") ? saved.settings : Json{{"arguments", script.arguments}};
    auto session = std::make_unique<ScriptSession>(m_context, state, std::move(file), folder + '/' + script.runs);
    session->setHidesFindings(script.hidesFindings);
    return session;
}

void StepSession::preferTab(const QString &title)
{
    if (const Result<> saved = m_context.settings.set("tab", title); !saved)
        emit failed(saved.error().text());
}

void StepSession::markRead()
{
    if (m_step.isTextOnly())
        markDone();
}

void StepSession::answer(const course::Quiz::Answer &answer)
{
    m_progress.update(m_step.id, [answer](StepProgress &step) {
        step.answer = answer.markdown;
        step.done = step.done || answer.correct;
    });
}

void StepSession::pickLine(int index)
{
    const course::LogExercise &log = *m_step.as<course::LogExercise>();
    recordAttempt({log.lines.value(index).contains(log.rightLine),
                   tr("You picked line %1. Look for the first thing that went wrong, and not for its consequences.")
                       .arg(index + 1)});
}

void StepSession::guess(double value)
{
    m_progress.update(m_step.id, [value](StepProgress &step) { step.guess = value; });
}

void StepSession::showRecording(bool shown)
{
    m_replaying.cancel();
    emit recordingChanged(std::nullopt);
    if (!shown || !m_recordedIn)
        return;
    m_replaying.start([joined = *m_recordedIn, id = m_step.id](const std::stop_token &) { return joined.replay(id); },
                      [this](const Result<RunSnapshot> &recording) {
                          recording ? emit recordingChanged(*recording) : emit failed(recording.error().text());
                      });
}

void StepSession::judgeEndedRuns()
{
    QStringList ended;
    for (const RunSnapshot *run : {m_runSession->local(), m_runSession->cluster()}) {
        if (run && canBeJudged(run->record) && canBeJudged(m_runSession->latest()->record))
            ended << run->record.id;
    }
    if (std::exchange(m_judgedRuns, ended) == ended)
        return;
    m_judging.cancel();
    clearVerdict();
    if (ended.isEmpty())
        return;
    StepProgress runs;
    m_runSession->state().saveTo(runs);
    m_judging.start([store = m_context.runs.store(), exercise = *m_step.runExercise(),
                     runs](const std::stop_token &) { return judgeRuns(exercise, runs, store); },
                    [this](const Judgement &judgement) {
                        m_result = judgement.result;
                        if (judgement.goalIsMet)
                            markDone();
                        setVerdict(judgement.latest);
                    });
}

void StepSession::recordAttempt(const course::GoalResult &verdict)
{
    if (verdict.passed)
        markDone();
    else if (!progress().done)
        m_progress.update(m_step.id, [](StepProgress &step) { ++step.misses; });
    setVerdict(verdict);
}

void StepSession::diagnoseLogOnceDone()
{
    if (const auto *log = m_step.as<course::LogExercise>(); log && !m_diagnosis && progress().done)
        m_diagnosis = diagnose({.more = log->lines.join('\n'), .site = m_site});
}

void StepSession::setVerdict(std::optional<course::GoalResult> verdict)
{
    m_verdict = std::move(verdict);
    if (m_verdict)
        m_verdict->message = withSiteFacts(m_verdict->message, m_site);
    emit changed();
}

void StepSession::markDone()
{
    if (!progress().done)
        m_progress.update(m_step.id, [](StepProgress &step) { step.done = true; });
}

} // namespace kindling
