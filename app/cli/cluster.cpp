#include "app/cli/checklist.h"
#include "app/cli/explaining.h"
#include "app/cli/resource_options.h"
#include "app/cli/terminal_prompter.h"
#include "app/core/setup/cluster_status.h"
#include "app/core/setup/connection_test.h"
#include "app/core/setup/environment.h"
#include "app/core/setup/ssh_import.h"
#include "app/core/store/cluster_list.h"
#include "base/yaml_fields.h"
#include "remote/ssh/kept/record.h"

#include <QDir>

namespace kindling::cli {
namespace {

Json describe(const Site &site)
{
    return {{"name", site.id},
            {"title", site.name},
            {"host", site.login.host},
            {"user", site.login.user},
            {"partition", site.partition},
            {"file", site.id == "practice" ? shippedSiteFile(site.id) : addedClusterFile(site.id)}};
}

Result<Exit> add(const Invocation &invocation)
{
    clusterList::Addition addition{.name = invocation.value("NAME"),
                                   .site = invocation.value("--site"),
                                   .login = {.host = invocation.value("--host"),
                                             .user = invocation.value("--user"),
                                             .identityFile = invocation.value("--identity"),
                                             .jump = invocation.given["--jump"],
                                             .fingerprints = invocation.given["--fingerprint"]},
                                   .account = invocation.value("--account"),
                                   .partition = invocation.value("--partition")};
    if (invocation.has("--port")) {
        KINDLING_ASSIGN(addition.login.port,
                        YamlNode::fromText(invocation.value("--port"), "--port", {}).integer(1, 65'535));
    }
    KINDLING_ASSIGN(const Site site, clusterList::add(addition));
    const QString setup = originOfSetup(site) == SetupOrigin::Placeholder
                              ? QString()
                              : Tr::tr("Its jobs begin with:\n    %1\n").arg(site.setup.join("\n    "));
    invocation.output.result(describe(site), Tr::tr("Added %1, as %2\n%3Next: kindling cluster test %4")
                                                 .arg(site.name, addedClusterFile(site.id), setup, site.id));
    return Exit::Success;
}

Result<Exit> listClusters(const Invocation &invocation)
{
    Json clusters = Json::array();
    QList<QStringList> rows{{Tr::tr("NAME"), Tr::tr("HOST"), Tr::tr("PARTITION"), Tr::tr("PYTORCH")}};
    KINDLING_ASSIGN(const QStringList names, clusterList::names());
    for (const QString &name : names) {
        const Result<Site> site = clusterList::find(name);
        if (!site) {
            Output::remark(site.error().text());
            continue;
        }
        clusters.push_back(describe(*site));
        rows << QStringList{name, site->isPractice() ? Tr::tr("this computer") : site->login.host, site->partition,
                            site->pytorch.version};
    }
    invocation.output.result({{"clusters", clusters}, {"sites", shippedSiteIds()}},
                             table(rows) + "\n\n"
                                 + Tr::tr("Sites to add one from: %1.").arg(shippedSiteIds().join(", ")));
    return Exit::Success;
}

Result<Exit> remove(const Invocation &invocation)
{
    KINDLING_TRY(clusterList::remove(invocation.value("NAME")));
    KINDLING_TRY(ssh::closeKeptLogins(invocation.value("NAME")));
    invocation.output.result({{"removed", invocation.value("NAME")}},
                             Tr::tr("Removed. Its runs, and its files on the cluster, are kept."));
    return Exit::Success;
}

Result<Exit> test(const Invocation &invocation)
{
    KINDLING_ASSIGN(const Site site, clusterList::find(invocation.value("NAME")));
    SiteAnswers answers;
    for (const SiteSetting setting : allSiteSettings) {
        if (invocation.has(optionFor(setting)))
            answers[setting] = invocation.value(optionFor(setting)).trimmed();
    }
    RunService service(terminalPrompter());
    const ChecklistChanged print = printingChecks(invocation.output);
    Checklist checks = testConnection(service, site.id, answers, print, invocation.interrupt);
    while (const std::optional<SiteChoice> choice = invocation.output.isJson() ? std::nullopt : choiceIn(checks)) {
        const std::optional<QString> answer =
            askToChoose(questionFor(choice->setting), choice->values, invocation.interrupt);
        if (!answer)
            break;
        answers[choice->setting] = *answer;
        checks = testConnection(service, site.id, answers, print, invocation.interrupt);
    }
    invocation.output.result({{"name", site.id}, {"passed", allPassed(checks)}, {"checks", checks}},
                             allPassed(checks) ? Tr::tr("It is ready: --on cluster:%1").arg(site.id)
                                               : Tr::tr("It is not ready yet."));
    return allPassed(checks) ? Exit::Success : Exit::Failure;
}

Result<Exit> setUp(const Invocation &invocation)
{
    EnvironmentRequest request{.isAutomatic = invocation.value("--recipe") == "auto",
                               .existing = invocation.value("--existing"),
                               .image = invocation.value("--image"),
                               .modules = invocation.given["--module"],
                               .python = invocation.value("--python"),
                               .wheel = invocation.value("--wheel"),
                               .packages = invocation.given["--package"],
                               .requirementFiles = invocation.given["--requirements"],
                               .storage = invocation.value("--storage"),
                               .dataSets = invocation.given["--data"],
                               .weights = invocation.given["--weights"]};
    if (invocation.has("--recipe") && !request.isAutomatic)
        KINDLING_TRY(readYaml(YamlNode::fromText(invocation.value("--recipe"), "--recipe", {}), request.recipe));
    RunService service(terminalPrompter());
    const auto print = [&](const QString &text) { invocation.output.log(text.toUtf8()); };
    KINDLING_ASSIGN(const EnvironmentPlan done, setUpEnvironment(service.clusters(), invocation.value("NAME"), request,
                                                                 print, invocation.interrupt));
    invocation.output.result({{"name", done.site.id},
                              {"pytorch", done.site.pytorch},
                              {"setup", done.site.setup},
                              {"constraint", done.site.constraint},
                              {"notes", done.notes}},
                             done.describeSuccess());
    return Exit::Success;
}

Result<Exit> status(const Invocation &invocation)
{
    KINDLING_ASSIGN(const Site site, clusterList::find(invocation.value("NAME")));
    RunService service(terminalPrompter());
    KINDLING_ASSIGN(const auto cluster, service.clusters().open(site, Output::remark, invocation.interrupt));
    KINDLING_ASSIGN(const QList<slurm::GpuSupply> supply, gpuSupply(*cluster, site, invocation.interrupt));
    KINDLING_ASSIGN(const QList<slurm::JobState> jobs, recentJobs(*cluster, site, invocation.interrupt));

    QList<QStringList> gpuRows{{Tr::tr("GPU"), Tr::tr("FREE"), Tr::tr("OF"), Tr::tr("JOBS WAITING")}};
    for (const slurm::GpuSupply &gpus : supply)
        gpuRows << QStringList{gpus.type.isEmpty() ? QString("gpu") : gpus.type, QString::number(gpus.free),
                               QString::number(gpus.total), QString::number(gpus.waiting)};
    QList<QStringList> jobRows{{Tr::tr("JOB"), Tr::tr("NAME"), Tr::tr("STATE")}};
    for (const slurm::JobState &job : jobs)
        jobRows << QStringList{job.id, job.name.simplified(), job.describe()};
    invocation.output.result({{"gpus", supply}, {"jobs", jobs}},
                             table(gpuRows) + "\n\n"
                                 + (jobs.isEmpty() ? Tr::tr("You have no jobs there.") : table(jobRows)));
    return Exit::Success;
}

Result<Exit> diagnoseJob(const Invocation &invocation)
{
    KINDLING_ASSIGN(const Site site, clusterList::find(invocation.value("NAME")));
    RunService service(terminalPrompter());
    KINDLING_ASSIGN(const auto cluster, service.clusters().open(site, Output::remark, invocation.interrupt));
    KINDLING_ASSIGN(const QString log, fetchJobLog(*cluster, site, invocation.value("JOB"), invocation.interrupt));
    KINDLING_ASSIGN(const Diagnosis diagnosis, diagnose({.more = log, .site = site}));
    return report(diagnosis, invocation.output);
}

Result<Exit> importSsh(const Invocation &invocation)
{
    const QString folder = invocation.has("FOLDER") ? invocation.value("FOLDER") : otherSshFolder();
    if (folder.isEmpty())
        return fail(Error::Kind::Usage, Tr::tr("No other .ssh folder was found."),
                    Tr::tr("Name the folder to copy from."));
    KINDLING_ASSIGN(const SshImport imported, importSshFolder(folder, QDir::home().filePath(".ssh")));
    invocation.output.result(imported, imported.describe());
    return Exit::Success;
}

} // namespace

Subcommand clusterCommand()
{
    using enum Argument::Use;
    const Argument name{"NAME", Required, {}, Tr::tr("From `kindling cluster list`")};
    const QList<Argument> adding{
        {"NAME", Required, {}, Tr::tr("What to call it, or the path of a profile")},
        {"--site", Optional, "SITE", Tr::tr("A site's id, or the path of a profile, to start from")},
        {"--host", Optional, "HOST", Tr::tr("[USER@]HOST[:PORT], or an alias from ~/.ssh/config")},
        {"--user", Optional, "USER", Tr::tr("Your user name there")},
        {"--port", Optional, "PORT", {}},
        {"--jump", Repeated, "HOST", Tr::tr("A jump host, as [USER@]HOST[:PORT], or none")},
        {"--identity", Optional, "FILE", Tr::tr("A private key")},
        {"--fingerprint", Repeated, "SHA256:...", Tr::tr("A host key to trust without asking")},
        {"--account", Optional, "ACCOUNT", {}},
        {"--partition", Optional, "PARTITION", {}}};
    const QList<Argument> testing{
        name,
        {"--account", Optional, "ACCOUNT", Tr::tr("Each of these is saved in the profile, if Slurm accepts it")},
        {"--partition", Optional, "PARTITION", {}},
        {"--qos", Optional, "QOS", {}},
        {"--card", Optional, "GPU", Tr::tr("The GPU that jobs ask for by default")},
        {"--slurm-cluster", Optional, "CLUSTER", Tr::tr("As sbatch --clusters takes it")}};
    const QList<Argument> settingUp{
        name,
        {"--recipe", Optional, "KIND", Tr::tr("module, venv, conda, uv or auto. By default the profile's")},
        {"--image", Optional, "FILE", Tr::tr("An Apptainer image on the cluster that has PyTorch")},
        {"--existing", Optional, "FOLDER", Tr::tr("An environment on the cluster, to use as it is")},
        {"--module", Repeated, "MODULE", Tr::tr("PyTorch's module, or the one that provides the recipe's tool")},
        {"--package", Repeated, "NAME", Tr::tr("An extra package to install")},
        {"--requirements,-r", Repeated, "FILE",
         Tr::tr("Install the packages of a requirements file or a pyproject.toml")},
        {"--python", Optional, "VERSION", Tr::tr("The Python of a new environment, such as 3.12")},
        {"--wheel", Optional, "TAG", Tr::tr("The build of PyTorch, such as cu126. By default one that suits the GPUs")},
        {"--storage", Optional, "FOLDER",
         Tr::tr("Permanent storage on the cluster, for the environment, caches and runs")},
        {"--data", Repeated, "NAME",
         Tr::tr("A data set to put there: one of Kindling's, or torchvision's, such as MNIST")},
        {"--weights", Repeated, "MODEL", Tr::tr("Pretrained weights to put there, such as resnet50, or OWNER/NAME")}};
    return {.name = "cluster",
            .help = Tr::tr("Your clusters"),
            .subcommands = {{"add", Tr::tr("Add a cluster"), adding, quitOnInterrupt(add)},
                            {"test", Tr::tr("Log in, check the setup, and run a small job on a GPU"), testing, test},
                            {"setup", Tr::tr("Get PyTorch and data ready there"), settingUp, setUp},
                            {"status", Tr::tr("Show its free GPUs, and all your jobs"), {name}, status},
                            {"diagnose",
                             Tr::tr("Say why any job of yours there failed"),
                             {name, {"JOB", Required, {}, Tr::tr("Slurm's id")}},
                             diagnoseJob},
                            {"import-ssh",
                             Tr::tr("Copy SSH keys and settings from Windows to ~/.ssh"),
                             {{"FOLDER", Optional, {}, Tr::tr("A .ssh folder. Under WSL, by default Windows' own")}},
                             quitOnInterrupt(importSsh)},
                            {"list", Tr::tr("List your clusters"), {}, quitOnInterrupt(listClusters)},
                            {"remove", Tr::tr("Forget a cluster"), {name}, quitOnInterrupt(remove)}}};
}

} // namespace kindling::cli
