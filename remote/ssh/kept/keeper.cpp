#include "remote/ssh/kept/keeper.h"

#include "base/files.h"
#include "base/log.h"
#include "remote/ssh/kept/record.h"

#include <QThread>

namespace kindling::ssh {
namespace {

using namespace std::chrono_literals;

constexpr auto timeToFirstClient = 15s;
constexpr auto timeToShowOutput = 24h; // a terminal blocks no other command, so its window may be suspended

thread_local Client *servedClient = nullptr;

Result<Message> runFor(Client &client, DirectLogin &login, const Message &request)
{
    const auto [script, timeoutFactor, inputBytes, streamsOutput] = request.values<QString, int, qint64, bool>();
    ClientInput input(client, inputBytes);
    RunOptions options{.stop = client.stopToken(), .timeoutFactor = timeoutFactor, .input = &input};
    options.sent = [&](qint64 bytes) { client.call(Message::of(Message::Kind::Sent, bytes)); };
    if (streamsOutput)
        options.output = [&](QByteArrayView bytes) {
            client.call(Message::of(Message::Kind::Output, bytes.toByteArray()));
        };
    KINDLING_ASSIGN(const Reply reply, login.run(script, options));
    return Message::answer(reply.exitCode, reply.output, reply.errors);
}

Result<Message> relayTerminal(Client &client, DirectLogin &login, const Message &request)
{
    const auto [command, firstSize] = request.values<QString, QSize>();
    KINDLING_ASSIGN(const std::unique_ptr<Pty> pty, login.openTerminal({command, firstSize}, client.stopToken()));
    for (std::optional<QByteArray> output = QByteArray(); output;) {
        const auto [typed, size] =
            client.call(Message::of(Message::Kind::Exchange, *output), timeToShowOutput).values<QByteArray, QSize>();
        if (client.stopToken().stop_requested())
            break;
        KINDLING_ASSIGN(output, pty->exchange(typed, size));
    }
    return Message::answer();
}

} // namespace

Keeper::Keeper(QString record, std::chrono::seconds idleLimit)
    : m_record(std::move(record)), m_idleLimit(idleLimit), m_lastUse(QDateTime::currentDateTimeUtc())
{
    connect(&m_server, &QLocalServer::newConnection, this, &Keeper::accept);
    connect(&m_recordWatcher, &QFileSystemWatcher::fileChanged, this, &Keeper::quitIfDone);
    connect(&m_timer, &QTimer::timeout, this, &Keeper::quitIfDone);
}

Keeper::~Keeper()
{
    if (m_server.isListening() && socketIn(m_record) == m_server.fullServerName())
        QFile::remove(m_record);
    m_server.close();
    for (const auto &[client, thread] : m_threads)
        client->dismiss();
    for (const auto &[client, thread] : m_threads) {
        thread->wait();
        delete client;
    }
}

Result<> Keeper::start()
{
    KINDLING_TRY(m_server.start());
    KINDLING_TRY(writeFile(m_record, m_server.fullServerName().toUtf8() + '\n'));
    m_recordWatcher.addPath(m_record);
    m_timer.start(1s);
    return {};
}

Client *Keeper::currentClient()
{
    return servedClient;
}

void Keeper::accept()
{
    quitIfDone(); // the timer has not yet fired if the laptop has just woken up
    while (QLocalSocket *socket = m_server.nextPendingConnection()) {
        auto *client = new Client(socket, this);
        QThread *thread = QThread::create([this, client] { serve(*client); });
        m_threads[client].reset(thread);
        connect(thread, &QThread::finished, client, [this, client] {
            m_threads.extract(client).mapped()->wait();
            client->deleteLater();
            m_lastUse = QDateTime::currentDateTimeUtc();
            quitIfDone();
        });
        thread->start();
    }
}

void Keeper::quitIfDone()
{
    if (const char *reason = reasonToQuit(); reason && m_timer.isActive()) {
        m_timer.stop();
        if (QFile::exists(logging::file())) // a data folder that was removed must not come back
            qCInfo(logSsh) << "Closing the kept login, because" << reason;
        QCoreApplication::quit();
    }
}

const char *Keeper::reasonToQuit() const
{
    if (socketIn(m_record) != m_server.fullServerName())
        return "it was logged out or replaced";
    if (!m_threads.empty())
        return nullptr;
    const auto idle = QDateTime::currentDateTimeUtc() - m_lastUse;
    if (!m_wasAskedToLogIn)
        return idle > timeToFirstClient ? "no command came" : nullptr;
    if (!login() || login()->isBroken())
        return "it has no connection";
    return idle > m_idleLimit ? "it is idle" : nullptr;
}

void Keeper::serve(Client &client)
{
    const std::optional<Message> request = client.receive();
    if (!request)
        return;
    servedClient = &client;
    const Result<Message> answer = handle(client, *request);
    servedClient = nullptr;
    // The client hangs up once it has read this, which ends the call.
    client.call(answer ? *answer
                       : Message::of(Message::Kind::Failure, answer.error().kind, answer.error().message,
                                     answer.error().nextStep, !login() || login()->isBroken()));
}

Result<Message> Keeper::handle(Client &client, const Message &request)
{
    if (request.kind == Message::Kind::LogIn && !m_wasAskedToLogIn.exchange(true)) {
        KINDLING_ASSIGN(auto opened, DirectLogin::open(request.value<Route>(), client, client.stopToken()));
        const std::scoped_lock lock(m_mutex);
        m_login = std::move(opened);
        return Message::answer(m_login->fingerprints());
    }
    const std::shared_ptr<DirectLogin> open = login();
    if (open && request.kind == Message::Kind::Run)
        return runFor(client, *open, request);
    if (open && request.kind == Message::Kind::OpenTerminal)
        return relayTerminal(client, *open, request);
    if (open && request.kind == Message::Kind::Resume)
        return open->renew(client.stopToken()).transform([&] { return Message::answer(open->fingerprints()); });
    return fail(Error::Kind::Network, Tr::tr("There is no kept login."));
}

std::shared_ptr<DirectLogin> Keeper::login() const
{
    const std::scoped_lock lock(m_mutex);
    return m_login;
}

} // namespace kindling::ssh
