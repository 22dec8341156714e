#include "app/core/classroom/workshop/rehearsal.h"

#include "app/core/analysis/summary.h"
#include "app/core/classroom/judging.h"
#include "app/core/classroom/step_work.h"
#include "app/core/classroom/workshop/making.h"
#include "app/core/classroom/workshop/membership.h"

#include "app/core/store/run_store.h"
#include "app/core/store/targets.h"
#include "base/experiment_settings.h"
#include "base/installation.h"
#include "base/units.h"

#include <QDir>

#include <future>

namespace kindling {
namespace {

using namespace course;
using State = Rehearsal::State;

/// True if the step needs a cluster, or has a size that is meant for a real GPU.
bool isForCluster(const Step &step)
{
    const auto *experiment = step.as<ExperimentExercise>();
    const auto *script = step.as<ScriptExercise>();
    return (experiment && (experiment->goal.needsCluster() || !experiment->fullSize.isEmpty()))
           || (script
               && (script->goal.needsCluster() || script->fullSize
                   || kindOfFile(script->file) == FileKind::BatchScript));
}

Result<RunSpec> solutionOf(const Step &step, const Site &site)
{
    RunSpec request;
    if (const auto *script = step.as<ScriptExercise>()) {
        const QString folder = installation::home("workshops/.rehearsal/" + site.id + '/' + step.id);
        QDir(folder).removeRecursively();
        KINDLING_ASSIGN(request, scriptRequest(*script, script->solutionRun(), folder, site));
    } else {
        KINDLING_ASSIGN(request.workload, experimentFrom(step.as<ExperimentExercise>()->solution));
    }
    KINDLING_ASSIGN(const Target here, parseTarget(step.runExercise()->targets.first(), "on"));
    request.title = Tr::tr("Rehearsal: %1").arg(step.title);
    request.dry = step.runExercise()->dry;
    request.resources.gpus = step.runExercise()->gpusFor(/*isStarter=*/false);
    moveToCluster(request, site, cardOf(here));
    KINDLING_TRY(adaptToCluster(request, step, site, cardOf(here)));
    return request;
}

class StepRehearser
{
public:
    StepRehearser(RunService &service, Site site, std::function<void()> changed, std::stop_token stop)
        : m_service(service), m_site(std::move(site)), m_changed(std::move(changed)), m_stop(std::move(stop))
    {}

    void rehearse(const Step &step, Rehearsal::Entry &entry)
    {
        entry.state = State::Skipped;
        if (step.runExercise()->needs == "gpu" && m_site.virtualGpus) {
            entry.message = Tr::tr("It needs a real GPU.");
        } else if (!m_stop.stop_requested()) {
            entry.state = State::Running;
            m_changed();
            const Result<> result =
                run(step, entry).and_then([&](const Run &record) { return judge(step, record, entry); });
            entry.state = result ? State::Passed : m_stop.stop_requested() ? State::Skipped : State::Failed;
            if (!result)
                entry.message = result.error().text();
        }
        m_changed();
    }

private:
    Result<Run> run(const Step &step, Rehearsal::Entry &entry)
    {
        KINDLING_ASSIGN(const RunSpec solution, solutionOf(step, m_site));
        KINDLING_ASSIGN(ClaimedRun claimed, m_service.prepare(solution));
        const RunFolder folder = claimed.folder;
        entry.run = folder.id();
        const std::stop_callback cancel(m_stop, [&] { std::ignore = folder.requestCancel(); });
        auto driving = std::async(std::launch::async, [&] { return m_service.drive(std::move(claimed)); });
        while (driving.wait_for(std::chrono::milliseconds(500)) != std::future_status::ready) {
            const QString now = folder.load().transform(summary::headline).value_or(entry.message);
            if (std::exchange(entry.message, now) != now)
                m_changed();
        }
        return driving.get();
    }

    Result<> judge(const Step &step, const Run &record, Rehearsal::Entry &entry)
    {
        entry.message = summary::headline(record);
        entry.cause = record.summary.cause.transform([](const Cause &cause) { return qt(cause.id()); });
        entry.runSeconds = record.summary.elapsedSeconds;
        entry.queueSeconds = queueSecondsOf(record);
        KINDLING_ASSIGN(const course::Evidence evidence, evidenceOf(record));
        const course::GoalResult verdict = step.runExercise()->goal.withoutRatios().judge(evidence);
        if (verdict.passed)
            return {};
        return fail(Error::Kind::Scheduler, entry.message,
                    record.diagnosis.value_or(Diagnosis()).fix.value_or(verdict.message));
    }

