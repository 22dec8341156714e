#include "base/files.h"
#include "tests/support/checks.h"
#include "tests/support/command_line.h"
#include "tests/support/sandbox.h"

#include <csignal>

using namespace kindling;
using namespace kindling::testing;

class TestResume : public QObject
{
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void matchesTheUninterruptedLoss_data()
    {
        QTest::addColumn<QString>("assignments");
        QTest::addColumn<QString>("target");
        QTest::newRow("the place in the data") << "data=shapes batch_size=9000" << "cpu";
        QTest::newRow("running statistics")
            << "model=resnet18 data=shapes model_options.image_size=32 batch_size=8 optimizer=momentum" << "cpu";
        QTest::newRow("the scaler") << "data=shapes precision=fp16 batch_size=1 optimizer=adamw" << "virtual:v100";
        QTest::newRow("the random state")
            << "model=gpt batch_size=2 model_options.width=32 model_options.depth=1 model_options.vocabulary=50 "
               "model_options.sequence_length=16 model_options.dropout=0.3"
            << "virtual:toy";
    }

    void matchesTheUninterruptedLoss()
    {
        QFETCH(QString, assignments);
        QFETCH(QString, target);
        const CommandResult unbroken = runExperiment(assignments + " steps=12", target);
        const CommandResult stopped = runExperiment(assignments + " steps=12", target, {"--stop-after", "4"});
        QCOMPARE(stopped.status, 0);
        QCOMPARE(stopped.text("status"), "stopped");
        QCOMPARE(stopped.number("steps"), 4.0);
        QCOMPARE(testing::kindling({"resume", stopped.text("id"), "--stop-after", "7"}).number("steps"), 7.0);

        const CommandResult resumed = testing::kindling({"resume", stopped.text("id")});
        QCOMPARE(resumed.text("status"), "succeeded");
        QCOMPARE(resumed.text("id"), stopped.text("id"));
        QVERIFY(!resumed.errors.contains("step 7 ") && !resumed.errors.contains("profiling"));
        QCOMPARE(lossesOf(resumed).size(), 12);
        QVERIFY(lossesOf(resumed) == lossesOf(unbroken)); // bit for bit: QCOMPARE would be fuzzy
        QCOMPARE(resumed.text("test_accuracy"), unbroken.text("test_accuracy"));
        QCOMPARE(resumed.text("skipped_steps"), unbroken.text("skipped_steps"));
    }

    // With a checkpoint at every step, most of these moments fall inside a save.
    void survivesBeingKilledAtAnyMoment()
    {
        const QString assignments = "data=shapes batch_size=32 steps=400 checkpoint_every=1";
        const CommandResult unbroken = runExperiment(assignments, "virtual:toy");
        const QString id = runExperiment(assignments, "virtual:toy", {"--stop-after", "1"}).text("id");
        QRandomGenerator random(3);
        int kills = 0;
        for (int round = 0; round < 8; ++round) {
            const auto process = startKindling({"resume", id});
            const QString log = testing::latestRun().file("output.log");
            const qint64 before = QFileInfo(log).size();
            while (QFileInfo(log).size() < before + 200 && !process->waitForFinished(2)
                   && process->state() != QProcess::NotRunning) {
            }
            QThread::usleep(random.bounded(10'000));
            for (const int victim :
                 round % 2 == 0 ? m_sandbox.processes("kindling-worker") : m_sandbox.processes("resume"))
                kills += ::kill(victim, SIGKILL) == 0 ? 1 : 0;
            finish(*process);
            QTRY_VERIFY(m_sandbox.processes().isEmpty());
        }
        QVERIFY(kills > 0);
        const CommandResult resumed = testing::kindling({"resume", id});
        QCOMPARE(resumed.text("status"), "succeeded");
        COMPARE_JSON(resumed["notes"], Json::array());
        QVERIFY(lossesOf(resumed) == lossesOf(unbroken));
    }

    void aDamagedCheckpointIsReportedAndSkipped_data()
    {
        QTest::addColumn<bool>("truncated");
        QTest::newRow("cut short") << true;
        QTest::newRow("one bit flipped") << false;
    }

    void aDamagedCheckpointIsReportedAndSkipped()
    {
        QFETCH(bool, truncated);
        const QString assignments = "data=shapes steps=10 checkpoint_every=3";
        const CommandResult stopped = runExperiment(assignments, "cpu", {"--stop-after", "6"});
        const QString file = stopped.file("outputs/checkpoints/step-000000006.pt");
        QByteArray bytes = readFile(file).value();
        if (truncated)
            bytes.truncate(bytes.size() / 2);
        else
            bytes[bytes.size() / 2] = static_cast<char>(bytes[bytes.size() / 2] ^ 1);
        VERIFY_OK(writeFile(file, bytes));

        const CommandResult resumed = testing::kindling({"resume", stopped.text("id")});
        VERIFY_CONTAINS(resumed.text("notes"), "step-000000006.pt is damaged");
        VERIFY_CONTAINS(resumed.errors, "Resuming after step 3");
        QCOMPARE(resumed.text("final_loss"), runExperiment(assignments, "cpu").text("final_loss"));
    }

    void aFinishedRunIsLeftAsItIs()
    {
        const CommandResult run = runExperiment("steps=3", "cpu", {"--stop-after", "50"});
        QCOMPARE(run.text("status"), "succeeded");
        COMPARE_JSON(testing::kindling({"resume", run.text("id")}).json, run.json);
    }
};

QTEST_GUILESS_MAIN(TestResume)
#include "tst_resume.moc"
