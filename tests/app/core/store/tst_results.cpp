// What Kindling reads from a script's own output, and from its arguments.

#include "app/core/analysis/csv.h"
#include "app/core/analysis/run_settings.h"
#include "app/core/store/printed_metrics.h"
#include "app/core/store/tensorboard.h"
#include "base/files.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

#include <QBuffer>

using namespace kindling;
using namespace kindling::testing;

class TestResults : public QObject
{
    Q_OBJECT

private slots:
    void aLineGivesItsNumbers_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("expected");
        for (const auto &[line, expected] : QList<std::pair<QString, QString>>{
                 {"step 10 loss 0.5 accuracy: 0.9", "step=10|loss=0.5|accuracy=0.9"},
                 {"iter 20: loss 2.4310, time 35.20ms, mfu 3.10%", "step=20|loss=2.431|time=35.2|mfu=3.1"},
                 {"step 250: train loss 1.96, val loss 2.07", "step=250|train loss=1.96|val loss=2.07"},
                 {"Epoch [3/10], Step [100/600], Loss: 0.25", "step=100|epoch=3|Loss=0.25"},
                 {"Test set: Average loss: 0.05, Accuracy: 9841/10000 (98%)", "Test Average loss=0.05"},
                 {"{'loss': 0.69, 'learning_rate': 5e-05, 'epoch': 1.0}", "epoch=1|loss=0.69|learning_rate=5e-05"},
                 {"Epoch 2:  40%|████      | 4/10 [00:01<00:02, 3.1it/s, val_acc=0.81]", "epoch=2|val_acc=0.81"},
                 {"[val] loss=tensor(0.4000) tokens 1,234,567", "val loss=0.4|val tokens=1.23457e+06"},
                 {"[0/1][3/16] Loss_D: 1.2 D(G(z)): 0.4 time(s) 3", "Loss_D=1.2|D(G(z))=0.4|time(s)=3"},
                 {"    (1): BatchNorm2d(64, eps=1e-05, momentum=0.1)", ""},
                 {"précision -1.5", "précision=-1.5"},
                 {"2026-01-02 10:11:12,345 INFO Using torch 2.11.0 on cuda:0x", ""},
                 {"  File \"train.py\", line 12, in <module>", ""},
                 {"Saved to runs/exp 2026-01-02", ""},
                 {"loss nan", ""}})
            QTest::newRow(qUtf8Printable(line)) << line << expected;
    }

    void aLineGivesItsNumbers()
    {
        QFETCH(const QString, line);
        const PrintedNumbers numbers = parsePrintedLine(line);
        QStringList found;
        for (const auto &[name, count] : {std::pair{"step=%1", numbers.step}, {"epoch=%1", numbers.epoch}}) {
            if (count)
                found << qt(name).arg(*count);
        }
        for (const auto &[name, value] : numbers.named)
            found << name + '=' + QString::number(value);
        QTEST(found.join('|'), "expected");
    }

    void aMetricIsPlottedAgainstWhatKeepsRising()
    {
        PrintedMetrics printed({});
        printed.takeLine(u"parameters 1000");
        for (int epoch = 1; epoch <= 2; ++epoch) {
            printed.takeLine(QString("step %1 lr 0.1").arg(epoch * 50));
            printed.takeLine(QString("epoch %1 batch 1 loss 2").arg(epoch));
            printed.takeLine(QString("epoch %1 batch 2 loss 1").arg(epoch));
            printed.takeLine(QString("epoch %1 accuracy 0.5").arg(epoch));
        }
        const Metrics metrics = printed.metrics();
        QCOMPARE(metrics.size(), 3U);
        QCOMPARE(metrics.at("lr").curve.points(), QList<QPointF>({{50, 0.1}, {100, 0.1}}));
        QCOMPARE(metrics.at("accuracy").counter, Metric::Counter::Epoch);
        QCOMPARE(metrics.at("loss").curve.points(), QList<QPointF>({{1, 2}, {2, 1}, {3, 2}, {4, 1}}));
    }

    void aLogReadsTheSameHoweverItGrows()
    {
        const Sandbox sandbox;
        QVERIFY(rc::check([&] {
            const auto text =
                QByteArray::fromStdString(*textOf({"step ", "loss", "acc", " ", ": ", "=", "1", "20", ".5", "e999", "-",
                                                   "\n", "\r", "\x1b[1m", "é", "\xff", "/", "\nloss 3\n"}));
            const qsizetype cut = *rc::gen::inRange<qsizetype>(0, text.size() + 1);
            const QString log = sandbox.write("log", text.first(cut));
            PrintedMetrics inParts(log);
            PrintedMetrics whole(log);
            RC_ASSERT(inParts.readNew() && appendToFile(log, text.sliced(cut)) && inParts.readNew() && whole.readNew());
            const Metrics metrics = inParts.metrics();
            RC_ASSERT(metrics.size() == whole.metrics().size());
            for (const auto &[name, metric] : whole.metrics())
                RC_ASSERT(!metric.curve.isEmpty() && metrics.at(name).curve.points() == metric.curve.points());
        }));
    }

    /// python/frameworks reads files that TensorBoard itself wrote.
    void aDamagedEventFileGivesWhatComesBeforeTheDamage()
    {
        const QByteArray record =
            QByteArray::fromHex("1000000000000000 00000000 1007 2a0c 0a0a 0a03616363 150000003f 00000000");
        QVERIFY(rc::check([&] {
            QByteArray bytes = record + record;
            bytes[*rc::gen::inRange(record.size(), bytes.size())] = *rc::gen::arbitrary<char>();
            bytes.truncate(*rc::gen::inRange(record.size(), bytes.size() + 1));
            QBuffer file(&bytes);
            RC_ASSERT(file.open(QIODevice::ReadOnly));
            QList<tensorboard::Scalar> scalars;
            tensorboard::readScalars(file, [&](const tensorboard::Scalar &scalar) { scalars << scalar; });
            RC_ASSERT(!scalars.isEmpty() && scalars.size() <= 2);
            RC_ASSERT(scalars[0].tag == "acc" && scalars[0].step == 7 && scalars[0].value == 0.5);
        }));
    }

    void quotedCellsReadBack()
    {
        QCOMPARE(parseCsv(u"a,,\"b,\"\"c\"\"\"\n1,2", ','), QList<QStringList>({{"a", "", "b,\"c\""}, {"1", "2"}}));
        QVERIFY(rc::check([] {
            QList<QStringList> rows(*rc::gen::inRange(1, 4));
            QString text;
            for (QStringList &row : rows) {
                for (const QChar after : {u',', u',', u'\n'}) {
                    row << qt(*textOf({"a", ",", "\"", "\n", " ", "é"}));
                    text += '"' + QString(row.last()).replace('"', "\"\"") + '"' + after;
                }
            }
            RC_ASSERT(parseCsv(text, ',') == rows);
        }));
    }

    void optionsAreComparedHoweverTheyAreWritten()
    {
        const auto runWith = [](const QStringList &arguments) {
            return Run{.spec = {.workload = PythonProgram{{.path = "/a/train.py", .arguments = arguments}}}};
        };
        const Run first = runWith({"data", "--lr", "0.1", "--shift", "-1", "--seed=1"});
        const Run second = runWith({"other", "--seed", "1", "--lr=0.2", "--amp", "--shift", "-1"});
        QStringList rows;
        for (const auto &[name, values] : differingSettings({&first, &second}))
            rows << name + ':' + values.join('|');
        QCOMPARE(rows, QStringList({"argument 1:data|other", "--lr:0.1|0.2", "--amp:|on"}));
    }
};

QTEST_GUILESS_MAIN(TestResults)
#include "tst_results.moc"
