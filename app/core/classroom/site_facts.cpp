#include "app/core/classroom/site_facts.h"

#include "app/core/store/targets.h"
#include "base/programs.h"
#include "remote/practice/tools.h"
#include "remote/sites/job_script.h"

namespace kindling {
namespace {

QString loginCommand(const Site &site)
{
    if (site.isPractice())
        return "kindling practice shell";
    return shellQuoteEach(QStringList{"ssh"} + sshOptionsOf(site) + QStringList{sshDestinationOf(site)}).join(' ');
}

QString aliasOf(const Site &site)
{
    static const QRegularExpression unusable(R"([^\w.-]+)");
    return site.isPractice() ? QString("practice") : QString(site.id).replace(unusable, "-");
}

/// An entry for ~/.ssh/config.
QString sshConfigOf(const Site &site)
{
    const SiteLogin &login = site.login;
    const QList<std::pair<QString, QString>> settings{
        {"HostName", site.isPractice() ? QString("127.0.0.1") : login.host},
        {"Port", login.port ? QString::number(*login.port) : QString()},
        {"User", login.user.isEmpty() ? QString("YOUR_USER_NAME") : login.user},
        {"ProxyJump", login.jump.join(',')},
        {"IdentityFile", login.identityFile.contains(' ') ? '"' + login.identityFile + '"' : login.identityFile}};
    QString entry = "Host " + aliasOf(site);
    for (const auto &[key, value] : settings) {
        if (!value.isEmpty())
            entry += "\n    " + key + ' ' + value;
    }
    return entry;
}

} // namespace

QStringList sshOptionsOf(const Site &site)
{
    QStringList words;
    if (!site.login.jump.isEmpty())
        words << "-J" << site.login.jump.join(',');
    if (site.login.port)
        words << "-p" << QString::number(*site.login.port);
    if (!site.login.identityFile.isEmpty())
        words << "-i" << site.login.identityFile;
    return words;
}

QString sshDestinationOf(const Site &site)
{
    return site.login.user.isEmpty() ? site.login.host : site.login.user + '@' + site.login.host;
}

QString withSiteFacts(QString text, const Site &site)
{
    if (!text.contains("{{site."))
        return text;
    const QStringList directives = standingDirectives(site, true)
                                   + directivesFor(site, {.cpus = site.defaults.cpus, .memory = site.defaults.memory});
    const QString gpuRequest = site.gpuDirective({.card = site.defaults.card, .gpus = 1});
    const QMap<QString, QString> facts{
        {"name", site.name},
        {"login", loginCommand(site)},
        {"alias", aliasOf(site)},
        {"ssh_config", sshConfigOf(site)},
        {"partition", site.partition},
        {"gpu_request", gpuRequest},
        {"two_gpu_request", site.gpuDirective({.card = site.isPractice() ? "a100" : site.defaults.card, .gpus = 2})},
        {"directives", "#SBATCH " + directives.join("\n#SBATCH ")},
        {"options", shellQuoteEach(splitWords(directives.join(' ') + ' ' + gpuRequest)).join(' ')},
        {"setup", site.setup.join('\n')},
        {"python", (site.launcher + ' ' + pythonCommand(site, true)).trimmed()}};
    for (const auto &[name, fact] : facts.asKeyValueRange())
        text.replace("{{site." + name + "}}", fact);
    return text;
}

Site siteFor(const course::Step &step, const ChosenCluster &chosen)
{
    if (chosen.site() && !(step.as<course::TerminalExercise>() && practice::checkHost()))
        return *chosen.site();
    return findSite(Cluster::practice().name).value_or(Site());
}

} // namespace kindling
