#pragma once

#include "base/result.h"
#include "remote/ssh/framing.h"

#include <chrono>
#include <memory>
#include <mutex>

namespace kindling::ssh {

struct Handles;

struct Endpoint
{
    QString host;
    int port = 22;
    QString user;
    QString identityFile;
    QString knownHostsFile; ///< must already hold the host's key
};

struct RemoteFile
{
    enum class Type : std::uint8_t { File, Folder, Other };

    QString name; ///< as the server sent it: do not trust it
    Type type = Type::Other;
    qint64 size = 0;
};

/// One login. Every call blocks, so none belongs on the window's thread. Threads may share it: calls take turns.
/// Relative paths start at the user's home.
class Connection
{
public:
    static Result<std::unique_ptr<Connection>> open(const Endpoint &endpoint);
    ~Connection();

    /// Runs a script in a bash login shell, whatever the user's own shell is. A failing script is not an error.
    Result<Reply> run(const QString &script, std::chrono::seconds limit = std::chrono::seconds(60));

    /// Writes `bytes` at `offset`. At 0 it starts the file afresh.
    Result<> write(const QString &path, QByteArrayView bytes, qint64 offset = 0);

    /// Up to `limit` bytes from `offset`. A file that is not there yet reads as empty.
    Result<QByteArray> read(const QString &path, qint64 offset, qint64 limit);

    /// A folder that is not there lists as empty. Links are not followed.
    Result<QList<RemoteFile>> list(const QString &path);

private:
    explicit Connection(QString host);

    Result<> connectTo(const Endpoint &endpoint);
    Result<> verifyHostKey(const Endpoint &endpoint);
    Result<> logIn(const Endpoint &endpoint);
    Result<> openSftp();
    std::unexpected<Error> lastError(const QString &attempt) const;

    QString m_host;
    std::mutex m_turn;
    std::unique_ptr<Handles> m_handles;
};

} // namespace kindling::ssh
