// A terminal step against real Slurm: it cancels its own jobs, and nobody else's.

#include "app/core/classroom/terminal_step.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/log.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

#include <future>

using namespace kindling;
using namespace kindling::testing;
using namespace std::chrono_literals;

class TestTerminalStep : public QObject
{
    Q_OBJECT

    Sandbox m_sandbox;
    Site m_site;
    ClusterLogins m_logins{ssh::Prompter::nobody()};
    std::shared_ptr<ClusterLogin> m_user; ///< the same user, in another window

    /// With the real commands, whatever replaceCommand() has done.
    QString asUser(const QString &script)
    {
        return m_user->connection->run("PATH=${PATH#~/bin:}; " + script).value().text().simplified();
    }

    QString queue() { return asUser("squeue --noheader --states=PENDING,RUNNING --format=%j | sort"); }
    static QString inHome(const QString &name) { return installation::home("practice/home/" + name); }

    std::unique_ptr<TerminalStep> open(const QString &prepare, const QString &inspect = {}) const
    {
        const course::Goal goal =
            course::Goal::read(YamlNode::parse("log: {matches: ^yes$, about: it}", "goal", 0).value()).value();
        return std::make_unique<TerminalStep>(
            course::TerminalExercise{{.prepare = prepare, .inspect = inspect, .goal = goal}}, m_site,
            std::make_shared<ClusterLogins>(ssh::Prompter::nobody()));
    }

    /// As a student, in a new shell. Returns what the command printed.
    static QString type(TerminalStep &step, const QString &command)
    {
        const std::unique_ptr<Pty> shell = step.openShell({200, 50}, [](const QString &) {}, {}).value();
        const QRegularExpression marked("\x1b\\]133;C\a(.*?)\x1b\\]133;D",
                                        QRegularExpression::DotMatchesEverythingOption);
        QString shown;
        for (QByteArray typed = command.toUtf8() + '\r'; !shown.contains(marked);)
            shown += QString::fromUtf8(shell->exchange(std::exchange(typed, {}), {200, 50}).value().value());
        return marked.match(shown).captured(1).remove('\r').trimmed();
    }

    /// As `course check` does.
    static QString run(TerminalStep &step, const QString &command, const std::stop_token &stop = {})
    {
        const Result<QString> printed = step.run(command, stop);
        return printed ? printed->trimmed() : printed.error().text();
    }

    /// For terminals that log in from now on.
    static void replaceCommand(const QString &name, const QByteArray &script)
    {
        VERIFY_OK(writeFile(inHome("bin/" + name), "#!/bin/bash\n" + script));
        QFile::setPermissions(inHome("bin/" + name), QFile::ReadOwner | QFile::ExeOwner);
    }

private slots:
    void initTestCase()
    {
        logging::start("test", false);
        m_site = findSite("practice").value();
        m_user = m_logins.open(m_site, [](const QString &) {}, {}).value();
        VERIFY_OK(appendToFile(inHome(".bash_profile"), "PATH=~/bin:$PATH\n"));
    }

    void init() { asUser("rm -rf bin began go; scancel --user=$UID; sbatch -H -J thesis --wrap true"); }

    void aFailingSqueueCancelsNothingOfTheUsers_data()
    {
        QTest::addColumn<QByteArray>("failure");
        QTest::newRow("always") << QByteArray("exit 1");
        QTest::newRow("before prepare") << QByteArray("[[ -e ~/began ]] || exit 1");
        QTest::newRow("after prepare") << QByteArray("[[ ! -e ~/began ]] || exit 1");
    }

    void aFailingSqueueCancelsNothingOfTheUsers()
    {
        QFETCH(QByteArray, failure);
        replaceCommand("squeue", failure + "\nPATH=${PATH#*:} exec squeue \"$@\"");
        auto terminal = open("touch began; sbatch -H -J step --wrap true");
        QCOMPARE(type(*terminal, "echo hello"), "hello");
        QCOMPARE(queue(), "step thesis");
        terminal.reset();
        QCOMPARE(queue(), "thesis");
    }

