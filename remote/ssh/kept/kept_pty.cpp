#include "remote/ssh/kept/kept_pty.h"

#include "remote/ssh/errors.h"

namespace kindling::ssh {
namespace {

/// kindling-login sends an Exchange whenever it has polled the terminal. The answer to each carries the input.
class KeptPty final : public Pty
{
public:
    KeptPty(QString host, std::stop_token stop) : m_host(std::move(host)), m_stop(std::move(stop)) {}

    Result<> open(const QString &socket, const TerminalRequest &request)
    {
        m_keeper.connectToServer(socket);
        m_keeper.waitForConnected();
        Message::of(Message::Kind::OpenTerminal, request.command, request.size).writeTo(m_keeper);
        KINDLING_TRY(receive());
        return {};
    }

    Result<std::optional<QByteArray>> exchange(QByteArrayView typed, QSize size) override
    {
        Message::answer(typed.toByteArray(), size).writeTo(m_keeper);
        return receive();
    }

private:
    Result<std::optional<QByteArray>> receive()
    {
        while (const std::optional<Message> message = Message::waitFor(m_keeper, m_stop)) {
            if (message->kind == Message::Kind::Exchange)
                return message->value<QByteArray>();
            if (message->kind == Message::Kind::Answer)
                return std::nullopt;
            if (message->kind == Message::Kind::Failure)
                return std::apply(fail, message->values<Error::Kind, QString, QString>());
            Message::answer().writeTo(m_keeper); // a line of its log
        }
        return m_stop.stop_requested() ? interrupted() : connectionBroke(m_host);
    }

    QString m_host;
    std::stop_token m_stop;
    QLocalSocket m_keeper;
};

} // namespace

Result<std::unique_ptr<Pty>> openKeptPty(const QString &socket, const QString &host, const TerminalRequest &request,
                                         const std::stop_token &stop)
{
    auto pty = std::make_unique<KeptPty>(host, stop);
    KINDLING_TRY(pty->open(socket, request));
    return pty;
}

} // namespace kindling::ssh
