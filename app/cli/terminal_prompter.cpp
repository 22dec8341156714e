#include "app/cli/terminal_prompter.h"

#include "app/cli/output.h"
#include "base/programs.h"

#include <QFile>
#include <QRegularExpression>

#include <poll.h>
#include <termios.h>
#include <unistd.h>

namespace kindling::cli {
namespace {

/// A server must not be able to send the terminal commands.
QString printable(QString text)
{
    static const QRegularExpression control(R"([\x00-\x08\x0B-\x1F\x7F-\x9F])");
    return text.remove(control);
}

std::optional<QString> askOnTerminal(const QString &prompt, bool secret, const std::stop_token &stop)
{
    QFile terminal("/dev/tty");
    termios settings{};
    if (!terminal.open(QIODevice::ReadWrite | QIODevice::Unbuffered) || ::tcgetattr(terminal.handle(), &settings) != 0)
        return std::nullopt;
    const auto restore = qScopeGuard([&, before = settings] { ::tcsetattr(terminal.handle(), TCSANOW, &before); });
    if (secret)
        settings.c_lflag = (settings.c_lflag & ~static_cast<tcflag_t>(ECHO)) | ECHONL;
    ::tcsetattr(terminal.handle(), TCSANOW, &settings);
    terminal.write((prompt.endsWith(' ') ? prompt : prompt + ' ').toUtf8());

    for (pollfd typed{.fd = terminal.handle(), .events = POLLIN}; ::poll(&typed, 1, 50) <= 0;) {
        if (stop.stop_requested())
            return std::nullopt;
    }
    QByteArray line(4096, '\0');
    line.truncate(std::max<ssize_t>(0, ::read(terminal.handle(), line.data(), line.size())));
    return line.endsWith('\n') ? std::optional(QString::fromUtf8(line.chopped(1))) : std::nullopt;
}

std::optional<QString> ask(const QString &prompt, bool secret, const std::stop_token &stop)
{
    const QString helper = qEnvironmentVariable("SSH_ASKPASS");
    const QString when = qEnvironmentVariable("SSH_ASKPASS_REQUIRE");
    const bool prefersHelper = when == "force" || when == "prefer" || !QFile("/dev/tty").open(QIODevice::ReadWrite);
    if (helper.isEmpty() || when == "never" || !prefersHelper)
        return askOnTerminal(printable(prompt), secret, stop);
    const Result<QByteArray> answer = runProgram({helper, {printable(prompt)}}, std::chrono::minutes(10), stop);
    return answer ? std::optional(QString::fromUtf8(*answer).section('\n', 0, 0)) : std::nullopt;
}

bool isYes(const std::optional<QString> &answer)
{
    return QStringList{"y", "yes"}.contains(answer.value_or("").trimmed(), Qt::CaseInsensitive);
}

class TerminalPrompter final : public ssh::Prompter
{
public:
    bool trustsHost(const QString &host, const QString &fingerprint, const std::stop_token &stop) override
    {
        return isYes(ask(
            Tr::tr(
                "This computer has not met %1 before. Its key's fingerprint is\n    %2\nIs that the one that the site "
                "lists (yes/no)?")
                .arg(host, fingerprint),
            false, stop));
    }

    std::optional<QStringList> answer(const ssh::Question &question, const std::stop_token &stop) override
    {
        if (!question.instruction.isEmpty())
            Output::remark(printable(question.instruction));
        QStringList answers;
        for (const auto &[text, secret] : question.prompts) {
            const std::optional<QString> typed = ask('(' + question.asker + ") " + text, secret, stop);
            if (!typed)
                return std::nullopt;
            answers << *typed;
        }
        return answers;
    }
};

} // namespace

std::shared_ptr<ssh::Prompter> terminalPrompter()
{
    return std::make_shared<TerminalPrompter>();
}

bool confirm(const QString &question, const std::stop_token &stop)
{
    return ::isatty(STDIN_FILENO) == 1 && isYes(askOnTerminal(question + " [y/N]", false, stop));
}

} // namespace kindling::cli
