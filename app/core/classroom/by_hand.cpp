#include "app/core/classroom/by_hand.h"

#include "app/core/classroom/site_facts.h"
#include "app/core/execution/slurm/job_plan.h"
#include "base/files.h"
#include "base/programs.h"
#include "base/text.h"

#include <QDir>

namespace kindling::byHand {
namespace {

class Commands
{
public:
    explicit Commands(const Site &site) : m_site(site)
    {
        if (site.isPractice())
            add(Tr::tr("The host \"practice\" is known on the Terminal page, in a terminal on this computer."), {});
    }

    void add(const QString &comment, const QStringList &commands)
    {
        m_paragraphs << (QStringList{"# " + printable(comment.simplified())} + commands).join('\n');
    }

    void logIn() { add(Tr::tr("Log in."), {shellQuoteEach(ssh() + QStringList{host()}).join(' ')}); }

    /// One of the two paths is from there().
    QString copy(const QString &from, const QString &to, const QString &options = {}) const
    {
        const QString route = ssh().size() > 1 ? "-e " + shellQuote(shellQuoteEach(ssh()).join(' ')) : QString();
        QStringList words{"rsync -av", route, options, from, to};
        words.removeAll(QString());
        return words.join(' ');
    }

    QString there(const QString &path) const { return shellQuote(host() + ':' + path); }

    /// With the option for a site whose jobs go to another cluster.
    QString slurm(const QString &command) const
    {
        const QString cluster = m_site.slurmCluster();
        return cluster.isEmpty()
                   ? command
                   : command.section(' ', 0, 0) + " -M " + shellQuote(cluster) + ' ' + command.section(' ', 1);
    }

    QString text() const { return m_paragraphs.join("\n\n") + '\n'; }

private:
    QStringList ssh() const { return QStringList{"ssh"} + sshOptionsOf(m_site); }
    QString host() const { return m_site.isPractice() ? QString("practice") : sshDestinationOf(m_site); }

