#include "app/core/analysis/diagnosis/diagnosis.h"
#include "app/core/analysis/diagnosis/log_reader.h"
#include "app/core/analysis/diagnosis/oom_figures.h"
#include "app/core/store/run_feed.h"
#include "base/files.h"
#include "base/installation.h"
#include "lessons/course/course.h"
#include "tests/support/checks.h"
#include "tests/support/command_line.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::diagnosis;
using namespace kindling::testing;

class TestDiagnosis : public QObject
{
    Q_OBJECT

    Sandbox m_sandbox;

    QString causeOf(const QByteArray &log) const
    {
        return qt(diagnose({.logFile = m_sandbox.write("job.log", log)}).value().cause.value_or(Cause("none")).id());
    }

private slots:
    void initTestCase() { QTest::failOnWarning(); }

    void casesInEveryForm_data()
    {
        QTest::addColumn<QString>("path");
        for (const QFileInfo &file : QDir(TESTS_FOLDER "/cases/logs").entryInfoList(QDir::Files))
            QTest::newRow(qPrintable(file.fileName())) << file.filePath();
    }

    void casesInEveryForm()
    {
        QFETCH(QString, path);
        const QString wanted = QFileInfo(path).fileName().section("__", 0, 0);
        const QByteArray log = readFile(path).value();
        const auto eachLine = [&](const QByteArray &before, const QByteArray &after) {
            return before + QByteArray(log).replace('\n', after + '\n' + before);
        };
        QCOMPARE(causeOf(log), wanted);
        QCOMPARE(causeOf(eachLine("", "\r")), wanted);
        QCOMPARE(causeOf(eachLine("\x1b[1;31m", "\x1b[0m")), wanted);
        QCOMPARE(causeOf(eachLine("12: ", "")), wanted);
        QCOMPARE(causeOf("\xff\xc3 \xfe\n" + QByteArray(100'000, '#') + '\n' + log), wanted);
        QCOMPARE(causeOf(QByteArray(log).replace(' ', "\xC2\xA0")), wanted);
        using enum QStringConverter::Encoding;
        QCOMPARE(causeOf(QStringEncoder(Utf16BE, QStringConverter::Flag::WriteBom)(QString::fromUtf8(log))), wanted);
    }

    void everyCauseHasACaseAFixAndALesson()
    {
        const auto rules = Rules::shipped();
        VERIFY_OK(rules);
        const course::Course course = course::Course::load(installation::builtInCourse()).value();
        for (const CauseRule &cause : (*rules)->causes() | std::views::values) {
            QVERIFY2(course.findStep(cause.lesson) && !cause.fix.isEmpty(), qPrintable(cause.id));
            QVERIFY2(!QDir(TESTS_FOLDER "/cases/logs").entryList({cause.id + "__*"}).isEmpty(), qPrintable(cause.id));
            for (const QString &other : cause.explains)
                QVERIFY2((*rules)->find(other), qPrintable(other));
        }
    }

    void theAdviceFitsTheLineAndThePlace_data()
    {
        QTest::addColumn<QString>("log");
        QTest::addColumn<bool>("ranHere");
        QTest::addColumn<QString>("wanted");
        QTest::addColumn<QString>("unwanted");
        const auto row = [](const char *log, bool ranHere, const char *wanted, const char *unwanted) {
            QTest::newRow(log) << log << ranHere << wanted << unwanted;
        };
        row("MemoryError", true, "--dry", "--mem");
        row("MemoryError: in a job", false, "--mem", "--dry");
        row("RuntimeError: CUDA error: invalid device ordinal", false, "count from 0", "Ask for one");
        row("ImportError: libm.so.6: version `GLIBC_2.29' not found (required by a.so)", false, "glibc",
            "module purge");
        row("RuntimeError: Found no NVIDIA driver on your system", false, "--nv", "glibc");
        row("sbatch: fatal: Could not establish a configuration source", false, "login node", "Wait");
        row("ModuleNotFoundError: No module named 'hydra'", true, "add hydra-core", "batch script");
        row("ModuleNotFoundError: No module named 'utils'", true, "stranger", "add utils");
    }

    void theAdviceFitsTheLineAndThePlace()
    {
        QFETCH(QString, log);
        QFETCH(bool, ranHere);
        QFETCH(QString, wanted);
        QFETCH(QString, unwanted);
        const QString fix = diagnose({.more = log, .ranHere = ranHere}).value().fix.value_or("");
        VERIFY_CONTAINS(fix, wanted);
        QVERIFY2(!fix.contains(unwanted), qPrintable(fix));
    }

    void aPastedLogsLinesCountFromOne()
    {
        QCOMPARE(diagnose({.more = "Starting\nRuntimeError: No CUDA GPUs are available"}).value().evidenceLines,
                 QList<qint64>{2});
    }

    void theCommandGivesTheLinesAndTheSitesFix()
    {
        const CommandResult answer =
            testing::kindling({"diagnose", TESTS_FOLDER "/cases/logs/no-gpu__none-allocated.log", "--site", "ada"});
        QCOMPARE(answer.status, 1);
        COMPARE_JSON(answer["evidence"], {"No devices were found", "RuntimeError: No CUDA GPUs are available"});
        COMPARE_JSON(answer["evidence_lines"], {2, 9});
        QCOMPARE(answer.number("line"), 63.0);
        VERIFY_CONTAINS(answer.text("fix"), "#SBATCH --gpus=1");

        const CommandResult healthy = testing::kindling({"diagnose", m_sandbox.write("empty.log", "")});
        QCOMPARE(healthy.status, 0);
        QVERIFY(healthy["cause"].is_null());
        QCOMPARE(testing::kindling({"diagnose", m_sandbox.path()}).status, 2);
    }

    void aLogIsDiagnosedAndShownInAnyEncoding()
    {
        const QString line = "FileNotFoundError: [Errno 2] No such file or directory: 'données'";
        const QString log = QString("step\n").repeated(100) + line + '\n';
        const auto withMark = QStringEncoder::Flag::WriteBom;
        for (const QByteArray &bytes :
             QByteArrayList{log.toUtf8(), "\xff\n" + log.toUtf8(), QByteArray(99, '\0') + log.toUtf8(), log.toLatin1(),
                            QStringEncoder("UTF-16LE")(log), QStringEncoder("UTF-16BE", withMark)(log),
                            QStringEncoder("UTF-32LE", withMark)(log)}) {
            const QString path = m_sandbox.write("job.log", bytes);
            QCOMPARE(diagnose({.logFile = path}).value().evidence, QStringList{line});
            VERIFY_CONTAINS(readLogTail(path, 401).value(), "step\n" + line + '\n');
        }
    }

    void theOldestMessageHasFiguresToo()
    {
        const auto figures =
            OomFigures::parse("Tried to allocate 11.88 MiB (GPU 4; 15.75 GiB total capacity; 10.50 GiB "
                              "already allocated; 1.88 MiB free; 3.03 GiB cached)");
        QCOMPARE(figures.value().cause(), "cuda-oom-fragmentation");
        VERIFY_CLOSE(figures.value().unallocated, 3.03 * (1 << 30), 1e-6);
    }

    void aMessageIsFoundWhereverALongLineIsCut()
    {
        for (qsizetype padding = LogLines::longestLine - 80; padding < LogLines::longestLine + 10; padding += 7)
            QCOMPARE(causeOf(QByteArray(padding, '.') + "*** JOB 1 ON a CANCELLED AT 12:00 DUE TO TIME LIMIT ***"),
                     "time-limit");
    }

    void linesDoNotDependOnHowTheyArrive()
    {
        QVERIFY(rc::check([] {
            const auto text = *textOf({"a", "\n", "\r", "\x1b", "[", "31m", "\xff\xfe", "\xc3", std::string(1, '\0')});
            const auto linesIn = [&](std::size_t pieceBytes) {
                std::vector<std::pair<std::string, qint64>> lines;
                LogLines splitter([&](QByteArrayView line, qint64 number) { lines.emplace_back(line, number); });
                for (std::size_t at = 0; at < text.size(); at += pieceBytes)
                    splitter.feed(text.substr(at, pieceBytes));
                splitter.finish();
                return lines;
            };
            RC_ASSERT(linesIn(*rc::gen::inRange<std::size_t>(1, 6)) == linesIn(text.size()));
        }));
    }

    void phrasesAreFoundAsAPlainSearchFindsThem()
    {
        QVERIFY(rc::check([] {
            QByteArrayList phrases;
            for (int count = 0; count < 6; ++count)
                phrases << QByteArray::fromStdString("a" + rc::gen::resize(3, textOf({"a", "B", "c"})).operator*());
            const auto text = QByteArray::fromStdString(*textOf({"a", "A", "b", "c", "\xe9"}));
            std::vector<int> expected;
            for (int index = 0; index < phrases.size(); ++index) {
                if (text.toLower().contains(phrases[index].toLower()))
                    expected.push_back(index);
            }
            std::vector<int> found;
            PhraseFinder(phrases).find(text, found);
            RC_ASSERT(found == expected);
        }));
    }
};

QTEST_GUILESS_MAIN(TestDiagnosis)
#include "tst_diagnosis.moc"
