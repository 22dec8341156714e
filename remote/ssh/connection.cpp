#include "remote/ssh/connection.h"

#include "base/log.h"
#include "base/programs.h"
#include "remote/ssh/direct_login.h"
#include "remote/ssh/errors.h"
#include "remote/ssh/kept/kept_login.h"

#include <QElapsedTimer>

namespace kindling::ssh {

Connection::Connection(const Route &route, std::unique_ptr<Login> login)
    : m_login(std::move(login)), m_log(route.last().host)
{}

Result<std::unique_ptr<Connection>> Connection::open(const Route &route, Prompter &user, const std::stop_token &stop)
{
    KINDLING_ASSIGN(std::unique_ptr<Login> login, DirectLogin::open(route, user, stop));
    return std::unique_ptr<Connection>(new Connection(route, std::move(login)));
}

Result<std::unique_ptr<Connection>> Connection::openKept(const QString &cluster, const Route &route, Prompter &user,
                                                         const std::stop_token &stop)
{
    if (user.keepsLoginFor() <= std::chrono::seconds::zero())
        return open(route, user, stop);
    KINDLING_ASSIGN(std::unique_ptr<Login> login, KeptLogin::open(cluster, route, user, stop));
    if (!login)
        return open(route, user, stop);
    return std::unique_ptr<Connection>(new Connection(route, std::move(login)));
}

Result<std::unique_ptr<Connection>> Connection::openForTerminal(const Route &route, Prompter &user,
                                                                const std::stop_token &stop)
{
    KINDLING_ASSIGN(std::unique_ptr<Login> login, DirectLogin::openWithoutShell(route, user, stop));
    return std::unique_ptr<Connection>(new Connection(route, std::move(login)));
}

Result<Reply> Connection::run(const QString &script, const RunOptions &options)
{
    const std::unique_lock lock = lockUnlessStopped(m_mutex, options.stop);
    if (!lock)
        return interrupted();
    QElapsedTimer timer;
    timer.start();
    Result<Reply> reply = m_login->run(script, options);
    m_log.record(script, reply, std::chrono::milliseconds(timer.elapsed()));
    return reply;
}

} // namespace kindling::ssh
