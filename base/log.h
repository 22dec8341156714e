#pragma once

#include <QLoggingCategory>

namespace kindling {

// Info and above go to the log file. Debug messages go only to stderr, with --verbose.
//
// People attach the log to public bug reports. So log what Kindling chose (ids, states, causes, hosts, times), and
// never what a user wrote or a user's program printed: redact() is only a second line of defence.
Q_DECLARE_LOGGING_CATEGORY(logApp)
Q_DECLARE_LOGGING_CATEGORY(logPractice)
Q_DECLARE_LOGGING_CATEGORY(logRun)
Q_DECLARE_LOGGING_CATEGORY(logSlurm)
Q_DECLARE_LOGGING_CATEGORY(logSsh)

namespace logging {

/// A full file replaces the previous one, so the log takes about twice this.
inline constexpr qint64 maxFileBytes = 1 << 20;
inline constexpr qsizetype maxMessageLength = 1000;

/// Sends Kindling's categories to a file in the user's folder, which all its processes share. Each line names
/// `command`. A line that cannot be written is dropped. Call it before any other thread logs.
void start(const QString &command, bool alsoToStderr);

/// Outside a UTF-8 locale, Qt switches to one, and says so in four lines. Call this before making the application.
void hideLocaleWarning();

QString file();

/// The newest whole lines that fit in `maxBytes`, or the reason why they cannot be read.
QString recentLines(qint64 maxBytes);

/// Hides what looks like a secret: credentials in a URL, the value of a name such as HF_TOKEN, a key or a token.
QString redact(QString text);

} // namespace logging
} // namespace kindling
