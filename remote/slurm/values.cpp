#include "remote/slurm/values.h"

#include <QRegularExpression>

namespace kindling::slurm {

std::optional<std::chrono::seconds> parseTime(const QString &text)
{
    using namespace std::chrono;
    if (QStringList{"-1", "infinite", "unlimited"}.contains(text, Qt::CaseInsensitive))
        return seconds::max();
    static const QRegularExpression form(R"(\A(?:(\d{1,9})-)?(\d{1,9})(?::(\d{1,9}))?(?::(\d{1,9}))?\z)");
    const QRegularExpressionMatch match = form.match(text);
    if (!match.hasMatch())
        return std::nullopt;
    const auto part = [&](int index) { return match.captured(index).toLongLong(); };
    if (!match.hasCaptured(1) && !match.hasCaptured(4))
        return minutes(part(2)) + seconds(part(3));
    return days(part(1)) + hours(part(2)) + minutes(part(3)) + seconds(part(4));
}

QString formatTime(std::chrono::seconds time)
{
    const qint64 total = time.count();
    const QString clock = QString::asprintf("%02lld:%02lld:%02lld", total / 3600 % 24, total / 60 % 60, total % 60);
    return total < 86'400 ? clock : QString::number(total / 86'400) + '-' + clock;
}

std::optional<qint64> parseMebibytes(const QString &text)
{
    static const QRegularExpression form(R"(\A\+?(\d{1,12})(?:([KMGT])B?)?\z)",
                                         QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = form.match(text);
    if (!match.hasMatch())
        return std::nullopt;
    const qint64 number = match.captured(1).toLongLong();
    const QString unit = match.captured(2).toUpper();
    return unit == "K" ? (number + 1023) / 1024 : unit == "G" ? number << 10 : unit == "T" ? number << 20 : number;
}

} // namespace kindling::slurm
