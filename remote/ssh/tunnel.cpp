#include "remote/ssh/tunnel.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace kindling::ssh {

Result<std::unique_ptr<Tunnel>> Tunnel::open(ssh_session jumpHost, const Endpoint &next)
{
    ChannelHandle channel(ssh_channel_new(jumpHost));
    if (!channel
        || ssh_channel_open_forward(channel.get(), qUtf8Printable(next.host), next.port, "127.0.0.1", 0) != SSH_OK)
        return networkError(jumpHost, Tr::tr("The jump host cannot reach %1").arg(next.host));
    std::array<int, 2> sockets{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0)
        return fail(Error::Kind::Network, Tr::tr("Cannot make a socket: %1.").arg(qt_error_string(errno)));
    return std::unique_ptr<Tunnel>(new Tunnel(std::move(channel), sockets));
}

Tunnel::Tunnel(ChannelHandle channel, std::array<int, 2> sockets)
    : m_channel(std::move(channel)), m_sockets(sockets), m_thread([this](const std::stop_token &stop) { carry(stop); })
{}

Tunnel::~Tunnel()
{
    m_thread.request_stop();
    ::shutdown(m_sockets[1], SHUT_RDWR);
    m_thread.join();
    for (const int socket : m_sockets)
        ::close(socket);
}

void Tunnel::carry(const std::stop_token &stop)
{
    std::array<pollfd, 2> ends{{{.fd = m_sockets[1], .events = POLLIN},
                                {.fd = ssh_get_fd(ssh_channel_get_session(m_channel.get())), .events = POLLIN}}};
    while (!stop.stop_requested() && carryIn()) {
        ::poll(ends.data(), ends.size(), 1000);
        if (ends[0].revents != 0 && !carryOut())
            break;
    }
    ::shutdown(m_sockets[1], SHUT_RDWR);
}

bool Tunnel::carryOut()
{
    const ssize_t count = ::recv(m_sockets[1], m_buffer.data(), m_buffer.size(), 0);
    return count > 0 && ssh_channel_write(m_channel.get(), m_buffer.data(), static_cast<std::uint32_t>(count)) == count;
}

bool Tunnel::carryIn()
{
    for (;;) {
        const int count = ssh_channel_read_nonblocking(m_channel.get(), m_buffer.data(), m_buffer.size(), 0);
        if (count == 0 || count == SSH_AGAIN)
            return ssh_channel_is_eof(m_channel.get()) == 0;
        if (count < 0 || ::send(m_sockets[1], m_buffer.data(), count, MSG_NOSIGNAL) != count)
            return false;
    }
}

} // namespace kindling::ssh
