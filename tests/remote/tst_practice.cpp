// Real sshd and real Slurm, on loopback.

#include "app/core/store/cards.h"
#include "base/files.h"
#include "base/installation.h"
#include "remote/jobs/outputs.h"
#include "remote/jobs/submission.h"
#include "remote/practice/practice_cluster.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

#include <future>
#include <thread>

using namespace kindling;
using namespace kindling::testing;
using namespace std::chrono_literals;

namespace {

/// The local addresses, as /proc/net writes them, on which these processes listen.
QStringList listeningAddresses(const QList<int> &processes)
{
    QSet<QString> sockets;
    for (const int process : processes) {
        for (const QFileInfo &file :
             QDir(QString("/proc/%1/fd").arg(process)).entryInfoList(QDir::System | QDir::Files))
            sockets << file.readSymLink();
    }
    QStringList addresses;
    for (const QString &line :
         QString::fromLatin1(readFile("/proc/net/tcp").value_or("") + readFile("/proc/net/tcp6").value_or(""))
             .split('\n')) {
        const QStringList fields = line.simplified().split(' ');
        if (fields.value(3) == "0A" && sockets.contains("socket:[" + fields.value(9) + ']'))
            addresses << fields[1].section(':', 0, 0);
    }
    return addresses;
}

} // namespace

class TestPractice : public QObject
{
    Q_OBJECT

    Sandbox m_sandbox;
    std::unique_ptr<practice::PracticeCluster> m_cluster;
    std::unique_ptr<ssh::Connection> m_connection;

    QString outputOf(const QString &script) { return m_connection->run(script).value().text().trimmed(); }

private slots:
    void initTestCase()
    {
        auto cluster = practice::PracticeCluster::join(allCards().value(), [](const QString &) {});
        VERIFY_OK(cluster);
        m_cluster = *std::move(cluster);
        auto connection = ssh::Connection::open({m_cluster->endpoint()});
        VERIFY_OK(connection);
        m_connection = *std::move(connection);
    }

    void listensOnLoopbackOnly()
    {
        // sshd, slurmctld and two of slurmd
        QCOMPARE(listeningAddresses(m_sandbox.processes()), QStringList(4, "0100007F"));
    }

    void authenticatesWithMunge() { VERIFY_CONTAINS(outputOf("scontrol show config | grep AuthType"), "auth/munge"); }

    /// Left to itself, slurmd picks the plugin for cgroup v2 on most systems, and that cannot load without root.
    void namesACgroupPluginThatNeedsNoRoot()
    {
        VERIFY_CONTAINS(outputOf("cat \"${SLURM_CONF%/*}/cgroup.conf\""), "CgroupPlugin=cgroup/v1");
    }

    /// srun needs nss_wrapper, which would break a program that is built with AddressSanitizer.
    void srunPreloadsOnlyTheUsersLibraries()
    {
        const QString print = "srun sh -c 'echo ${LD_PRELOAD-none} ${NSS_WRAPPER_HOSTS-none}'";
        QCOMPARE(outputOf(print), "none none");
        QCOMPARE(outputOf("LD_PRELOAD=libm.so.6 " + print), "libm.so.6 none");
    }

    void aJobWithNoEnvironmentFindsTheClustersOwnSrun()
    {
        QCOMPARE(outputOf("srun --export=NONE /bin/sh -c 'command -v srun'"), outputOf("command -v srun"));
    }

    void hasAHomeOfItsOwn() { QCOMPARE(outputOf("cd; pwd -P"), installation::home("practice/home")); }

    void refusesAnotherUserKey()
    {
        ssh::Endpoint endpoint = m_cluster->endpoint();
        endpoint.identityFiles = {installation::home("practice/keys/host")};
        QCOMPARE(ssh::Connection::open({endpoint}).error().kind, Error::Kind::Login);
    }

    void aLoginBannerIsNotOutput()
    {
        VERIFY_OK(
            appendToFile(installation::home("practice/home/.bash_profile"), "echo Welcome 123; echo quota >&2\n"));
        m_connection = ssh::Connection::open({m_cluster->endpoint()}).value();
        const ssh::Reply reply = m_connection->run("cat; echo out; echo err >&2; exit 5").value();
        QCOMPARE(reply.output, "out\n");
        QCOMPARE(reply.errors, "err\n");
        QCOMPARE(reply.exitCode, 5);
        QCOMPARE(outputOf("head -c 3000000 /dev/zero | tr '\\0' x | tee /dev/fd/2").size(), 3'000'000);
    }

