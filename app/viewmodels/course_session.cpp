#include "app/viewmodels/course_session.h"

#include "app/core/classroom/judging.h"
#include "app/core/classroom/site_facts.h"

namespace kindling {

CourseSession::CourseSession(AppContext &context, course::Course course)
    : m_context(context), m_course(std::move(course)), m_progress(m_course.id)
{
    // A run that another process drives ends without a signal here.
    m_nextJudging.setSingleShot(true);
    m_nextJudging.setInterval(std::chrono::seconds(2));
    m_nextJudging.callOnTimeout(this, [this] { judgeSteps(m_pendingSteps); });
    connect(&context.runs, &BackgroundRuns::runsChanged, this, [this] { judgeSteps(m_course.steps()); });
    connect(&m_progress, &ProgressStore::changed, this, &CourseSession::updateDoneSteps);
    connect(&m_progress, &ProgressStore::failed, this, &CourseSession::failed);
}

void CourseSession::begin()
{
    if (const Result<> loaded = m_progress.load(); !loaded)
        emit failed(loaded.error().text());
    open(m_progress.currentStep());
    judgeSteps(m_course.steps());
}

void CourseSession::open(const QString &stepId)
{
    const auto &episodes = std::as_const(m_course.episodes);
    // The open step is opened again if its text was written for another cluster.
    const bool isOpen =
        m_step && stepId == this->stepId() && m_step->site().id == siteFor(m_step->step(), m_context.cluster).id;
    if (episodes.isEmpty() || isOpen)
        return;
    const auto episode = std::ranges::find(episodes, stepId.section('/', 0, 0), &course::Episode::id);
    const course::Step *step = m_course.findStep(stepId);
    openStep(step ? *step : (episode == episodes.end() ? episodes.first() : *episode).steps.first());
}

void CourseSession::move(qsizetype offset)
{
    const QList<const course::Step *> steps = m_course.steps();
    const qsizetype index = std::ranges::find(steps, stepId(), &course::Step::id) - steps.begin() + offset;
    if (index >= steps.size())
        emit finished();
    else if (index >= 0)
        openStep(*steps[index]);
}

void CourseSession::resetStep()
{
    const course::Step &step = m_step->step();
    closeStep(); // this saves the file
    m_terminals.erase(step.id);
    if (const auto *script = step.as<course::ScriptExercise>()) {
        QFile edited(StepSession::folderOf(m_course, step) + '/' + QFileInfo(script->file).fileName());
        const QString kept = edited.fileName() + QDateTime::currentDateTime().toString(".yyyyMMdd-HHmmsszzz");
        if (edited.exists() && !edited.rename(kept))
            emit failed(tr("Cannot rename %1: %2.").arg(edited.fileName(), edited.errorString()));
    }
    const bool needsSeveralRuns = step.runExercise() && !step.runExercise()->requiredRuns.isEmpty();
    m_progress.update(step.id, [needsSeveralRuns](course::StepProgress &progress) {
        // A student who fixed the starter before running it can go back, and the fixed run still counts.
        const QStringList runs = needsSeveralRuns && !progress.done ? progress.runs : QStringList();
        progress = {};
        progress.runs = runs;
    });
    judgeSteps(m_course.steps()); // drops any pending verdict on the old runs
    openStep(step);
}

void CourseSession::openStep(const course::Step &step)
{
    closeStep();
    m_progress.setCurrentStep(step.id);
    m_step = std::make_unique<StepSession>(m_context, m_course, step, m_progress, terminalFor(step));
    connect(m_step.get(), &StepSession::failed, this, &CourseSession::failed);
    emit stepOpened();
}

StepTerminal *CourseSession::terminalFor(const course::Step &step)
{
    const auto *exercise = step.as<course::TerminalExercise>();
    if (!exercise)
        return nullptr;
    std::unique_ptr<StepTerminal> &terminal = m_terminals[step.id];
    if (const Site site = siteFor(step, m_context.cluster); !terminal || terminal->step().site().id != site.id) {
        terminal = std::make_unique<StepTerminal>(std::make_shared<TerminalStep>(
            *exercise, site, sharedLogins(m_context.runs.service()), StepSession::folderOf(m_course, step)));
        connect(terminal.get(), &StepTerminal::judged, this, [this, id = step.id](const course::GoalResult &verdict) {
            if (verdict.passed)
                m_progress.update(id, [](course::StepProgress &progress) { progress.done = true; });
        });
    }
    return terminal.get();
}

void CourseSession::closeStep()
{
    if (!m_step)
        return;
    emit stepClosing();
    m_step.reset();
}

void CourseSession::judgeSteps(const QList<const course::Step *> &steps)
{
    QMap<QString, std::pair<course::RunExercise, course::StepProgress>> undecided;
    for (const course::Step *step : steps) {
        if (step->runExercise() && !isDone(step->id))
            undecided[step->id] = {*step->runExercise(), m_progress.step(step->id)};
    }
    m_nextJudging.stop();
    m_judging.start(
        [undecided, store = m_context.runs.store()](const std::stop_token &) {
            QMap<QString, Judgement> judgements;
            for (const auto &[id, step] : undecided.asKeyValueRange())
                judgements[id] = judgeRuns(step.first, step.second, store);
            return judgements;
        },
        [this](const QMap<QString, Judgement> &judgements) {
            m_pendingSteps.clear();
            for (const auto &[id, judgement] : judgements.asKeyValueRange()) {
                if (judgement.goalIsMet)
                    m_progress.update(id, [](course::StepProgress &progress) { progress.done = true; });
                else if (judgement.awaitsRun)
                    m_pendingSteps << m_course.findStep(id);
            }
            if (!m_pendingSteps.isEmpty())
                m_nextJudging.start();
        });
}

void CourseSession::updateDoneSteps()
{
    QSet<QString> done;
    for (const course::Step *step : m_course.steps()) {
        if (isDone(step->id))
            done << step->id;
    }
    if (std::exchange(m_doneSteps, done) != done)
        emit doneStepsChanged();
}

} // namespace kindling
