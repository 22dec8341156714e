#include "app/core/setup/backup.h"
#include "app/core/setup/zip_file.h"
#include "base/files.h"
#include "base/installation.h"
#include "lessons/course/progress.h"
#include "tests/support/checks.h"
#include "tests/support/command_line.h"
#include "tests/support/sandbox.h"

#include <QDir>

using namespace kindling;
using namespace kindling::testing;

namespace {

void store(const QString &name, const QByteArray &bytes, int daysAgo = 0)
{
    VERIFY_OK(writeFile(installation::home(name), bytes));
    QFile file(installation::home(name));
    QVERIFY(file.open(QIODevice::ReadOnly)
            && file.setFileTime(QDateTime::currentDateTime().addDays(-daysAgo), QFile::FileModificationTime));
}

QByteArray stored(const QString &name)
{
    return readFile(installation::home(name)).value_or("(missing)");
}

void reinstall()
{
    QVERIFY(QDir(installation::home()).removeRecursively());
}

} // namespace

class TestBackup : public QObject
{
    Q_OBJECT

private slots:
    void aRunSurvivesAReinstallation()
    {
        const Sandbox sandbox;
        const CommandResult run = runExperiment("steps=3", "cpu");
        const QString file = sandbox.path("Zoë's backup.zip");
        QCOMPARE(testing::kindling({"backup", file}).status, 0);
        QCOMPARE(testing::kindling({"backup", file}).status, 0);
        reinstall();
        QCOMPARE_GT(testing::kindling({"restore", file}).number("restored_files"), 2.0);
        COMPARE_JSON(testing::kindling({"runs"})["runs"][0]["final_loss"], run["final_loss"]);
        QCOMPARE(testing::kindling({"restore", file}).number("restored_files"), 0.0);
    }

    void itHoldsWorkAndNothingElse()
    {
        const Sandbox sandbox;
        const QStringList work{"clusters/uni.yaml",          "practice/home/uv.lock", "practice/home/データ.txt",
                               "runs/a/outputs/data/x.lock", "settings.json",         "work/c/e/s/.starter/a.py",
                               "workshops/.secret"};
        const QStringList rest{"data/mnist/x",         "logins/uni",           "logs/kindling.log",
                               "practice/keys/user",   "practice/keeper.lock", "practice/home/env/pyvenv.cfg",
                               "progress/c.json.lock", "python/lib/x.py",      "runs/.trash/b/run.json"};
        for (const QString &name : work + rest)
            store(name, "x");
        QVERIFY(QFile::link(sandbox.write("elsewhere", "x"), installation::home("link")));
        VERIFY_OK(backup::write(sandbox.path("b.zip")));
        QCOMPARE(zipFile::extract(sandbox.path("b.zip"), sandbox.path("out"), {}).value().sliced(1), work);
        QCOMPARE(QFile::permissions(sandbox.path("b.zip")) & (QFile::ReadGroup | QFile::ReadOther),
                 QFile::Permissions());
    }

    void newerWorkIsKeptAndNoVersionIsLost()
    {
        const Sandbox sandbox;
        for (const char *name : {"work/newer.py", "work/older.py", "work/s/opened.py"})
            store(qt(name), "saved", 5);
        store("work/s/.starter/opened.py", "old starter", 9);
        VERIFY_OK(backup::write(sandbox.path("b.zip")));
        reinstall();
        store("work/newer.py", "mine");
        store("work/older.py", "mine", 9);
        store("work/s/opened.py", "starter");
        store("work/s/.starter/opened.py", "starter");

        const backup::Restored restored = backup::restore(sandbox.path("b.zip")).value();
        QCOMPARE(stored("work/newer.py") + stored("work/older.py") + stored("work/s/opened.py"), "minesavedsaved");
        QVERIFY(restored.kept.contains("work/newer.py"));
        QCOMPARE(stored(restored.setAside.value() + "/work/newer.py")
                     + stored(restored.setAside.value() + "/work/older.py"),
                 "savedmine");
    }

    void progressIsMergedStepByStep()
    {
        const Sandbox sandbox;
        store("progress/c.json",
              R"({"steps": {"a": {"done": true}, "b": {"local_run": "old"}, "c": {"guess": 1}, "d": {"guess": 1}}})",
              5);
        VERIFY_OK(backup::write(sandbox.path("b.zip")));
        store("progress/c.json",
              R"({"current": "e", "steps": {"a": {}, "b": {"local_run": "new"}, "c": {}, "e": {"done": true}}})");
        VERIFY_OK(backup::restore(sandbox.path("b.zip")));
        const course::Progress merged = course::Progress::load(course::Progress::fileOf("c")).value();
        QVERIFY(merged.step("a").done && merged.step("e").done && merged.step("c").guess == 1
                && merged.step("d").guess == 1);
        QCOMPARE(merged.step("b").localRun + merged.current, "newe");
    }

    void aDamagedBackupChangesNothing()
    {
        const Sandbox sandbox;
        store("work/a.py", "first");
        store("work/b.py", QByteArray::number(1.234, 'f', 3000));
        VERIFY_OK(backup::write(sandbox.path("b.zip")));
        const QByteArray whole = readFile(sandbox.path("b.zip")).value();
        reinstall();
        QVERIFY(rc::check([&] {
            QByteArray bytes = whole;
            const auto at = *rc::gen::resize(100, rc::gen::inRange<qsizetype>(0, bytes.size()));
            if (*rc::gen::arbitrary<bool>())
                bytes.truncate(at);
            else
                bytes[at] = static_cast<char>(~bytes[at]);
            const bool isRestored = backup::restore(sandbox.write("damaged.zip", bytes)).has_value();
            RC_ASSERT(stored("work/a.py") == "(missing)" || (isRestored && stored("work/a.py") == "first"));
            RC_ASSERT(stored("work/b.py") == "(missing)"
                      || stored("work/b.py") == QByteArray::number(1.234, 'f', 3000));
            reinstall();
        }));
    }

    void otherFilesAreRefused()
    {
        const Sandbox sandbox;
        const QString thesis = sandbox.write("thesis.docx", "years of work");
        VERIFY_CONTAINS(errorOf(backup::write(thesis)), "is not a backup");
        VERIFY_CONTAINS(errorOf(backup::restore(thesis)), "not a backup that Kindling made");
        VERIFY_CONTAINS(testing::kindling({"restore", sandbox.path("gone.zip")}).errors
                            + qt(toText(testing::kindling({"restore", "gone.zip"}).json)),
                        "Cannot read");
        const auto restore = [&](const QByteArray &manifest, const QString &name) {
            const QString file = sandbox.path("made.zip");
            return errorOf(
                zipFile::write(file, {{"kindling-backup.json", sandbox.write("m", manifest)}, {name, thesis}}, {})
                    .and_then([&] { return backup::restore(file); }));
        };
        VERIFY_CONTAINS(restore(R"({"format": 99})", "work/x"), "format 99");
        for (const QString &name : {QString("../../escaped"), sandbox.path("escaped")})
            VERIFY_CONTAINS(restore("{}", name), "not a plain file in a plain place");
        QCOMPARE(stored("work/x"), "(missing)");
    }
};

QTEST_GUILESS_MAIN(TestBackup)
#include "tst_backup.moc"
