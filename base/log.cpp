#include "base/log.h"

#include "base/file_lock.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/text.h"

#include <QDateTime>
#include <QFileInfo>
#include <QRegularExpression>

#include <iostream>

namespace kindling {

Q_LOGGING_CATEGORY(logApp, "kindling.app", QtInfoMsg)
Q_LOGGING_CATEGORY(logPractice, "kindling.practice", QtInfoMsg)
Q_LOGGING_CATEGORY(logRun, "kindling.run", QtInfoMsg)
Q_LOGGING_CATEGORY(logSlurm, "kindling.slurm", QtInfoMsg)
Q_LOGGING_CATEGORY(logSsh, "kindling.ssh", QtInfoMsg)

namespace logging {
namespace {

struct Sink
{
    QString file;
    QString process;
    bool alsoToStderr = false;
    QtMessageHandler otherCategories = nullptr;
};

Sink &sink()
{
    static Sink instance;
    return instance;
}

QString previousOf(const QString &path)
{
    return path + ".1";
}

void rotateIfFull(const QString &path)
{
    const auto isFull = [&] { return QFileInfo(path).size() >= maxFileBytes; };
    if (!isFull())
        return;
    // Without the lock and the second check, two processes could both rotate, and lose the previous file.
    if (const auto lock = FileLock::tryLock(path + ".lock"); lock && isFull()) {
        std::error_code ignored;
        std::filesystem::rename(QFile(path).filesystemFileName(), QFile(previousOf(path)).filesystemFileName(),
                                ignored);
    }
}

/// One unbuffered write in append mode, so the lines of different threads and processes never mix.
void append(const QString &path, const QByteArray &line)
{
    rotateIfFull(path);
    QFile log(path);
    if (makeFolder(QFileInfo(path).path())
        && log.open(QIODevice::Append | QIODevice::Unbuffered, QFile::ReadOwner | QFile::WriteOwner))
        log.write(line);
}

void handleMessage(QtMsgType type, const QMessageLogContext &context, const QString &message)
{
    const QLatin1StringView category(context.category);
    if (!category.startsWith(QLatin1StringView("kindling."))) {
        sink().otherCategories(type, context, message);
        return;
    }
    const QByteArray line =
        QString("%1 %2 %3: %4%5\n")
            .arg(QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs), sink().process, category,
                 type == QtDebugMsg || type == QtInfoMsg ? QString() : QString("warning: "),
                 redact(printable(message.simplified()).left(2 * maxMessageLength)).left(maxMessageLength))
            .toUtf8();
    if (sink().alsoToStderr || type == QtDebugMsg)
        std::cerr << line.toStdString();
    if (type != QtDebugMsg)
        append(sink().file, line);
}

} // namespace

void start(const QString &command, bool alsoToStderr)
{
    sink().file = file();
    sink().process = QString("%1[%2]").arg(command).arg(QCoreApplication::applicationPid());
    sink().alsoToStderr = alsoToStderr;
    if (const QtMessageHandler previous = qInstallMessageHandler(handleMessage); previous != handleMessage)
        sink().otherCategories = previous;
    if (alsoToStderr)
        QLoggingCategory::setFilterRules("kindling.*=true");
}

void hideLocaleWarning()
{
    static const QtMessageHandler usual =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext &context, const QString &message) {
            if (!message.startsWith("Detected locale") || !message.contains("has switched to"))
                usual(type, context, message);
        });
}

QString file()
{
    return installation::home("logs/kindling.log");
}

QString recentLines(qint64 maxBytes)
{
    QByteArray lines;
    for (const QString &path : {previousOf(file()), file()}) {
        if (!QFileInfo(path).isFile())
            continue;
        const Result<QByteArray> bytes = readFile(path);
        lines += bytes ? *bytes : bytes.error().message.toUtf8() + '\n';
    }
    if (lines.size() > maxBytes)
        lines.remove(0, lines.indexOf('\n', lines.size() - maxBytes - 1) + 1);
    return QString::fromUtf8(lines);
}

QString redact(QString text)
{
    // Each pattern's match is the secret itself: \K leaves out what leads up to it.
    static const QRegularExpression secret(
        R"(-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*-----|\z))"
        R"(|://\K[^\s/]+(?=@))"                    // https://TOKEN@host
        R"(|(?<![^\s"'(])[\w.-]++:\K[^\s/]+(?=@))" // user:PASSWORD@host
        R"(|://[^\s?@]*+\?\K[^\s"']+)"             // a URL's query
        R"(|@[^\s?@]*+\?\K[^\s"']+)"
        R"(|(?i:token|secret|pass(?:word|wd|phrase)|credential|[_-]key|apikey)\w*=\K(?:"[^"]*"|'[^']*'|\S+))"
        R"(|--[\w-]*(?i:token|secret|password|key) +\K\S+)"
        R"(|\b(?:Bearer|Basic) \K\S{8,})"
        R"(|\b(?:hf_|gh[pousr]_|github_pat_|glpat-|sk-|xox[abp]-|AKIA)[\w-]{12,})"
        R"(|(?<![[:xdigit:]])[[:xdigit:]]{32,})");
    return text.replace(secret, "[hidden]");
}

} // namespace logging
} // namespace kindling
