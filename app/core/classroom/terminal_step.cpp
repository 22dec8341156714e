#include "app/core/classroom/terminal_step.h"

#include "app/core/classroom/site_facts.h"
#include "app/core/execution/shells.h"
#include "base/installation.h"
#include "base/log.h"
#include "base/templates.h"
#include "remote/jobs/job_folder.h"
#include "remote/ssh/errors.h"
#include "remote/ssh/login_shell.h"

#include <QUuid>

#include <thread>

namespace kindling {
namespace {

using namespace std::chrono_literals;

constexpr int timeoutFactor = 120; // an hour
constexpr int maxPrintedBytes = 200'000;

/// Quitting waits for the clean-up, so a hung connection must not delay it for long.
constexpr auto cleanUpLimit = 10s;

} // namespace

TerminalStep::TerminalStep(const course::TerminalExercise &exercise, Site site, std::shared_ptr<ClusterLogins> logins,
                           QString laptopFolder)
    : m_task(exercise.onSite && !site.isPractice() ? *exercise.onSite : exercise),
      m_site(std::move(site)),
      m_logins(std::move(logins)),
      m_token("kindling-" + QUuid::createUuid().toString(QUuid::Id128)),
      m_laptopFolder(std::move(laptopFolder))
{
    for (QString *text : {&m_task.prepare, &m_task.inspect, &m_task.note})
        *text = withSiteFacts(*text, m_site);
    for (QString &command : m_task.solution)
        command = withSiteFacts(command, m_site);
    if (std::optional<course::LaptopTask> &laptop = m_task.laptop) {
        for (QString *text : {&laptop->prepare, &laptop->inspect})
            *text = withSiteFacts(*text, m_site);
    }
}

TerminalStep::~TerminalStep()
{
    if (m_cluster)
        cleanUp("close");
}

Result<std::unique_ptr<Pty>> TerminalStep::openShell(QSize size, const Announce &announce, const std::stop_token &stop)
{
    const std::unique_lock lock = lockUnlessStopped(m_mutex, stop);
    KINDLING_TRY(lock ? prepare(announce, stop) : ssh::interrupted());
    if (m_laptop)
        return m_laptop->open(size);
    const QString command = QString(R"(bash --rcfile "$HOME/.terminal-%1.rc" -i)").arg(m_token);
    return openClusterShell(*m_logins, m_site, {command, size}, announce, stop);
}

Result<QString> TerminalStep::run(const QString &command, const std::stop_token &stop)
{
    const std::unique_lock lock = lockUnlessStopped(m_mutex, stop);
    KINDLING_TRY(lock ? prepare([](const QString &) {}, stop) : ssh::interrupted());
    return m_laptop ? m_laptop->run(command, stop) : execute(command, stop);
}

Result<course::GoalResult> TerminalStep::judge(const QString &printed, const std::stop_token &stop)
{
    const QString onLaptop = m_task.laptop ? m_task.laptop->inspect : QString();
    if (m_task.inspect.isEmpty() && onLaptop.isEmpty())
        return m_task.answers.judge(m_task.goal, {.log = printed});
    const std::unique_lock lock = lockUnlessStopped(m_mutex, stop);
    KINDLING_TRY(lock ? prepare([](const QString &) {}, stop) : ssh::interrupted());
    KINDLING_ASSIGN(const ssh::Reply seen,
                    runScript("inspect", {{"inspect", m_task.inspect}}, {.stop = stop, .timeoutFactor = 4}));
    KINDLING_ASSIGN(const QString seenHere, m_laptop ? m_laptop->run(onLaptop, stop) : QString());
    return m_task.answers.judge(m_task.goal, {.log = seen.text() + seenHere, .isInspected = true});
}

Result<> TerminalStep::prepare(const Announce &announce, const std::stop_token &stop)
{
    // A real cluster keeps the step's jobs while the link is down. The practice cluster has stopped, and lost them.
    const bool isRepeat = m_cluster != nullptr;
    if (isRepeat && m_site.isPractice() && m_cluster->connection->isBroken())
        m_prepared = false;
    KINDLING_ASSIGN(m_cluster, m_logins->open(m_site, announce, stop));
    if (m_prepared)
        return {};
    if (isRepeat)
        cleanUp("close");

    KINDLING_ASSIGN(const QString shell, renderScript("shell", {{"read_profiles", QString(ssh::readProfiles)}}));
    KINDLING_ASSIGN(const ssh::Reply begun, runScript("begin", {{"shell", shell}}, {.stop = stop}));
    if (begun.exitCode != 0)
        return cannotStore(begun);
    KINDLING_TRY(execute(m_task.prepare, stop));
    if (m_task.laptop) {
        KINDLING_ASSIGN(m_laptop, LaptopShell::prepare(*m_task.laptop, m_laptopFolder, m_site, *m_cluster, stop));
    }
    m_prepared = true;

    // Slurm takes a second or two to consider a new job. Until then its reason is "None", which would confuse students.
    const auto isStillNew = [&] {
        const auto reasons =
            m_cluster->connection->run("squeue --noheader --states=PENDING --format=%r", {.stop = stop});
        return reasons && reasons->output.contains("None");
    };
    if (m_site.isPractice()) // do not poll a real site so often
        waitUntil(std::not_fn(isStillNew), 5s, stop);
    return {};
}

Result<QString> TerminalStep::execute(const QString &command, const std::stop_token &stop)
{
    KINDLING_ASSIGN(const QString runner, renderScript("command", {{"prepares", !m_prepared}}));
    const Result<ssh::Reply> reply =
        runScript("run", {{"runner", runner}, {"command", command}, {"max_bytes", maxPrintedBytes}},
                  {.stop = stop, .timeoutFactor = timeoutFactor});
    if (!reply && stop.stop_requested())
        cleanUp("interrupt");
    if (reply && reply->exitCode != 0)
        return cannotStore(*reply);
    return reply.transform(&ssh::Reply::text);
}

void TerminalStep::cleanUp(const QString &action)
{
    std::stop_source timeout;
    const std::jthread timer([&](const std::stop_token &finished) {
        if (sleepFor(cleanUpLimit, finished))
            timeout.request_stop();
    });
    const Result<ssh::Reply> reply = runScript(action, Json::object(), {.stop = timeout.get_token()});
    if (!reply || reply->exitCode != 0)
        qCInfo(logSlurm).noquote() << "Could not" << action << "a terminal step, so its jobs may be left";
}

Result<ssh::Reply> TerminalStep::runScript(const QString &name, const Json &values, const ssh::RunOptions &options)
{
    KINDLING_ASSIGN(const QString script, renderScript(name, values));
    return m_cluster->connection->run(script, options);
}

Result<QString> TerminalStep::renderScript(const QString &name, Json values) const
{
    values["token"] = m_token;
    return renderTemplate(installation::resource("terminal/" + name + ".sh.j2"), values);
}

} // namespace kindling
