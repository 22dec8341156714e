// Real sshd and real Slurm, on loopback.

#include "app/core/cards/cards.h"
#include "base/files.h"
#include "base/installation.h"
#include "remote/jobs/job_folder.h"
#include "remote/jobs/scheduler.h"
#include "remote/practice/practice_cluster.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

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

    QString outputOf(const QString &script) { return m_connection->run(script).value().output.trimmed(); }

private slots:
    void initTestCase()
    {
        auto cluster = practice::PracticeCluster::join(allCards().value(), [](const QString &) {});
        VERIFY_OK(cluster);
        m_cluster = *std::move(cluster);
        auto connection = ssh::Connection::open(m_cluster->endpoint());
        VERIFY_OK(connection);
        m_connection = *std::move(connection);
    }

    void listensOnLoopbackOnly()
    {
        const QStringList addresses = listeningAddresses(m_sandbox.processes());
        QCOMPARE(addresses, QStringList(3, "0100007F")); // sshd, slurmctld and slurmd
    }

    void authenticatesWithMunge() { VERIFY_CONTAINS(outputOf("scontrol show config | grep AuthType"), "auth/munge"); }

    void hasAHomeOfItsOwn() { QCOMPARE(outputOf("cd; pwd -P"), installation::home("practice/home")); }

    void refusesAHostKeyThatItDoesNotKnow()
    {
        ssh::Endpoint endpoint = m_cluster->endpoint();
        endpoint.knownHostsFile = m_sandbox.write("empty", "");
        const auto unknown = ssh::Connection::open(endpoint);
        VERIFY_CONTAINS(errorOf(unknown), "SHA256:");
        QCOMPARE(unknown.error().kind, Error::Kind::HostKey);

        const QByteArray otherKey = readFile(endpoint.identityFile + ".pub").value();
        endpoint.knownHostsFile =
            m_sandbox.write("changed", "[127.0.0.1]:" + QByteArray::number(endpoint.port) + ' ' + otherKey);
        VERIFY_CONTAINS(errorOf(ssh::Connection::open(endpoint)), "has changed");
    }

    void refusesAnotherUserKey()
    {
        ssh::Endpoint endpoint = m_cluster->endpoint();
        endpoint.identityFile = installation::home("practice/keys/host");
        QCOMPARE(ssh::Connection::open(endpoint).error().kind, Error::Kind::Login);
    }

    void aLoginScriptsChatterIsNotOutput()
    {
        VERIFY_OK(
            appendToFile(installation::home("practice/home/.bash_profile"), "echo Welcome 123; echo quota >&2\n"));
        const ssh::Reply reply = m_connection->run("cat; echo out; echo err >&2; exit 5").value();
        QCOMPARE(reply.output, "out\n");
        QCOMPARE(reply.errors, "err\n");
        QCOMPARE(reply.exitCode, 5);
        QCOMPARE(outputOf("head -c 3000000 /dev/zero | tr '\\0' x | tee /dev/fd/2").size(), 3'000'000);
    }

    void filesWithAwkwardNamesGoThereAndBack()
    {
        const QStringList names{"outputs/-a b 'c' $(d)\n.txt", "outputs/deep/large.bin", "outputs/empty"};
        const QList<QByteArray> contents{"text", QByteArray(9 << 20, 'x') + "end", ""};
        for (qsizetype index = 0; index < names.size(); ++index)
            m_sandbox.write("sent/" + names[index], contents[index]);
        JobFolder folder(*m_connection, "a folder; with $HOME");
        VERIFY_OK(folder.upload(m_sandbox.path("sent"), names, {}));
        outputOf("ln -s /etc/passwd " + shellQuote(folder.path() + "/outputs/link"));

        VERIFY_OK(folder.download("outputs", m_sandbox.path("back/outputs"), {}));
        for (qsizetype index = 0; index < names.size(); ++index)
            QVERIFY(readFile(m_sandbox.path("back/" + names[index])).value() == contents[index]);
        QVERIFY(!QFile::exists(m_sandbox.path("back/outputs/link")));
    }

    void aJobWaitsForTheCardThatAnotherHolds()
    {
        Scheduler scheduler(*m_connection, 0ms);
        VERIFY_OK(m_connection->write("hold.sh", "#!/bin/bash\n#SBATCH --gres=gpu:t4:1\nsrun sleep 120\n"));
        const QString first = scheduler.submit(".", "hold.sh", "first").value();
        const QString second = scheduler.submit(".", "hold.sh", "second").value();
        const auto job = [&](const QString &token) {
            return scheduler.find(token).value().value_or(slurm::JobState());
        };
        QTRY_COMPARE_WITH_TIMEOUT(job("first").state, "RUNNING", 30s);
        QTRY_COMPARE_WITH_TIMEOUT(job("second").reason, "Resources", 30s);
        VERIFY_OK(scheduler.cancel(second));
        VERIFY_OK(scheduler.cancel(first));
        QTRY_COMPARE_WITH_TIMEOUT(job("first").status(), Status::Cancelled, 30s);
    }

    void slurmsRefusalIsPassedOn()
    {
        VERIFY_OK(m_connection->write("bad.sh", "#!/bin/bash\n#SBATCH --partition=nowhere\ntrue\n"));
        VERIFY_CONTAINS(errorOf(Scheduler(*m_connection, 0ms).submit(".", "bad.sh", "bad")), "invalid partition");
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
