#include "remote/ssh/framing.h"

#include <QUuid>

namespace kindling::ssh {

Frame::Frame() : m_marker("kindling-" + QUuid::createUuid().toByteArray(QUuid::Id128)) {}

QByteArray Frame::wrap(const QString &script) const
{
    // The subshell lets the script exit, and keeps it from reading the rest of this text as its input.
    return "printf %s " + m_marker + "; printf %s " + m_marker + " >&2\n(\n" + script.toUtf8() + "\n) </dev/null\n"
           + "printf '%s%d:' " + m_marker + " $?; printf %s " + m_marker + " >&2\n";
}

Result<Reply> Frame::unwrap(const QByteArray &output, const QByteArray &errors) const
{
    const QString marker = QString::fromLatin1(m_marker);
    const QStringList parts = QString::fromUtf8(output).split(marker);
    bool ended = false;
    const int exitCode = parts.value(2).section(':', 0, 0).toInt(&ended);
    if (!ended) {
        return fail(Error::Kind::Network,
                    Tr::tr("The cluster's shell ended before the command did. It said: %1")
                        .arg(QString::fromUtf8(errors + output).remove(marker).trimmed().right(500)));
    }
    return Reply{exitCode, parts[1], QString::fromUtf8(errors).split(marker).value(1)};
}

} // namespace kindling::ssh
