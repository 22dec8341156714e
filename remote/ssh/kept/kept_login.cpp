#include "remote/ssh/kept/kept_login.h"

#include "base/file_lock.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/log.h"
#include "base/programs.h"
#include "remote/ssh/errors.h"
#include "remote/ssh/kept/kept_pty.h"
#include "remote/ssh/kept/record.h"

#include <QDir>

namespace kindling::ssh {
namespace {

/// Commands that start together wait for one login.
Result<FileLock> lockRecord(const QString &record, const std::stop_token &stop)
{
    KINDLING_TRY(makeFolder(QFileInfo(record).path()));
    return FileLock::waitAtMost(record + ".lock", std::chrono::minutes(2), stop);
}

/// Returns its socket.
Result<QString> startKeeper(const QString &record, std::chrono::seconds idleLimit, const std::stop_token &stop)
{
    KINDLING_TRY(writeFile(record, "\n")); // ends the previous one, and finds a full disk without a wait
    KINDLING_TRY(startDetached({.program = installation::program("kindling-login"),
                                .arguments = {record, QString::number(idleLimit.count())},
                                .workingFolder = QDir::rootPath()},
                               QProcess::nullDevice()));
    QString socket;
    if (!waitUntil([&] { return !(socket = socketIn(record)).isEmpty(); }, std::chrono::seconds(10), stop))
        return fail(Error::Kind::Unavailable, Tr::tr("kindling-login did not start."));
    return socket;
}

Message respondToLogin(const Message &message, Prompter &user, const std::stop_token &stop)
{
    if (message.kind == Message::Kind::TrustsHost) {
        const auto [host, fingerprint] = message.values<QString, QString>();
        return Message::answer(user.trustsHost(host, fingerprint, stop));
    }
    if (message.kind == Message::Kind::Ask) {
        const auto [asker, instruction, prompts] = message.values<QString, QString, QList<Question::Prompt>>();
        const std::optional<QStringList> answers = user.answer({asker, instruction, prompts}, stop);
        return Message::answer(answers.has_value(), answers.value_or(QStringList()));
    }
    if (message.kind == Message::Kind::Log)
        qCInfo(logSsh).noquote() << message.value<QString>();
    return Message::answer();
}

Result<Message> respondToRun(const Message &message, const RunOptions &options)
{
    if (message.kind == Message::Kind::Read && options.input) {
        const QByteArray bytes = options.input->read(message.value<qint64>());
        return bytes.isEmpty() ? Result<Message>(cannotReadInput(*options.input)) : Message::answer(bytes);
    }
    if (message.kind == Message::Kind::Sent && options.sent)
        options.sent(message.value<qint64>());
    if (message.kind == Message::Kind::Output && options.output)
        options.output(message.value<QByteArray>());
    return respondToLogin(message, Prompter::nobody(), options.stop);
}

} // namespace

Result<std::unique_ptr<KeptLogin>> KeptLogin::open(const QString &cluster, const Route &route, Prompter &user,
                                                   const std::stop_token &stop)
{
    std::unique_ptr<KeptLogin> login(new KeptLogin(route.last().host));
    const QString record = recordFor(cluster, route);
    if (login->resume(socketIn(record), stop))
        return login;
    const Result<FileLock> lock = lockRecord(record, stop);
    if (lock && login->resume(socketIn(record), stop))
        return login;
    if (stop.stop_requested())
        return loginInterrupted();

    const Result<QString> socket =
        lock ? startKeeper(record, user.keepsLoginFor(), stop) : std::unexpected(lock.error());
    if (stop.stop_requested())
        return loginInterrupted();
    if (!socket) {
        qCWarning(logSsh).noquote() << "The login will not be kept." << socket.error().message;
        return nullptr;
    }
    if (const Result<> made = login->attach(*socket, Message::of(Message::Kind::LogIn, route), user, stop); !made)
        return stop.stop_requested() ? loginInterrupted() : std::unexpected(made.error());
    return login;
}

Result<Reply> KeptLogin::run(const QString &script, const RunOptions &options)
{
    if (options.input && !options.input->seek(0))
        return cannotReadInput(*options.input);
    const Message request = Message::of(Message::Kind::Run, script, options.timeoutFactor,
                                        options.input ? options.input->size() : 0, static_cast<bool>(options.output));
    const auto respond = [&](const Message &message) { return respondToRun(message, options); };
    KINDLING_ASSIGN(const Message answer, call(request, respond, options.stop));
    return std::make_from_tuple<Reply>(answer.values<int, QByteArray, QString>());
}

Result<std::unique_ptr<Pty>> KeptLogin::openTerminal(const TerminalRequest &request, const std::stop_token &stop)
{
    Result<std::unique_ptr<Pty>> pty = openKeptPty(m_socket, m_host, request, stop);
    if (!pty && pty.error().kind == Error::Kind::Network)
        m_broken = true; // the next login takes up the kept one again, if that still works
    return pty;
}

Result<> KeptLogin::attach(const QString &socket, const Message &request, Prompter &user, const std::stop_token &stop)
{
    m_socket = socket;
    m_broken = false;
    const auto respond = [&](const Message &message) { return respondToLogin(message, user, stop); };
    KINDLING_ASSIGN(const Message answer, call(request, respond, stop));
    m_fingerprints = answer.value<QStringList>();
    return {};
}

bool KeptLogin::resume(const QString &socket, const std::stop_token &stop)
{
    if (socket.isEmpty() || !attach(socket, Message::of(Message::Kind::Resume), Prompter::nobody(), stop))
        return false;
    qCInfo(logSsh).noquote() << "Using the kept login to" << m_host;
    return true;
}

Result<Message> KeptLogin::call(const Message &request, const Responder &respond, const std::stop_token &stop)
{
    QLocalSocket keeper;
    keeper.connectToServer(m_socket);
    keeper.waitForConnected();
    request.writeTo(keeper);
    while (const std::optional<Message> message = Message::waitFor(keeper, stop)) {
        if (message->kind == Message::Kind::Answer)
            return *message;
        if (message->kind == Message::Kind::Failure) {
            const auto [kind, text, nextStep, isBroken] = message->values<Error::Kind, QString, QString, bool>();
            m_broken = isBroken;
            return fail(kind, text, nextStep);
        }
        KINDLING_ASSIGN(const Message response, respond(*message));
        if (stop.stop_requested())
            break;
        response.writeTo(keeper);
    }
    if (stop.stop_requested())
        return interrupted();
    m_broken = true;
    return connectionBroke(m_host);
}

} // namespace kindling::ssh