    static std::optional<qint64> queueSecondsOf(const Run &run)
    {
        const auto waited = [&](qint64 start) { return std::max<qint64>(0, start - run.submission.submittedAt); };
        return run.attempts.value(0).startedAt.transform(waited);
    }

    RunService &m_service;
    Site m_site;
    std::function<void()> m_changed;
    std::stop_token m_stop;
};

} // namespace

QString Rehearsal::Entry::describeTimes() const
{
    const auto time = [](qint64 seconds) {
        return seconds < 60 ? Tr::tr("%1 s").arg(seconds) : formatSeconds(static_cast<double>(seconds));
    };
    QStringList sentences;
    if (queueSeconds)
        sentences << Tr::tr("Queued for %1.").arg(time(*queueSeconds));
    if (runSeconds)
        sentences << Tr::tr("Ran for %1.").arg(time(*runSeconds));
    return sentences.join(' ');
}

Checklist Rehearsal::checklist() const
{
    Checklist checks;
    for (const Entry &entry : entries)
        checks << Check{entry.step, entry.title, entry.state, entry.message, entry.describeTimes()};
    return checks;
}

QString Rehearsal::describe() const
{
    return Tr::tr("Passed: %1. Failed: %2. Skipped: %3.")
        .arg(count(State::Passed))
        .arg(count(State::Failed))
        .arg(count(State::Skipped));
}

Result<Rehearsal> rehearse(RunService &service, const Workshop &workshop, const QStringList &only,
                           const std::function<void(const Rehearsal &)> &changed, const std::stop_token &stop)
{
    KINDLING_ASSIGN(const Course course, workshop.loadCourse());
    const auto isNamed = [](const Step *step, const QString &id) {
        return step->id == id || step->id.startsWith(id + '/');
    };
    QList<const Step *> steps = course.steps();
    steps.removeIf([](const Step *step) { return !isForCluster(*step); });
    for (const QString &id : only) {
        if (std::ranges::none_of(steps, [&](const Step *step) { return isNamed(step, id); }))
            return fail(Error::Kind::Usage, Tr::tr("The workshop has no cluster exercise in \"%1\".").arg(id));
    }
    steps.removeIf([&](const Step *step) {
        return !only.isEmpty() && std::ranges::none_of(only, std::bind_front(isNamed, step));
    });

    Rehearsal rehearsal;
    for (const Step *step : std::as_const(steps))
        rehearsal.entries << Rehearsal::Entry{.step = step->id, .title = step->title};
    changed(rehearsal);
    KINDLING_ASSIGN(const Site site, adoptCluster(workshop));
    KINDLING_ASSIGN(const auto cluster, service.clusters().open(site, [](const QString &) {}, stop));
    for (qsizetype index = 0; index < steps.size(); ++index) {
        // A copy, because the list is implicitly shared with the receivers of `changed`.
        Rehearsal::Entry entry = rehearsal.entries[index];
        const auto notify = [&] {
            rehearsal.entries[index] = entry;
            changed(rehearsal);
        };
        StepRehearser(service, site, notify, stop).rehearse(*steps[index], entry);
    }

    // Last, since the jobs may have put data there.
    const Result<QStringList> obstacles = findObstacles(*cluster->connection, workshop, {});
    rehearsal.warnings = obstacles ? *obstacles : QStringList{obstacles.error().text()};
    return rehearsal;
}

Result<qsizetype> keepRecordings(const Rehearsal &rehearsal, const QString &workshopFile)
{
    KINDLING_ASSIGN(Workshop workshop, Workshop::read(workshopFile));
    for (const Rehearsal::Entry &entry : rehearsal.entries) {
        if (entry.state != State::Passed)
            continue;
        KINDLING_ASSIGN(const Run record, RunStore().folderOf(entry.run.value_or("")).load());
        workshop.recordings.removeIf([&](const Recording &earlier) { return earlier.step == entry.step; });
        KINDLING_ASSIGN(workshop.recordings.emplace_back(), Recording::of(entry.step, record));
    }
    KINDLING_TRY(workshop.write(workshopFile));
    return rehearsal.count(State::Passed);
}

} // namespace kindling
