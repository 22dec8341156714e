#include "app/core/setup/ssh_import.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/programs.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::testing;
using namespace std::chrono_literals;

class TestSshImport : public QObject
{
    Q_OBJECT

private slots:
    void aLineOfConfiguration_data()
    {
        QTest::addColumn<QString>("converted");
        QTest::newRow(R"(IdentityFile C:\Users\zoe\.ssh\id_ed25519)") << "IdentityFile ~/.ssh/id_ed25519";
        QTest::newRow(R"(IdentityFile "C:\Users\Zoe Ng\.ssh\uni\my key")") << R"(IdentityFile "~/.ssh/uni/my key")";
        QTest::newRow(R"(IdentityFile c:\\Users\\zoe\\.ssh\\key)") << "IdentityFile ~/.ssh/key";
        QTest::newRow("IdentityFile /C:/Users/zoe/.ssh/key") << "IdentityFile ~/.ssh/key";
        QTest::newRow(R"(Include ~\.ssh\more)") << "Include ~/.ssh/more";
        QTest::newRow(R"(  ProxyCommand C:\Windows\System32\OpenSSH\ssh.exe -W %h:%p gate)")
            << "  ProxyCommand ssh -W %h:%p gate";
        QTest::newRow(R"(User CAMPUS\zoe)") << R"(User CAMPUS\zoe)";
    }

    void aLineOfConfiguration()
    {
        const Sandbox sandbox;
        QFETCH(const QString, converted);
        sandbox.write("windows/config", QByteArray("\xEF\xBB\xBFHost uni\r\n") + QTest::currentDataTag());
        VERIFY_OK(importSshFolder(sandbox.path("windows"), sandbox.path("own")));
        QCOMPARE(readFile(sandbox.path("own/config")).value(), QString("Host uni\n" + converted + '\n').toUtf8());
    }

    void openSshAcceptsAKeyThatWindowsSaved()
    {
        const Sandbox sandbox;
        const QString keygen = installation::runtime("bin/ssh-keygen");
        VERIFY_OK(runProgram({keygen, {"-q", "-t", "ed25519", "-N", "", "-f", sandbox.path("key")}}, 30s));
        const QString saved =
            sandbox.write("windows/key", readFile(sandbox.path("key")).value().trimmed().replace("\n", "\r\n"));
        QVERIFY(!runProgram({keygen, {"-y", "-P", "", "-f", saved}}, 30s));
        VERIFY_OK(importSshFolder(sandbox.path("windows"), sandbox.path("own")));
        QCOMPARE(runProgram({keygen, {"-y", "-P", "", "-f", sandbox.path("own/key")}}, 30s).value(),
                 readFile(sandbox.path("key.pub")).value());
    }

    void nothingIsReplaced()
    {
        const Sandbox sandbox;
        for (const QString &name : QStringList{"config", "known_hosts", "authorized_keys"})
            sandbox.write("windows/" + name, "both\r\nwindows\r\n");
        sandbox.write("own/config", "mine\n");
        sandbox.write("own/known_hosts", "mine\nboth");
        const SshImport first = importSshFolder(sandbox.path("windows"), sandbox.path("own")).value();
        QCOMPARE(first.copied + first.kept, QStringList({"known_hosts", "config"}));
        QCOMPARE(readFile(sandbox.path("own/config")).value() + readFile(sandbox.path("own/known_hosts")).value(),
                 "mine\nmine\nboth\nwindows\n");
        QCOMPARE(importSshFolder(sandbox.path("windows"), sandbox.path("own")).value().copied, QStringList());
        VERIFY_CONTAINS(errorOf(importSshFolder(sandbox.path("gone"), sandbox.path("own"))), "There is no folder");
    }
};

QTEST_GUILESS_MAIN(TestSshImport)
#include "tst_ssh_import.moc"