    void oneCommandCannotAffectTheNext()
    {
        QBuffer unread;
        unread.setData(QByteArray("touch ~/taken-for-a-command\n").repeated(100'000));
        QVERIFY(unread.open(QIODevice::ReadOnly));
        QCOMPARE(m_connection->run("cd /; export A=1; exit 3", {.input = &unread}).value().exitCode, 3);
        QVERIFY(m_connection->run("echo 'never closed").value().exitCode != 0);
        QCOMPARE(outputOf("ls taken-for-a-command; echo ${PWD##*/}$A"), "home");

        std::stop_source impatient;
        const std::jthread stopper([&] { sleepFor(100ms), impatient.request_stop(); });
        QCOMPARE(m_connection->run("sleep 1; echo late", {.stop = impatient.get_token()}).error().kind,
                 Error::Kind::Interrupted);
        QCOMPARE(outputOf("sleep 1.5; echo next"), "next");
        QVERIFY(!m_connection->run("kill -9 $$"));
        QCOMPARE(outputOf("echo again"), "again");
    }

    void threadsShareOneChannel()
    {
        std::vector<std::future<QString>> answers;
        answers.reserve(30);
        for (int index = 0; index < 30; ++index)
            answers.push_back(
                std::async(std::launch::async, [=, this] { return outputOf(QString("echo %1").arg(index)); }));
        for (auto &&[index, answer] : answers | std::views::enumerate)
            QCOMPARE(answer.get(), QString::number(index));
    }

    void aWaitingThreadCanBeStopped()
    {
        auto first = std::async(std::launch::async, [this] {
            return outputOf("touch began; until [ -e go ]; do sleep 0.05; done; echo first");
        });
        QTRY_VERIFY(QFile::exists(installation::home("practice/home/began")));
        std::stop_source stop;
        stop.request_stop();
        const Result<ssh::Reply> second = m_connection->run("true", {.stop = stop.get_token()});
        VERIFY_OK(writeFile(installation::home("practice/home/go"), {}));
        QCOMPARE(second.error().kind, Error::Kind::Interrupted);
        QCOMPARE(first.get(), "first");
    }

    void anAttemptThatWasAskedAboutFirstNeverBegins()
    {
        const JobFolder job{pathWord("asked first"), pathWord("asked first")};
        const UploadBundle bundle{.written = {{"job.sh", "#!/bin/bash\n#SBATCH -J never\n"}}};
        QCOMPARE(submission::inquire(*m_connection, job, "a", {}).value().kind,
                 submission::SubmissionResult::Kind::NeverBegun);
        QVERIFY(!submission::attempt(*m_connection, job, bundle, {"job.sh"}, "a", [](qint64, qint64) {}, {}));
        QCOMPARE(outputOf("squeue --noheader --states=all --name=never"), "");
    }

    void anOutputThatWasDamagedOnTheWayIsFetchedAgain()
    {
        const JobFolder job{pathWord("damaged"), pathWord("damaged")};
        outputOf("mkdir -p damaged/.kindling; cd damaged; touch -d yesterday .kindling/began; echo right >a; : >empty");
        const QString here = m_sandbox.write("back/outputs/a", "wrong\n");
        const QList<outputs::File> files = outputs::list(*m_connection, job, outputs::Until::Now, {}).value().files;
        VERIFY_OK(outputs::fetch(*m_connection, job, files, m_sandbox.path("back/outputs"), [](qint64, qint64) {}, {}));
        QCOMPARE(readFile(here).value(), "right\n");
        QCOMPARE(readFile(m_sandbox.path("back/outputs/empty")).value(), "");
    }

    void stopsWithItsLastUser()
    {
        auto second = practice::PracticeCluster::join(allCards().value(), [](const QString &) {});
        m_connection.reset();
        m_cluster.reset();
        QVERIFY(practice::PracticeCluster::isRunning());
        second.value().reset();
        QVERIFY(!practice::PracticeCluster::isRunning());
        QTRY_COMPARE(m_sandbox.processes(), QList<int>());
    }
};

QTEST_GUILESS_MAIN(TestPractice)
#include "tst_practice.moc"