    const Site &m_site;
    QStringList m_paragraphs;
};

/// From the home folder, as rsync takes a path.
QString fromHome(const QString &path)
{
    return path.startsWith("~/") ? path.sliced(2) : path;
}

} // namespace

Result<QString> submit(const RunSpec &spec)
{
    KINDLING_ASSIGN(const Site site, findSite(spec.target.clusterName()));
    KINDLING_ASSIGN(const JobPlan plan, JobPlan::preview(spec));
    const Script *script = spec.script();
    const QString folder = spec.runsInRemoteFolder() ? fromHome(script->remoteFolder.value_or("")) : QString("my-job");
    Commands commands(site);
    if (!script)
        commands.add(Tr::tr("Save train.py from the Code tab. Then copy it to the cluster."),
                     {commands.copy("train.py", commands.there(folder + '/'))});
    else if (!script->remoteFolder)
        commands.add(
            Tr::tr("Copy the project's folder to the cluster. Kindling sends only what the job needs, so check "
                   "that it holds no secrets or large files."),
            {commands.copy(shellQuote(script->root() + '/'), commands.there(folder + '/'), "--exclude '.*'")});
    commands.logIn();

    QStringList submission{"cd " + shellQuote(folder)};
    if (spec.isBatchScript() && !spec.editedBatchScript) {
        const QString name = script->remoteFolder ? script->path : QDir(script->root()).relativeFilePath(script->path);
        submission << "sbatch " + shellQuoteEach(QStringList{name} + script->arguments).join(' ');
    } else {
        submission << "cat > my-job.sh <<'END_OF_JOB'" << decodeText(plan.batchScript).trimmed() << "END_OF_JOB"
                   << "sbatch my-job.sh";
    }
    commands.add(Tr::tr("Submit the batch script. sbatch prints the job's id."), submission);
    commands.add(Tr::tr("See whether it waits or runs. To cancel it, type scancel and its id."),
                 {commands.slurm("squeue --me")});
    commands.add(Tr::tr("When it has ended, log out, and fetch the log and the outputs."),
                 {"exit", commands.copy(commands.there(folder + '/'), "results/")});
    return commands.text();
}

Result<QString> manage(const Run &run)
{
    KINDLING_ASSIGN(const Site site, findSite(run.spec.target.clusterName()));
    const QString storage = run.submission.storage.isEmpty() ? site.storage : run.submission.storage;
    const QString folder =
        run.spec.runsInRemoteFolder() ? run.spec.script()->remoteFolder.value_or("") : storage + "/runs/" + run.id;
    const QString job =
        run.latestJob() ? QString::number(run.latestJob().value_or(slurm::JobId()).number) : QString("JOB_ID");
    Commands commands(site);
    commands.add(Tr::tr("Fetch the outputs."),
                 {commands.copy(commands.there(fromHome(folder) + '/'), "results/", "--exclude '.*'")});
    commands.logIn();
    commands.add(Tr::tr("See whether the job waits or runs."), {commands.slurm("squeue --jobs=" + job)});
    commands.add(Tr::tr("Cancel it."), {commands.slurm("scancel " + job)});
    commands.add(
        Tr::tr("See how it ended, and how much it used. Not every site has these two."),
        {commands.slurm("sacct --jobs=" + job + " --format=JobID,State,ExitCode,Elapsed,MaxRSS"), "seff " + job});
    return commands.text();
}

QString lookAtQueue(const Site &site, const QString &jobId)
{
    const QString job = jobId.isEmpty() ? QString("JOB_ID") : shellQuote(jobId);
    Commands commands(site);
    commands.logIn();
    commands.add(Tr::tr("List each node's GPUs, and those that are in use."),
                 {commands.slurm("sinfo --Node --Format=NodeList,StateCompact,Gres:40,GresUsed:40")});
    commands.add(Tr::tr("List your jobs: those in the queue, and those of the last two days."),
                 {commands.slurm("squeue --me"), commands.slurm("sacct --allocations --starttime=now-2days")});
    commands.add(Tr::tr("Find a job's log, which you can then read with less."),
                 {commands.slurm("scontrol show job " + job + " | grep StdOut")});
    return commands.text();
}

QString test(const Site &site)
{
    Commands commands(site);
    commands.logIn();
    commands.add(
        Tr::tr("List the partitions with their GPUs and time limits, and your accounts."),
        {commands.slurm("sinfo --format='%P %G %l'"), "sacctmgr show associations user=$USER format=account,qos"});
    commands.add(Tr::tr("Load PyTorch, and use a GPU in a short job."),
                 site.setup
                     + QStringList{withSiteFacts("srun {{site.options}} --time=2 {{site.python}} -c ", site)
                                   + shellQuote(R"(import torch; print(torch.ones(1, device="cuda")))")});
    return commands.text();
}

QString setUp(const Site &site, const Setup &setup)
{
    Commands commands(site);
    commands.logIn();
    if (!setup.image.isEmpty()) {
        commands.add(Tr::tr("Check that the image has PyTorch."),
                     {"apptainer exec " + pathWord(setup.image) + " python -c 'import torch'"});
        return commands.text();
    }
    const auto tool = site.tools.find(nameOf(setup.recipe));
    const QStringList loading = !setup.modules.isEmpty()
                                    ? QStringList{"module load " + shellQuoteEach(setup.modules).join(' ')}
                                : tool != site.tools.end()       ? tool->second
                                : setup.recipe == Recipe::Module ? site.setup
                                                                 : QStringList();
    commands.add(Tr::tr("Find and load what the site provides."), QStringList{"module avail"} + loading);

    QStringList packages = shellQuoteEach(setup.packages);
    if (setup.recipe != Recipe::Module)
        packages = QStringList{"torch", "torchvision"} + packages;
    if (!setup.wheel.isEmpty())
        packages << "--extra-index-url " + shellQuote("https://download.pytorch.org/whl/" + setup.wheel);
    const std::map<Recipe, QStringList> making{
        {Recipe::Module, {"python -m venv --system-site-packages my-env", "source my-env/bin/activate"}},
        {Recipe::Venv, {"python3 -m venv my-env", "source my-env/bin/activate"}},
        {Recipe::Conda, {"conda create --prefix ./my-env python pip", "conda activate ./my-env"}},
        {Recipe::Uv, {"uv venv --seed my-env", "source my-env/bin/activate"}}};
    if (!setup.existing.isEmpty())
        commands.add(Tr::tr("Activate the environment. For one of conda's, use conda activate."),
                     {"source " + pathWord(setup.existing + "/bin/activate")});
    else if (!packages.isEmpty())
        commands.add(Tr::tr("Make an environment, and install the packages in it."),
                     making.at(setup.recipe) + QStringList{"python -m pip install " + packages.join(' ')});
    commands.add(Tr::tr("Check it. A batch script needs the same lines before it starts Python."),
                 {"python -c 'import torch; print(torch.__version__, torch.version.cuda)'"});
    return commands.text();
}

QString clearDisk(const Site &site, const QStringList &folders)
{
    Commands commands(site);
    commands.logIn();
    commands.add(Tr::tr("Show the size of each run's folder."), {"du -sh " + storageWord(site.storage) + "/runs/*"});
    if (!folders.isEmpty())
        commands.add(Tr::tr("Delete those that are no longer needed. This cannot be undone."),
                     {"rm -r " + folders.join(" \\\n    ")});
    return commands.text();
}

} // namespace kindling::byHand
