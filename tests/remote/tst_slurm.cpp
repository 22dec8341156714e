#include "remote/jobs/job_folder.h"
#include "remote/sites/job_script.h"
#include "remote/slurm/commands.h"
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
        QCOMPARE(slurm::parseSubmitted("123\n"), "123");
        QCOMPARE(slurm::parseSubmitted("You have 5000 hours left\n77;hpc\r\n"), "77");
        QCOMPARE(slurm::parseSubmitted("Submitted batch job 9 on cluster a\n"), "9");
        QVERIFY(!slurm::parseSubmitted("sbatch: error: 3 nodes is too many\n"));
    }

    void readsTheQueue()
    {
        const auto jobs = slurm::parseQueue(
            "Welcome|to|the|cluster\n12|PENDING|Priority|kindling-a\n13_[9-100%5]|NEWFANGLED|None|a|b\n");
        QCOMPARE(jobs.size(), 2);
        QCOMPARE(jobs[0].status(), Status::Queued);
        QCOMPARE(jobs[0].describe(), "Job 12 is in the queue, behind other jobs.");
        QCOMPARE(jobs[1].id, "13_[9-100%5]");
        QCOMPARE(jobs[1].token, "a|b");
        QCOMPARE(jobs[1].status(), Status::Unknown);
        QCOMPARE(slurm::JobState{.state = "CANCELLED by 1000"}.status(), Status::Cancelled);
    }

    void noNoiseHidesAJob()
    {
        QVERIFY(rc::check([] {
            const auto noise = textOf({"1", "|", "RUNNING", "\n", " ", "\r", "x", "\xFF"});
            const auto jobs = slurm::parseQueue(qt(*noise + "\n42|RUNNING|None|token\n" + *noise));
            RC_ASSERT(jobs.contains(slurm::JobState{"42", "RUNNING", "None", "token"}));
        }));
    }

    void theLogSaysWhySlurmEndedAJob()
    {
        const auto cause = [](const QString &log) {
            return slurm::stateInLog(log).value_or(slurm::JobState()).cause().value_or("");
        };
        const QString cancelled = "slurmstepd: error: *** JOB 5 ON gpu01 CANCELLED AT 2026-01-01T10:00:00";
        QCOMPARE(cause(cancelled + " DUE TO TIME LIMIT ***"), "time-limit");
        QCOMPARE(cause("slurmstepd: error: Exceeded job memory limit\n" + cancelled + " ***"), "host-oom");
        QCOMPARE(cause(cancelled + " ***"), "cancelled");
        QCOMPARE(cause("step 3 loss 0.1"), "");
    }

    void aFrameKeepsBannersOut()
    {
        QVERIFY(rc::check([] {
            const auto noise = textOf({"Welcome", "\n", "0:", "kindling-", " "});
            const ssh::Frame frame;
            const QByteArray marker = frame.wrap({}).split(' ').at(2).chopped(1);
            const QByteArray said = QByteArray::fromStdString(*noise);
            const auto reply = frame.unwrap(QByteArray::fromStdString(*noise) + marker + said + marker
                                                + "7:" + QByteArray::fromStdString(*noise),
                                            {});
            RC_ASSERT(reply.value().exitCode == 7);
            RC_ASSERT(reply.value().output.toStdString() == said.toStdString());
            RC_ASSERT(!frame.unwrap(marker + said, {}));
        }));
    }

    void aServersNamesCannotLeaveTheFolder()
    {
        for (const QString &name : QStringList{"", ".", "..", "../x", "/etc/passwd", "a\\..\\b"})
            QVERIFY2(!isPlainFileName(name), qPrintable(name));
        QVERIFY(isPlainFileName("-model $(1).pt"));
    }

    void theScriptIsInTheSitesDialect()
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
