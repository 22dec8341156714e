#include "remote/sites/job_script.h"
#include "remote/slurm/capacity.h"
#include "remote/slurm/commands.h"
#include "remote/slurm/sbatch_variables.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::testing;

class TestSlurm : public QObject
{
    Q_OBJECT

private slots:
    void findsTheJobIdAmongNotices()
    {
        QCOMPARE(slurm::parseSubmitted("123\n"), slurm::JobId{123});
        QCOMPARE(slurm::parseSubmitted("You have 5000 hours left\n77;hpc\r\n"), (slurm::JobId{77, "hpc"}));
        QCOMPARE(slurm::parseSubmitted("Submitted batch job 9 on cluster a\n"), (slurm::JobId{9, "a"}));
        QVERIFY(!slurm::parseSubmitted("sbatch: error: 3 nodes is too many\n"));
    }

    void everyResourceCanComeFromTheDefaults()
    {
        const slurm::Resources defaults{"a100", 2, 4, "8G", "10", 3, 2, slurm::Launcher::Torchrun};
        QCOMPARE(slurm::Resources().withDefaults(defaults), defaults);
        QCOMPARE(slurm::Resources{.nodes = 1}.withDefaults(defaults).nodes, 1);
    }

    void readsTheQueue()
    {
        const auto jobs =
            slurm::parseQueue("Welcome|to|the|cluster\n12|PENDING|Priority|100|N/A||kindling-a|/job.sh|x\n"
                              "13_[9-100%5]|NEWFANGLED|None|100|200|cn[007,035]|(null)|/job.sh|a|b\n");
        QCOMPARE(jobs.size(), 2);
        QCOMPARE(jobs[0].state.status(), Status::Queued);
        QCOMPARE(jobs[0].describe(), "Job 12 is in the queue, behind other jobs.");
        QCOMPARE(jobs[1].id, "13_[9-100%5]");
        QCOMPARE(jobs[1].name, "a|b");
        QCOMPARE(jobs[1].nodes, "cn[007,035]");
        QVERIFY(slurm::cancelCommand({jobs[1].id}).endsWith("scancel -- 13"));
        QCOMPARE(jobs[1].state.status(), Status::Unknown);
        QCOMPARE(slurm::State("CANCELLED by 1000").status(), Status::Cancelled);
    }

    void readsAccountingRecordsThatNoTestSiteMakes()
    {
        const slurm::JobState part = slurm::parseHistory("8+0|OUT_OF_MEMORY|1|None|cn1|b\n").value(0);
        QCOMPARE(part.number(), 8);
        QCOMPARE(part.starts, std::nullopt);
        QCOMPARE(part.state.cause(), causes::hostOom);
    }

    void saysWhyAJobWaitsAndWhenItMayStart()
    {
        const auto words = [](const QString &reason, std::optional<qint64> starts = {}) {
            return slurm::JobState{.id = "1", .state = slurm::State::pending(), .reason = reason, .starts = starts}
                .describe();
        };
        VERIFY_CONTAINS(words("QOSMaxJobsPerUserLimit"), "one of your own jobs");
        VERIFY_CONTAINS(words("QOSMaxWallDurationPerJobLimit"), "ask for less");
        VERIFY_CONTAINS(words("ReqNodeNotAvail, Reserved for maintenance"), "less time");
        VERIFY_CONTAINS(words("Reservation"), "begins");
        VERIFY_CONTAINS(words("Reservation day was deleted"), "has gone");
        VERIFY_CONTAINS(words("Novel"), "calls Novel");
        VERIFY_CONTAINS(words("Resources", QDateTime::currentSecsSinceEpoch() + 3600), "expects it to start by");
    }

    void countsFreeGpusOnNodesThatNoTestSiteHas()
    {
        const auto supply =
            slurm::parseSupply("g1 gpu 1-00:00:00 mix gpu:a100:4(S:0-1),shard:8 gpu:a100:3(IDX:0,2-3) x\n"
                               "g1 long infinite mix gpu:a100:4(S:0-1) gpu:a100:3(IDX:0,2-3) x\n"
                               "g2 gpu 4:00:00 drain gpu:a100:4 gpu:a100:0(IDX:N/A) (null)\n"
                               "g3 gpu 4:00:00 idle~ gpu:2 gpu:(null):0(IDX:N/A) v100\n"
                               "waiting gpu,long gres/gpu:a100:2 cpu=4,gres/gpu:a100=1\n",
                               {});
        COMPARE_JSON(Json(supply), Json::parse(R"([{"type": "", "card": null, "total": 2, "free": 2, "waiting": 0},
                                             {"type": "a100", "card": null, "total": 8, "free": 1, "waiting": 1}])"));
        QVERIFY(rc::check([] {
            const auto noise = textOf({"n gpu 1:00 idle ", "gpu", ":", "a", "3", "(", ")", ",", " ", "\n", "waiting "});
            for (const slurm::GpuSupply &gpus : slurm::parseSupply(qt(*noise), {}))
                RC_ASSERT(gpus.free >= 0 && gpus.free <= gpus.total);
        }));
    }

