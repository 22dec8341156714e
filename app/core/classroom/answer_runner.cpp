#include "app/core/classroom/answer_runner.h"

#include "app/core/classroom/site_facts.h"
#include "app/core/classroom/step_work.h"
#include "app/core/store/targets.h"
#include "base/experiment_settings.h"

namespace kindling {
namespace {

Result<RunSpec> experimentRequest(const course::Step &step, const course::Answer &answer)
{
    const auto *exercise = step.as<course::ExperimentExercise>();
    if (!exercise && answer.settings.isEmpty())
        return fail(Error::Kind::Input,
                    Tr::tr("this step has nothing to run. Name another with step=, or an experiment with set=."));
    const Json own = !exercise ? Json::object() : answer.fromStarter ? exercise->settings : exercise->solution;
    KINDLING_ASSIGN(const YamlNode root, YamlNode::parse(qt(toText(own)), "set", 0));
    KINDLING_ASSIGN(const Experiment experiment, readSettings(root, answer.settings).and_then(experimentFrom));
    return RunSpec{.workload = experiment};
}

} // namespace

Result<Run> AnswerRunner::run(const course::Step &step, course::Answer answer)
{
    if (const course::RunExercise *exercise = step.runExercise()) { // so that two spellings of one run are equal
        answer.gpus = answer.gpus ? answer.gpus : exercise->gpusFor(answer.fromStarter);
        answer.fromStarter &= exercise->hasSolution;
        answer.target = answer.target.isEmpty() ? exercise->targets.first() : answer.target;
    }
    std::shared_future<Result<Run>> result;
    {
        const std::scoped_lock lock(m_runsMutex);
        const auto earlier = std::ranges::find_if(
            m_runs, [&](const auto &each) { return std::get<0>(each) == step.id && std::get<1>(each) == answer; });
        result = earlier != m_runs.end()
                     ? std::get<2>(*earlier)
                     : std::get<2>(m_runs.emplace_back(step.id, answer,
                                                       std::async(std::launch::deferred, [this, &step, answer] {
                                                           return carryOut(step, answer);
                                                       })));
    }
    return result.get();
}

Result<Run> AnswerRunner::carryOut(const course::Step &step, const course::Answer &answer)
{
    KINDLING_ASSIGN(const QString folder, newFolder());
    KINDLING_ASSIGN(const RunSpec request, requestFor(step, answer, folder));
    const auto lock = request.isOnCluster() ? std::unique_lock(m_clusterMutex) : std::unique_lock<std::mutex>();
    KINDLING_ASSIGN(ClaimedRun prepared, m_service->prepare(request));
    KINDLING_ASSIGN(Run run, m_service->drive(std::move(prepared), m_stop));
    if (!answer.stopAfter)
        return run;
    KINDLING_ASSIGN(ClaimedRun resumed, RunService::prepareResume(RunFolder(run.directory)));
    return m_service->drive(std::move(resumed), m_stop);
}

Result<RunSpec> AnswerRunner::requestFor(const course::Step &step, const course::Answer &answer,
                                         const QString &folder) const
{
    const auto *script = step.as<course::ScriptExercise>();
    KINDLING_ASSIGN(RunSpec request,
                    script ? scriptRequest(*script, answer, folder, m_site) : experimentRequest(step, answer));
    const course::RunExercise exercise =
        step.runExercise() ? *step.runExercise() : course::RunExercise{.targets = {"virtual:a100"}};
    const bool asJob = answer.target.startsWith("cluster") || request.isBatchScript();
    KINDLING_ASSIGN(const Target here,
                    parseTarget(answer.target.isEmpty() || asJob ? exercise.targets.first() : answer.target, "on"));
    request.target = here;
    request.dry = answer.dry.value_or(exercise.dry);
    request.stopAfter = answer.stopAfter;
    request.resources.gpus = answer.gpus > 1 ? answer.gpus : std::nullopt;
    if (asJob)
        moveToCluster(request, m_site, cardOf(here));
    if (asJob && step.runExercise())
        KINDLING_TRY(adaptToCluster(request, step, m_site, cardOf(here)));
    else
        adaptToLaptop(request, exercise);
    return request;
}

Result<AnswerRunner::Typed> AnswerRunner::type(const course::TerminalTask &task, const QStringList &commands)
{
    KINDLING_ASSIGN(const QString folder, newFolder());
    const std::scoped_lock lock(m_clusterMutex);
    TerminalStep terminal({task}, m_site, sharedLogins(m_service), folder);
    Typed typed;
    KINDLING_ASSIGN(typed.printed, terminal.run("true", m_stop));
    KINDLING_ASSIGN(typed.before, terminal.judge(typed.printed, m_stop));
    for (const QString &command : commands) {
        KINDLING_ASSIGN(const QString more, terminal.run(withSiteFacts(command, m_site), m_stop));
        typed.printed += more;
    }
    KINDLING_ASSIGN(typed.after, terminal.judge(typed.printed, m_stop));
    return typed;
}

Result<QString> AnswerRunner::newFolder()
{
    if (!m_files.isValid())
        return fail(Error::Kind::Storage, Tr::tr("Cannot make a temporary folder: %1.").arg(m_files.errorString()));
    return m_files.filePath(QString::number(++m_folders));
}

} // namespace kindling