    void aJobThatTheUserSubmitsMeanwhileIsKept()
    {
        auto terminal = open("sbatch -H -J same --wrap true; touch began; until [ -e go ]; do sleep 0.05; done");
        auto typing = std::async(std::launch::async, [&] { return type(*terminal, "sbatch -H -J typed --wrap true"); });
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(inHome("began")), 120s);
        const QString meanwhile = asUser("sbatch --parsable -H -J same --wrap true; touch go");
        VERIFY_CONTAINS(typing.get(), "Submitted");
        terminal.reset();
        QCOMPARE(queue(), "same thesis typed");
        QCOMPARE(asUser("squeue --noheader --name=same --format=%i"), meanwhile);
    }

    void everyWayOfSubmittingIsMarkedAndOtherwiseUnchanged()
    {
        auto terminal = open(R"(sbatch -H -J a --comment=mine --array=1-3 --wrap true
            printf '#!/bin/sh\n#SBATCH -J b --comment=its --hold\n' | env sbatch
            srun -H -J c true &
            salloc -H -J d true &
            until [ $(squeue -h -n c,d | wc -l) = 2 ]; do sleep 0.1; done)");
        QCOMPARE(type(*terminal, "squeue -h -n a,b -o %j:%k | sort"), "a:mine\nb:its");
        QCOMPARE(queue(), "a b c d thesis");
        auto other = open("sbatch -H -J other --wrap true");
        type(*other, "true");
        terminal.reset();
        QCOMPARE(queue(), "other thesis");
    }

    void aSiteThatTracksWcKeysIsSentNone()
    {
        replaceCommand("scontrol", "echo 'TrackWCKey              = Yes'");
        auto terminal = open("sbatch -H -J step --wrap true");
        QCOMPARE(type(*terminal, "squeue -h -n step -o %w"), "(null)");
        terminal.reset();
        QCOMPARE(queue(), "step thesis");
    }

    void aCheckOfASolutionCancelsItsJobsToo()
    {
        VERIFY_CONTAINS(run(*open({}), "sbatch -H -J solution --wrap true"), "Submitted");
        QCOMPARE(queue(), "thesis");
    }

    void theFolderAndVariablesCarryOverAndNoFileIsLeft()
    {
        auto terminal = open("cd /usr; A='1 2'");
        run(*terminal, "state=3");
        QCOMPARE(run(*terminal, "echo $PWD $A $state"), "/usr 1 2 3");
        QCOMPARE(type(*terminal, "echo $PWD $A $TERM"), "/usr 1 2 xterm-256color");
        QCOMPARE(asUser("grep -l PATH .terminal-* | xargs stat -c %a | sort -u"), "600");
        terminal.reset();
        QCOMPARE(asUser("ls -A | grep terminal"), "");
    }

    void inspectSeesTheStudentsShellAndOnlyNewJobs()
    {
        auto terminal = open({}, R"(student_shell; [[ $PWD$A = /usr1 && $(new_jobs) = *PENDING*gpu:t4*new ]] &&
                                    [[ $(new_jobs) != *thesis* ]] && echo yes)");
        type(*terminal, "sbatch -H -J new --gres=gpu:t4:1 --wrap true");
        QVERIFY(!terminal->judge("yes", {}).value().passed);
        type(*terminal, "cd /usr; export A=1");
        QVERIFY(terminal->judge({}, {}).value().passed);
    }

    void anInterruptKillsOnlyTheStepsCommand_data()
    {
        QTest::addColumn<bool>("idIsReused");
        QTest::newRow("its own") << false;
        QTest::newRow("an id that is now another's") << true;
    }

    void anInterruptKillsOnlyTheStepsCommand()
    {
        QFETCH(bool, idIsReused);
        const QString bystander = asUser("setsid sleep 1000 >/dev/null 2>&1 & echo $!");
        auto terminal = open({});
        std::stop_source stop;
        auto typing = std::async(std::launch::async, [&] {
            return run(*terminal, "echo $$ >began; until [ -e go ]; do sleep 0.05; done", stop.get_token());
        });
        QTRY_VERIFY_WITH_TIMEOUT(QFileInfo(inHome("began")).size() > 0, 120s);
        if (idIsReused)
            asUser("echo " + bystander + " | tee .terminal-*.id");
        stop.request_stop();
        VERIFY_CONTAINS(typing.get(), "interrupted");
        QTRY_COMPARE(asUser("kill -0 $(<began) && echo alive"), idIsReused ? "alive" : "");
        QCOMPARE(asUser("touch go; kill " + bystander + " && echo alive"), "alive");
    }

    void whatIsTypedIsNotLogged()
    {
        auto terminal = open("export MINE=hunter2");
        VERIFY_CONTAINS(type(*terminal, "echo $MINE; sbatch --hunter2; hunter2"), "hunter2");
        const QString log = logging::recentLines(logging::maxFileBytes);
        VERIFY_CONTAINS(log, "sbatch");
        QVERIFY(!log.contains("hunter2"));
    }
};

QTEST_GUILESS_MAIN(TestTerminalStep)
#include "tst_terminal_step.moc"
