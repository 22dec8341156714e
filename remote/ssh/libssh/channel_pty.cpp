#include "remote/ssh/libssh/channel_pty.h"

#include "base/platform.h"

namespace kindling::ssh {
namespace {

class ChannelPty final : public Pty
{
public:
    ChannelPty(ssh_session session, FairMutex &mutex, Endpoint destination)
        : m_session(session), m_mutex(mutex), m_destination(std::move(destination))
    {}
    Q_DISABLE_COPY_MOVE(ChannelPty)

    ~ChannelPty() override
    {
        const std::scoped_lock lock(m_mutex);
        const NonBlocking nonBlocking(m_session);
        m_channel.reset();
    }

    Result<> open(const TerminalRequest &request, const std::stop_token &stop)
    {
        const auto succeeds = [&](std::invocable auto call) {
            const auto withLock = [&] {
                const std::scoped_lock lock(m_mutex);
                return call();
            };
            return repeatWhileAgain(withLock, m_destination.timeout, stop) == SSH_OK;
        };
        const auto openChannel = [&] {
            if (!m_channel)
                m_channel.reset(ssh_channel_new(m_session));
            return m_channel ? ssh_channel_open_session(m_channel.get()) : SSH_ERROR;
        };
        const auto requestPty = [&] {
            return ssh_channel_request_pty_size(m_channel.get(), terminalType, m_size.width(), m_size.height());
        };
        const auto start = [&] {
            return request.command.isEmpty()
                       ? ssh_channel_request_shell(m_channel.get())
                       : ssh_channel_request_exec(m_channel.get(), qUtf8Printable(request.command));
        };
        m_size = request.size;
        const bool isOpen = succeeds(openChannel);
        if (isOpen && succeeds(requestPty) && succeeds(start))
            return {};
        if (stop.stop_requested())
            return interrupted();
        const std::scoped_lock lock(m_mutex);
        if (!isOpen && ssh_get_error_code(m_session) == SSH_REQUEST_DENIED)
            return noRoomForTerminal(m_destination.host);
        return networkError(m_session, Tr::tr("%1 did not open a terminal").arg(m_destination.host));
    }

    Result<std::optional<QByteArray>> exchange(QByteArrayView typed, QSize size) override
    {
        m_unsent.append(typed);
        if (Result<std::optional<QByteArray>> output = transfer(size); output != QByteArray())
            return output;
        platform::waitUntilReadable(m_socket, longestWait); // without the lock, so that commands can go on
        return transfer(size);
    }

private:
    Result<std::optional<QByteArray>> transfer(QSize size)
    {
        const std::scoped_lock lock(m_mutex);
        const NonBlocking nonBlocking(m_session);
        m_socket = ssh_get_fd(m_session);
        if (std::exchange(m_size, size) != size)
            ssh_channel_change_pty_size(m_channel.get(), size.width(), size.height());
        if (const auto count = static_cast<std::uint32_t>(std::min<qsizetype>(m_unsent.size(), mostBytes)); count > 0)
            m_unsent.remove(0, std::max(0, ssh_channel_write(m_channel.get(), m_unsent.constData(), count)));

        const int count = ssh_channel_read_nonblocking(m_channel.get(), m_buffer.data(), mostBytes, 0);
        if (count > 0)
            return m_buffer.first(count);
        if (ssh_channel_is_eof(m_channel.get()) != 0)
            return std::nullopt;
        if (ssh_is_connected(m_session) == 0)
            return connectionBroke(m_destination.host);
        if (ssh_channel_is_closed(m_channel.get()) != 0)
            return std::nullopt;
        return QByteArray();
    }

    ssh_session m_session;
    FairMutex &m_mutex;
    Endpoint m_destination;
    ChannelHandle m_channel;
    int m_socket = -1;
    QSize m_size;
    QByteArray m_unsent;
    QByteArray m_buffer{mostBytes, Qt::Uninitialized};
};

} // namespace

Result<std::unique_ptr<Pty>> openChannelPty(ssh_session session, FairMutex &mutex, const Endpoint &destination,
                                            const TerminalRequest &request, const std::stop_token &stop)
{
    auto pty = std::make_unique<ChannelPty>(session, mutex, destination);
    KINDLING_TRY(pty->open(request, stop));
    return pty;
}

} // namespace kindling::ssh
