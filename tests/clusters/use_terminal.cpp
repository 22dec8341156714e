// use_terminal CLUSTER KEPT_SECONDS [ANSWER...]: logs in as the window does, and types its standard input into a
// terminal there, while another command waits on the same login. It prints what the terminal showed.

#include "app/core/execution/shells.h"
#include "app/core/store/cluster_list.h"

#include <QFile>

#include <future>
#include <iostream>

using namespace kindling;

namespace {

class ScriptedUser final : public ssh::Prompter
{
public:
    ScriptedUser(std::chrono::seconds kept, QStringList answers) : m_kept(kept), m_answers(std::move(answers)) {}

    std::optional<QStringList> answer(const ssh::Question &question, const std::stop_token & /*stop*/) override
    {
        if (m_answers.size() < question.prompts.size())
            return std::nullopt;
        QStringList given = m_answers.first(question.prompts.size());
        m_answers.remove(0, given.size());
        return given;
    }

    std::chrono::seconds keepsLoginFor() const override { return m_kept; }

private:
    std::chrono::seconds m_kept;
    QStringList m_answers;
};

Result<> use(const QStringList &arguments, QByteArray typed)
{
    ScriptedUser user(std::chrono::seconds(arguments.value(2).toInt()), arguments.mid(3));
    ClusterLogins logins(user);
    const Announce announce = [](const QString &text) { std::cout << text.toStdString() << '\n'; };
    KINDLING_ASSIGN(const Site site, clusterList::find(arguments.value(1)));
    KINDLING_ASSIGN(const auto cluster, logins.open(site, announce, {}));
    auto waiting = std::async(std::launch::async, [&] {
        return cluster->connection->run("until rm finished; do sleep 0.1; done 2>/dev/null", {.timeoutFactor = 4});
    });
    KINDLING_ASSIGN(const auto pty, openClusterShell(logins, site, {.size = {80, 24}}, announce, {}));
    for (std::optional<QByteArray> output = QByteArray(); output;) {
        std::cout << output->toStdString();
        KINDLING_ASSIGN(output, pty->exchange(std::exchange(typed, {}), {100, 30}));
    }
    KINDLING_TRY(waiting.get());
    return {};
}

} // namespace

int main(int argc, char *argv[])
{
    const QCoreApplication application(argc, argv);
    QFile input;
    const Result<> result =
        use(QCoreApplication::arguments(), input.open(stdin, QIODevice::ReadOnly) ? input.readAll() : QByteArray());
    if (!result)
        std::cerr << result.error().text().toStdString() << '\n';
    return result ? 0 : 1;
}
