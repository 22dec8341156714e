#include "base/local_pty.h"
#include "base/platform.h"

#include <QScopeGuard>

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

namespace kindling {
namespace {

class LocalPty final : public Pty
{
public:
    LocalPty() : m_master(::posix_openpt(O_RDWR | O_NOCTTY)) {}
    Q_DISABLE_COPY_MOVE(LocalPty)

    ~LocalPty() override
    {
        constexpr int millisecondsToEnd = 2000;
        ::close(m_master); // the program gets SIGHUP
        if (m_process.state() != QProcess::NotRunning && !m_process.waitForFinished(millisecondsToEnd)) {
            m_process.kill();
            m_process.waitForFinished();
        }
    }

    Result<> start(const Command &command, QSize size)
    {
        const bool isReady = m_master >= 0 && ::grantpt(m_master) == 0 && ::unlockpt(m_master) == 0
                             && ::fcntl(m_master, F_SETFD, FD_CLOEXEC) == 0
                             && ::fcntl(m_master, F_SETFL, O_NONBLOCK) == 0;
        const int slave = isReady ? openSlave() : -1;
        if (slave < 0)
            return fail(Error::Kind::Unavailable, Tr::tr("Cannot open a terminal: %1.").arg(qt_error_string(errno)));
        const auto closeSlave = qScopeGuard([slave] { ::close(slave); });
        resize(size);

        QProcessEnvironment environment = command.environment;
        environment.insert("TERM", QLatin1StringView(terminalType));
        m_process.setProcessEnvironment(environment);
        m_process.setWorkingDirectory(command.workingFolder);
        platform::prepareChild(m_process);
        m_process.setChildProcessModifier([slave] {
            ::setsid();
            ::ioctl(slave, TIOCSCTTY, 0);
            for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
                ::dup2(slave, stream);
        });
        m_process.start(command.program, command.arguments);
        if (!m_process.waitForStarted())
            return fail(Error::Kind::Unavailable,
                        Tr::tr("Cannot start %1: %2.").arg(command.program, m_process.errorString()));
        return {};
    }

    Result<std::optional<QByteArray>> exchange(QByteArrayView typed, QSize size) override
    {
        resize(size);
        if (!m_unsent.append(typed).isEmpty())
            m_unsent.remove(0, std::max<ssize_t>(0, ::write(m_master, m_unsent.constData(), m_unsent.size())));

        const bool hadEnded = m_process.state() == QProcess::NotRunning || m_process.waitForFinished(0);
        platform::waitUntilReadable(m_master, longestWait);
        QByteArray output(mostBytes, Qt::Uninitialized);
        qsizetype filled = 0;
        ssize_t count = 0;
        while (filled < mostBytes && (count = ::read(m_master, &output[filled], mostBytes - filled)) > 0)
            filled += count;
        // A process that was left in the background can keep the terminal open after the program has ended.
        if (filled == 0 && (hadEnded || count == 0 || (errno != EAGAIN && errno != EINTR)))
            return std::nullopt;
        return output.first(filled);
    }

private:
    int openSlave() const
    {
        std::array<char, 128> name{};
        return ::ptsname_r(m_master, name.data(), name.size()) == 0 ? ::open(name.data(), O_RDWR | O_NOCTTY | O_CLOEXEC)
                                                                    : -1;
    }

    void resize(QSize size)
    {
        const winsize cells{.ws_row = static_cast<ushort>(size.height()), .ws_col = static_cast<ushort>(size.width())};
        if (std::exchange(m_size, size) != size)
            ::ioctl(m_master, TIOCSWINSZ, &cells);
    }

    int m_master;
    QSize m_size;
    QByteArray m_unsent;
    QProcess m_process;
};

} // namespace

Result<std::unique_ptr<Pty>> startInPty(const Command &command, QSize size)
{
    auto pty = std::make_unique<LocalPty>();
    KINDLING_TRY(pty->start(command, size));
    return pty;
}

} // namespace kindling
