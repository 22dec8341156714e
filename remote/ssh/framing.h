#pragma once

#include "base/result.h"

#include <QByteArray>

namespace kindling::ssh {

struct Reply
{
    int exitCode = 0;
    QString output;
    QString errors;
};

/// Login scripts print banners, and logout scripts farewells. A random marker tells a command's output from theirs.
class Frame
{
public:
    Frame();

    QByteArray wrap(const QString &script) const;
    Result<Reply> unwrap(const QByteArray &output, const QByteArray &errors) const;

private:
    QByteArray m_marker;
};

} // namespace kindling::ssh
