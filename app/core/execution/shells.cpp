#include "app/core/execution/shells.h"

#include "app/core/store/cards.h"
#include "base/local_pty.h"
#include "remote/practice/client_tools.h"
#include "remote/practice/tools.h"

#include <QDir>

namespace kindling {
namespace {

/// Keeps alive what a terminal depends on.
class OwningPty final : public Pty
{
public:
    OwningPty(std::shared_ptr<void> owned, std::unique_ptr<Pty> pty) : m_owned(std::move(owned)), m_pty(std::move(pty))
    {}

    Result<std::optional<QByteArray>> exchange(QByteArrayView typed, QSize size) override
    {
        return m_pty->exchange(typed, size);
    }

private:
    std::shared_ptr<void> m_owned;
    std::unique_ptr<Pty> m_pty;
};

Result<std::unique_ptr<Pty>> keeping(std::shared_ptr<void> owned, Result<std::unique_ptr<Pty>> pty)
{
    KINDLING_ASSIGN(std::unique_ptr<Pty> opened, std::move(pty));
    return std::make_unique<OwningPty>(std::move(owned), std::move(opened));
}

Result<std::shared_ptr<practice::PracticeCluster>>
offerPracticeCluster(QProcessEnvironment &environment, const Announce &announce, const std::stop_token &stop)
{
    KINDLING_ASSIGN(const std::vector<Card> cards, allCards());
    KINDLING_ASSIGN(std::shared_ptr cluster, practice::PracticeCluster::join(cards, announce, stop));
    KINDLING_ASSIGN(const QString folder, practice::writeClientTools(*cluster));
    environment.insert("PATH", folder + ':' + environment.value("PATH"));
    return cluster;
}

} // namespace

Result<std::unique_ptr<Pty>> openClusterShell(ClusterLogins &logins, const Site &site,
                                              const ssh::TerminalRequest &request, const Announce &announce,
                                              const std::stop_token &stop)
{
    KINDLING_ASSIGN(const std::shared_ptr<ClusterLogin> cluster, logins.open(site, announce, stop));
    Result<std::unique_ptr<Pty>> pty = cluster->connection->openTerminal(request, stop);
    if (pty || pty.error().kind != Error::Kind::Unavailable)
        return keeping(cluster, std::move(pty));

    announce(pty.error().message + ' ' + Tr::tr("The terminal needs a login of its own."));
    KINDLING_ASSIGN(const ssh::Route route,
                    cluster->practice ? ssh::Route{cluster->practice->endpoint()} : routeTo(site, stop));
    KINDLING_ASSIGN(const std::shared_ptr own, ssh::Connection::openForTerminal(route, logins.user(), stop));
    return keeping(cluster, keeping(own, own->openTerminal(request, stop)));
}

Result<std::unique_ptr<Pty>> openLaptopShell(QSize size, const Announce &announce, const std::stop_token &stop)
{
    Command shell{.program = qEnvironmentVariable("SHELL", "/bin/sh"), .workingFolder = QDir::homePath()};
    std::shared_ptr<practice::PracticeCluster> cluster;
    if (practice::checkHost()) {
        const auto offered = offerPracticeCluster(shell.environment, announce, stop);
        cluster = offered.value_or(nullptr);
        announce(offered
                     ? Tr::tr("Here, ssh, scp and rsync know the practice cluster as \"practice\". Try: ssh practice")
                     : offered.error().text());
    }
    return keeping(cluster, startInPty(shell, size));
}

} // namespace kindling
