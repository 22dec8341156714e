#pragma once

#include "remote/ssh/endpoint.h"

#include <QIODevice>

/// Failures that read the same whichever program carries the login.
namespace kindling::ssh {

inline std::unexpected<Error> interrupted()
{
    return fail(Error::Kind::Interrupted, Tr::tr("It was interrupted."));
}

inline std::unexpected<Error> loginInterrupted()
{
    return fail(Error::Kind::Interrupted, Tr::tr("The login was interrupted."));
}

inline std::unexpected<Error> cannotReadInput(const QIODevice &input)
{
    return fail(Error::Kind::Storage, Tr::tr("Cannot read what was to be sent: %1.").arg(input.errorString()));
}

inline std::unexpected<Error> connectionBroke(const QString &host)
{
    return fail(Error::Kind::Network, Tr::tr("The connection to %1 broke.").arg(host));
}

inline std::unexpected<Error> stoppedAnswering(const QString &host)
{
    return fail(Error::Kind::Network, Tr::tr("%1 has stopped answering.").arg(host));
}

/// The only error of the kind Unavailable that opening a terminal gives.
inline std::unexpected<Error> noRoomForTerminal(const QString &host)
{
    return fail(Error::Kind::Unavailable, Tr::tr("%1 allows no more sessions on this login.").arg(host));
}

inline std::unexpected<Error> shellEnded(const QString &host, const QString &recentOutput)
{
    return fail(Error::Kind::Network,
                Tr::tr("The shell on %1 ended before the command did. %2").arg(host, recentOutput).trimmed());
}

inline std::unexpected<Error> hostKeyChanged(const QString &host, const QString &fingerprint, const QString &file)
{
    return fail(
        Error::Kind::HostKey,
        Tr::tr("The host key of %1 has changed, to %2, so Kindling did not log in.").arg(host, fingerprint),
        Tr::tr("Someone may be posing as it. Only if the site confirms the new key, remove the old one from %1.")
            .arg(file));
}

inline std::unexpected<Error> hostKeyUnknown(const QString &host, const QString &fingerprint)
{
    return fail(
        Error::Kind::HostKey,
        Tr::tr("The host key of %1, %2, is not known, so Kindling did not log in.").arg(host, fingerprint),
        Tr::tr("If the site lists that fingerprint, accept it when asked, or add the cluster with --fingerprint."));
}

inline std::unexpected<Error> keysRefused(const Endpoint &endpoint, bool takesKerberos)
{
    QString nextStep = Tr::tr("Check the user name, and that the site has your public key.");
    if (takesKerberos && endpoint.methods.contains("gssapi-with-mic"))
        nextStep += Tr::tr(" If the site uses Kerberos, get a ticket with `kinit`.");
    else if (takesKerberos)
        nextStep += Tr::tr(" If the site uses Kerberos, put `GSSAPIAuthentication yes` in ~/.ssh/config.");
    return fail(Error::Kind::Login, Tr::tr("%1 accepted none of your keys for %2.").arg(endpoint.host, endpoint.user),
                nextStep);
}

inline std::unexpected<Error> droppedForKeys(const QString &message)
{
    return fail(Error::Kind::Login, message, Tr::tr("Name the one key that the site knows, with --identity."));
}

inline std::unexpected<Error> noAnswer(const QString &host)
{
    return fail(Error::Kind::Login, Tr::tr("%1 asks for a password or a code, and none was given.").arg(host));
}

/// Any failure after a secret was sent is a login error, so that nothing retries automatically.
inline std::unexpected<Error> failedAfterSecret(const QString &message)
{
    return fail(Error::Kind::Login, message,
                Tr::tr("Kindling does not try again by itself, because sites lock accounts."));
}

inline std::unexpected<Error> secretRefused(const Endpoint &endpoint)
{
    return failedAfterSecret(
        Tr::tr("%1 did not accept the password or code for %2.").arg(endpoint.host, endpoint.user));
}

} // namespace kindling::ssh
