#include "remote/practice/configuration.h"

#include "base/files.h"
#include "base/installation.h"
#include "base/log.h"
#include "base/templates.h"
#include "remote/practice/node.h"

#include <QDir>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QTcpServer>

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

namespace kindling::practice {
namespace {

constexpr auto ownerOnly = QFile::ReadOwner | QFile::WriteOwner;

Result<> link(const QString &target, const QString &name)
{
    KINDLING_TRY(makeFolder(QFileInfo(name).path()));
    QFile::remove(name);
    if (!QFile::link(target, name))
        return fail(Error::Kind::Storage, Tr::tr("Cannot make the link %1.").arg(name));
    return {};
}

/// The folder's name is predictable, so an existing one must be owned by this user and closed to others.
Result<> makeRuntimeFolder(const Layout &layout)
{
    const QByteArray path = QFile::encodeName(layout.runtimeFolder());
    ::mkdir(path.constData(), S_IRWXU);
    struct stat status{};
    if (::lstat(path.constData(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != ::getuid()
        || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
        return fail(Error::Kind::Storage, Tr::tr("%1 is not a private folder of yours.").arg(layout.runtimeFolder()),
                    Tr::tr("Remove it, or set KINDLING_HOME to another folder."));
    }
    QFile::remove(layout.runtimeFolder() + "/munge.socket");
    return link(layout.folder(), layout.shortPath());
}

Result<QByteArray> sshKeygen(const QStringList &arguments)
{
    return runProgram({installation::runtime("bin/ssh-keygen"), arguments}, std::chrono::seconds(30));
}

bool isValidKeyPair(const QString &key)
{
    const Result<QByteArray> stored = readFile(key + ".pub");
    const Result<QByteArray> derived = sshKeygen({"-y", "-P", "", "-f", key});
    return stored && derived && stored->trimmed() == derived->trimmed();
}

/// ssh-keygen writes in place, so a full disk leaves files that exist and are useless.
Result<> ensureKeyPair(const QString &key)
{
    if (isValidKeyPair(key))
        return {};
    qCInfo(logPractice).noquote() << "Making the key pair" << QFileInfo(key).fileName();
    QFile::remove(key);
    QFile::remove(key + ".pub");
    KINDLING_TRY(sshKeygen({"-q", "-t", "ed25519", "-N", "", "-C", "practice", "-f", key}));
    if (!isValidKeyPair(key))
        return fail(Error::Kind::Storage, Tr::tr("Cannot write the key %1.").arg(key), Tr::tr("The disk may be full."));
    return {};
}

Result<> makeKeys(const Layout &layout)
{
    std::array<quint32, 32> secret{};
    QRandomGenerator::system()->generate(secret.begin(), secret.end());
    KINDLING_TRY(writeFile(layout.file("keys/munge.key"), QByteArrayView(std::as_bytes(std::span(secret)))));
    QFile::setPermissions(layout.file("keys/munge.key"), ownerOnly);
    KINDLING_TRY(ensureKeyPair(layout.file("keys/host")));
    return ensureUserKey(layout);
}

Result<std::array<int, 4>> freePorts()
{
    std::array<QTcpServer, 4> servers; // all held at once, so that they differ
    std::array<int, 4> ports{};
    for (std::size_t index = 0; index < servers.size(); ++index) {
        if (!servers[index].listen(QHostAddress::LocalHost))
            return fail(Error::Kind::Network,
                        Tr::tr("There is no free port on 127.0.0.1: %1.").arg(servers[index].errorString()));
        ports[index] = servers[index].serverPort();
    }
    return ports;
}

Result<> installSoftware(const Layout &layout, const Tools &tools)
{
    // Slurm's plugins identify their daemon by its name. They crash under Debian's names, such as slurmstepd-wlm.
    KINDLING_TRY(link(tools.slurmctld, layout.file("sbin/slurmctld")));
    KINDLING_TRY(link(tools.slurmd, layout.file("sbin/slurmd")));
    KINDLING_TRY(link(tools.slurmstepd, layout.file("sbin/slurmstepd")));
    KINDLING_TRY(link(tools.nssWrapper, layout.file("software/libnss_wrapper.so"))); // LD_PRELOAD cannot take a space
    for (const QString &name : QStringList{"srun", "salloc", "sattach"})
        KINDLING_TRY(link(layout.file("etc/on_loopback.sh"), layout.file("software/common/" + name)));
    for (const QString &name : QStringList{"python", "python3"})
        KINDLING_TRY(link(installation::runtime("bin/python"), layout.file("software/bin/" + name)));
    KINDLING_TRY(link(installation::runtime("bin/uv"), layout.file("software/uv")));
    KINDLING_TRY(link(installation::pythonFile("module/uv"), layout.file("software/common/uv")));
    KINDLING_TRY(link(installation::pythonFile("module/hostname"), layout.file("software/common/hostname")));
    for (const QString &name : QStringList{"sacct", "seff"})
        KINDLING_TRY(link(installation::pythonFile("module/accounting"), layout.file("software/common/" + name)));
    for (const QString &name : QStringList{"less", "nano", "rsync", "ssh-keygen", "watch"})
        KINDLING_TRY(link(installation::runtime("bin/" + name), layout.file("software/common/" + name)));
    KINDLING_TRY(link(installation::pythonFile("module/torchrun"), layout.file("software/bin/torchrun")));
    KINDLING_TRY(link(installation::pythonFile("site"), layout.file("software/site")));
    KINDLING_TRY(link(installation::pythonFile("bin"), layout.file("software/tools")));
    KINDLING_TRY(link(installation::addedPackages(), layout.file("software/packages")));
    KINDLING_TRY(link(installation::virtualGpuLibrary(), layout.file("software/libkindling_vgpu.so")));
    return {};
}

/// Returns the node, as the templates describe it.
Result<Json> installNode(const Layout &layout, const QString &name, int port, const std::vector<Card> &cards)
{
    const QString folder = "gpus/" + name;
    QDir(layout.file(folder)).removeRecursively();
    KINDLING_TRY(makeFolder(layout.file(folder + "/users")));
    QStringList resources;
    QStringList gpus;
    for (const Card &card : cards) {
        const int count = card.id == sharedCard ? sharedCardCount : 1;
        resources << QString("gpu:%1:%2").arg(qt(card.id)).arg(count);
        for (int copy = 0; copy < count; ++copy) {
            // Slurm wants a device file for each GPU, and numbers the GPUs by the ends of their names.
            KINDLING_TRY(link("/dev/null", layout.file(folder + "/gpu" + QString::number(gpus.size()))));
            KINDLING_TRY(writeJson(layout.file(folder + '/' + QString::number(gpus.size()) + ".json"),
                                   {{"card", card}, {"usage_folder", layout.file(folder + "/users")}}));
            gpus << qt(card.id);
        }
    }
    return Json{{"name", name}, {"port", port}, {"gres", resources.join(',')}, {"gpus", gpus}};
}

Result<> renderFiles(const Layout &layout, const Json &values)
{
    const QMap<QString, QString> destinations{{"slurm.conf", "etc/slurm.conf"},
                                              {"gres.conf", "etc/gres.conf"},
                                              {"cgroup.conf", "etc/cgroup.conf"},
                                              {"task_prolog.sh", "etc/task_prolog.sh"},
                                              {"task_epilog.sh", "etc/task_epilog.sh"},
                                              {"job_ended.sh", "etc/job_ended.sh"},
                                              {"on_loopback.sh", "etc/on_loopback.sh"},
                                              {"hosts", "etc/hosts"},
                                              {"bashrc.sh", "etc/bashrc"},
                                              {"sshd_config", "etc/sshd_config"},
                                              {"passwd", "etc/passwd"},
                                              {"group", "etc/group"},
                                              {"known_hosts", "keys/known_hosts"},
                                              {"profile.sh", "etc/profile.sh"},
                                              {"pytorch.lua", "modules/pytorch/2.13.lua"}};
    for (const auto &[name, destination] : destinations.asKeyValueRange()) {
        KINDLING_ASSIGN(const QString text, renderTemplate(installation::resource("practice/" + name + ".j2"), values));
        KINDLING_TRY(writeFile(layout.file(destination), text.toUtf8()));
    }
    for (const QString &script : QStringList{"task_prolog.sh", "task_epilog.sh", "job_ended.sh", "on_loopback.sh"})
        QFile::setPermissions(layout.file("etc/" + script), ownerOnly | QFile::ExeOwner);
    KINDLING_TRY(writeFile(layout.file("etc/plugstack.conf"), {}));

    // The student may add to these, so they are written once.
    if (const QString profile = layout.file("home/.bash_profile"); QFileInfo(profile).size() == 0)
        KINDLING_TRY(
            writeFile(profile, "# The cluster's own settings: Slurm and the module command.\n. ~/../etc/profile.sh\n"));
    if (const QString settings = layout.file("home/.bashrc"); QFileInfo(settings).size() == 0)
        KINDLING_TRY(writeFile(settings, "# The cluster's own settings: the prompt.\n. ~/../etc/bashrc\n"));
    return {};
}

/// The controller is killed, so it may not have saved its job counter. Its log has every id. Continuing from the
/// highest one keeps a run's files from being confused with another job's.
Result<qint64> firstJobId(const Layout &layout)
{
    const QString file = layout.file("spool/first-job-id");
    const auto readIfExists = [](const QString &path) { return QFile::exists(path) ? readFile(path) : QByteArray(); };
    KINDLING_ASSIGN(const QByteArray saved, readIfExists(file));
    KINDLING_ASSIGN(const QByteArray lastLog, readIfExists(layout.logFile("slurmctld")));
    qint64 highest = saved.toLongLong();
    static const QRegularExpression submitted(R"(JobId=(\d+))");
    for (const QRegularExpressionMatch &match : submitted.globalMatch(QString::fromUtf8(lastLog)))
        highest = std::max(highest, match.captured(1).toLongLong());
    KINDLING_TRY(writeFile(file, QByteArray::number(highest + 1)));
    return highest + 1;
}

std::vector<Plan::Daemon> daemons(const Layout &layout, const Tools &tools)
{
    const QString socket = layout.runtimeFolder() + "/munge.socket";
    const QString nssWrapper = layout.shortPath("software/libnss_wrapper.so");
    // Slurm listens on the address of the host name, which may be any address, or none.
    const std::map<std::string, QString> onLoopback{{"LD_PRELOAD", nssWrapper},
                                                    {"NSS_WRAPPER_HOSTS", layout.shortPath("etc/hosts")}};
    const auto node = [&](const QString &daemon, const QString &name) {
        return Plan::Daemon{.name = daemon,
                            .command = {layout.shortPath("sbin/slurmd"), "-D", "-c", "-N", name, "-d",
                                        layout.shortPath("sbin/slurmstepd")},
                            .environment = onLoopback,
                            .makesFile = layout.shortPath("spool/slurmd-" + name + ".pid")};
    };
    return {
        // --force: munged otherwise wants its socket's folder open to everyone.
        {.name = "munged",
         .command = {tools.munged, "--foreground", "--force", "--socket=" + socket,
                     "--key-file=" + layout.shortPath("keys/munge.key"),
                     "--pid-file=" + layout.shortPath("spool/munged.pid"),
                     "--seed-file=" + layout.shortPath("spool/munged.seed")},
         .makesFile = socket},
        {.name = "slurmctld",
         .command = {layout.shortPath("sbin/slurmctld"), "-D", "-c"},
         .environment = onLoopback,
         .makesFile = layout.shortPath("spool/slurmctld.pid")},
        node("slurmd", "gpu01"),
        node("slurmd-2", "gpu02"),
        {.name = "meter",
         .command = {installation::runtime("bin/python"), "-S", "-B", "-m", "kindling_accounting.meter"},
         .environment = {{"PYTHONPATH", installation::pythonFile("site")},
                         {"KINDLING_ACCOUNTING", layout.file("accounting")}}},
        // nss_wrapper gives the user a home on the cluster, so that nothing there touches the real one.
        {.name = "sshd",
         .command = {installation::runtime("bin/sshd"), "-D", "-e", "-f", layout.shortPath("etc/sshd_config")},
         .environment = {{"LD_LIBRARY_PATH", ""},
                         {"LD_PRELOAD", nssWrapper},
                         {"NSS_WRAPPER_PASSWD", layout.shortPath("etc/passwd")},
                         {"NSS_WRAPPER_GROUP", layout.shortPath("etc/group")}},
         .makesFile = layout.shortPath("spool/sshd.pid")},
    };
}

} // namespace

Result<> ensureUserKey(const Layout &layout)
{
    return ensureKeyPair(layout.file("keys/user"));
}

Result<Plan> configure(const Layout &layout, const Tools &tools, const std::vector<Card> &cards)
{
    const passwd *account = ::getpwuid(::getuid());
    if (!account)
        return fail(Error::Kind::Unavailable, Tr::tr("Slurm needs a user name, and user %1 has none.").arg(::getuid()));
    Plan plan{.user = QString::fromLocal8Bit(account->pw_name),
              .commandFolder = tools.commandFolder,
              .environment = {{"PATH", layout.shortPath("software/tools") + ':' + layout.shortPath("software/common")
                                           + ':' + tools.commandFolder + ":/usr/local/bin:/usr/bin:/bin"},
                              {"KINDLING_PYTHON", layout.shortPath("software/bin/python")},
                              {"HOME", layout.shortPath("home")},
                              {"SLURM_CONF", layout.shortPath("etc/slurm.conf")},
                              {"LD_LIBRARY_PATH", tools.libraryPath}},
              .daemons = daemons(layout, tools)};

    KINDLING_ASSIGN(const qint64 firstJob, firstJobId(layout));
    for (const QString &folder : QStringList{"log", "spool/controller", "spool/node",
                                             "accounting/running"}) // an earlier start's jobs died with it
        QDir(layout.file(folder)).removeRecursively();
    for (const QString &folder : QStringList{"log", "spool/controller", "spool/node/gpu01", "spool/node/gpu02",
                                             "accounting/jobs", "accounting/running"})
        KINDLING_TRY(makeFolder(layout.file(folder)));
    for (const QString &stale : QDir(layout.file("spool")).entryList({"*.pid"}))
        QFile::remove(layout.file("spool/" + stale));
    if (::getuid() == 0) // only root's sshd separates privileges, and it will not start without this
        KINDLING_TRY(makeFolder("/var/empty"));
    KINDLING_TRY(makeRuntimeFolder(layout));
    KINDLING_TRY(makeKeys(layout));
    KINDLING_TRY(installSoftware(layout, tools));

    KINDLING_ASSIGN(const auto ports, freePorts());
    std::vector<Card> shared;
    std::ranges::copy_if(cards, std::back_inserter(shared), [](const Card &card) { return card.id == sharedCard; });
    KINDLING_ASSIGN(const Json first, installNode(layout, "gpu01", ports[2], cards));
    KINDLING_ASSIGN(const Json second, installNode(layout, "gpu02", ports[3], shared));
    KINDLING_ASSIGN(const QString hostKey, readText(layout.file("keys/host.pub")));
    plan.sshPort = ports[0];
    KINDLING_TRY(renderFiles(layout, {{"root", layout.shortPath()},
                                      {"runtime", layout.runtimeFolder()},
                                      {"host", QSysInfo::machineHostName().section('.', 0, 0)},
                                      {"full_host", QSysInfo::machineHostName()},
                                      {"commands", tools.commandFolder},
                                      {"user", plan.user},
                                      {"uid", ::getuid()},
                                      {"gid", ::getgid()},
                                      {"ssh_port", plan.sshPort},
                                      {"controller_port", ports[1]},
                                      {"nodes", {first, second}},
                                      {"first_job_id", firstJob},
                                      {"host_key", hostKey.trimmed()},
                                      {"plugins", tools.pluginFolder},
                                      {"lmod", installation::runtime("lmod/lmod/init/bash")},
                                      {"environment", plan.environment},
                                      {"cpus", nodeCpus}}));
    KINDLING_TRY(writeJson(layout.planFile(), plan));
    return plan;
}

} // namespace kindling::practice