    void aJobThatIsHeldOrMovedStillWaits()
    {
        for (const char *name : {"SPECIAL_EXIT", "REVOKED", "EXPEDITING"})
            QCOMPARE(slurm::State(qt(name)).status(), Status::Queued);
    }

    void namesTheVariablesThatWouldOverrideAScript()
    {
        const auto script = slurm::BatchScript::parse("#SBATCH -A x -t 5 --mem-per-cpu=1G --job-name=a --$(b)=1\n");
        QCOMPARE(slurm::variablesThatOverride(script).join(' '),
                 "SBATCH_ACCOUNT SBATCH_TIMELIMIT SBATCH_MEM_PER_NODE SBATCH_MEM_PER_CPU SBATCH_MEM_PER_GPU "
                 "SBATCH_JOB_NAME");
    }

    void noNoiseHidesAJob()
    {
        QVERIFY(rc::check([] {
            const auto noise = textOf({"1", "|", "RUNNING", "\n", " ", "\r", "x", "\xFF"});
            const auto jobs = slurm::parseQueue(qt(*noise + "\n42|RUNNING|None|1|2|cn1|token|/job.sh|name\n" + *noise));
            RC_ASSERT(jobs.contains(
                slurm::JobState{"42", slurm::State::running(), "None", "token", "name", "cn1", 1, 2, "/job.sh"}));
        }));
    }

    void theLogSaysWhySlurmEndedAJob()
    {
        const auto cause = [](const QString &log) {
            return slurm::stateInLog(log, {5}).value_or(slurm::State()).cause().value_or(Cause()).id();
        };
        const QString cancelled = "slurmstepd: error: *** JOB 5 ON gpu01 CANCELLED AT 2026-01-01T10:00:00";
        QCOMPARE(cause(cancelled + " DUE TO TIME LIMIT ***"), "time-limit");
        QCOMPARE(cause("slurmstepd: error: Exceeded job memory limit\n" + cancelled + " ***"), "host-oom");
        QCOMPARE(cause(cancelled + " ***"), "cancelled");
        QCOMPARE(cause("step 3 loss 0.1"), "");
    }

    void theScriptFollowsTheSitesProfile()
    {
        const Sandbox sandbox;
        const auto site =
            findSite(sandbox.write("ours.yaml", "\xEF\xBB\xBFPartition: big\r\ngpu_request: --gpus-per-task={count}\r\n"
                                                "defaults: {mem: 4 gb, time: 90}\r\nsetup: module load py-torch\r\n"));
        VERIFY_OK(site);
        const QString script =
            renderJobScript(
                *site, {.name = "my job\n#SBATCH -x", .resources = {.gpus = 2}, .pythonArguments = {"a b.py", "$(x)"}})
                .value();
        for (const QString &line :
             QStringList{"#SBATCH --job-name=my_job__SBATCH_-x", "#SBATCH --partition=big", "#SBATCH --gpus-per-task=2",
                         "#SBATCH --mem=4G", "#SBATCH --time=90", "module load py-torch", "python -u 'a b.py' '$(x)'"})
            VERIFY_CONTAINS(script, '\n' + line + '\n');
        QVERIFY(!renderJobScript(*site, {.resources = {.gpus = 0}}).value().contains("--gpus"));
    }

    void aBadProfileIsRefusedByName()
    {
        const Sandbox sandbox;
        VERIFY_CONTAINS(errorOf(findSite(sandbox.write("s.yaml", "partiton: gpu"))),
                        "s.yaml:1: partiton: unknown key. Did you mean \"partition\"?");
        VERIFY_CONTAINS(errorOf(findSite(sandbox.write("s.yaml", "defaults: {mem: 16}"))),
                        "defaults.mem: \"16\" is not an amount of memory");
        VERIFY_CONTAINS(errorOf(findSite(sandbox.write("s.yaml", "partition: \"a\\nrm x\""))), "one line");
        VERIFY_CONTAINS(errorOf(findSite("genric")), "Did you mean \"generic\"?");
    }
};

QTEST_GUILESS_MAIN(TestSlurm)
#include "tst_slurm.moc"
