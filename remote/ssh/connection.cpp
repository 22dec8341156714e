#include "remote/ssh/connection.h"

#include "base/qt_json.h"
#include "remote/ssh/handles.h"

#include <QDeadlineTimer>
#include <QFile>

namespace kindling::ssh {
namespace {

constexpr long silenceLimitSeconds = 20;
constexpr qsizetype largestReply = 64 << 20;

QString fingerprintOf(ssh_session session)
{
    ssh_key key = nullptr;
    ssh_get_server_publickey(session, &key);
    const KeyHandle owner(key);
    unsigned char *hash = nullptr;
    std::size_t length = 0;
    if (!key || ssh_get_publickey_hash(key, SSH_PUBLICKEY_HASH_SHA256, &hash, &length) != SSH_OK)
        return {};
    const QByteArray digest = QByteArrayView(hash, static_cast<qsizetype>(length)).toByteArray();
    ssh_clean_pubkey_hash(&hash);
    return "SHA256:" + QString::fromLatin1(digest.toBase64(QByteArray::OmitTrailingEquals));
}

/// Appends what arrives within `wait`. False if the connection broke.
bool receive(ssh_channel channel, bool errors, int waitMilliseconds, QByteArray &received)
{
    std::array<char, 65536> buffer{};
    const int count = ssh_channel_read_timeout(channel, buffer.data(), buffer.size(), errors ? 1 : 0, waitMilliseconds);
    received.append(buffer.data(), std::max(count, 0));
    return count != SSH_ERROR;
}

} // namespace

Connection::Connection(QString host) : m_host(std::move(host)), m_handles(std::make_unique<Handles>()) {}

Connection::~Connection() = default;

Result<std::unique_ptr<Connection>> Connection::open(const Endpoint &endpoint)
{
    std::unique_ptr<Connection> connection(new Connection(endpoint.host));
    KINDLING_TRY(connection->connectTo(endpoint));
    KINDLING_TRY(connection->verifyHostKey(endpoint));
    KINDLING_TRY(connection->logIn(endpoint));
    return connection;
}

Result<> Connection::connectTo(const Endpoint &endpoint)
{
    m_handles->session.reset(ssh_new());
    ssh_session session = m_handles->session.get();
    const bool readConfigFiles = false;
    const int noDelay = 1;
    const QByteArray knownHosts = QFile::encodeName(endpoint.knownHostsFile).replace('%', "%%"); // libssh expands %
    const auto set = [&](ssh_options_e option, const void *value) {
        return ssh_options_set(session, option, value) == 0;
    };
    const bool configured =
        session && set(SSH_OPTIONS_PROCESS_CONFIG, &readConfigFiles)
        && set(SSH_OPTIONS_HOST, qUtf8Printable(endpoint.host)) && set(SSH_OPTIONS_PORT, &endpoint.port)
        && set(SSH_OPTIONS_USER, qUtf8Printable(endpoint.user)) && set(SSH_OPTIONS_KNOWNHOSTS, knownHosts.constData())
        && set(SSH_OPTIONS_GLOBAL_KNOWNHOSTS, knownHosts.constData()) && set(SSH_OPTIONS_TIMEOUT, &silenceLimitSeconds)
        && set(SSH_OPTIONS_NODELAY, &noDelay);
    if (!configured || ssh_connect(session) != SSH_OK)
        return lastError(Tr::tr("Cannot connect"));
    return {};
}

Result<> Connection::verifyHostKey(const Endpoint &endpoint)
{
    ssh_session session = m_handles->session.get();
    switch (ssh_session_is_known_server(session)) {
    case SSH_KNOWN_HOSTS_OK: return {};
    case SSH_KNOWN_HOSTS_CHANGED:
    case SSH_KNOWN_HOSTS_OTHER:
        return fail(
            Error::Kind::HostKey,
            Tr::tr("The host key of %1 has changed, to %2, so Kindling did not log in.")
                .arg(m_host, fingerprintOf(session)),
            Tr::tr("Someone may be posing as it. The key that was expected is in %1.").arg(endpoint.knownHostsFile));
    case SSH_KNOWN_HOSTS_ERROR: return lastError(Tr::tr("Cannot check the host key"));
    default:
        return fail(Error::Kind::HostKey, Tr::tr("The host key of %1, %2, is not in %3, so Kindling did not log in.")
                                              .arg(m_host, fingerprintOf(session), endpoint.knownHostsFile));
    }
}

Result<> Connection::logIn(const Endpoint &endpoint)
{
    ssh_key key = nullptr;
    if (ssh_pki_import_privkey_file(QFile::encodeName(endpoint.identityFile).constData(), nullptr, nullptr, nullptr,
                                    &key)
        != SSH_OK)
        return fail(Error::Kind::Login, Tr::tr("Cannot read the private key %1.").arg(endpoint.identityFile));
    const KeyHandle owner(key);
    switch (ssh_userauth_publickey(m_handles->session.get(), nullptr, key)) {
    case SSH_AUTH_SUCCESS: return {};
    case SSH_AUTH_ERROR: return lastError(Tr::tr("Cannot log in"));
    default:
        return fail(Error::Kind::Login,
                    Tr::tr("%1 did not accept the key %2 for %3.").arg(m_host, endpoint.identityFile, endpoint.user));
    }
}

Result<Reply> Connection::run(const QString &script, std::chrono::seconds limit)
{
    const std::scoped_lock lock(m_turn);
    const Frame frame;
    const QByteArray input = frame.wrap(script);
    const ChannelHandle owner(ssh_channel_new(m_handles->session.get()));
    ssh_channel channel = owner.get();
    // The script goes by standard input, so the user's own shell, which may be tcsh, never has to parse it.
    if (!channel || ssh_channel_open_session(channel) != SSH_OK
        || ssh_channel_request_exec(channel, "bash -l -s") != SSH_OK
        || ssh_channel_write(channel, input.constData(), static_cast<std::uint32_t>(input.size())) != input.size()
        || ssh_channel_send_eof(channel) != SSH_OK)
        return lastError(Tr::tr("Cannot run a command"));

    QByteArray output;
    QByteArray errors;
    const QDeadlineTimer deadline(limit);
    while (ssh_channel_is_eof(channel) == 0) {
        if (!receive(channel, false, 50, output) || !receive(channel, true, 0, errors))
            return lastError(Tr::tr("The connection broke"));
        if (deadline.hasExpired() || output.size() + errors.size() > largestReply)
            return fail(Error::Kind::Network, Tr::tr("A command on %1 did not finish.").arg(m_host));
    }
    return frame.unwrap(output, errors);
}

std::unexpected<Error> Connection::lastError(const QString &attempt) const
{
    return fail(Error::Kind::Network,
                Tr::tr("%1 (%2): %3.").arg(attempt, m_host, qt(ssh_get_error(m_handles->session.get()))));
}

} // namespace kindling::ssh
