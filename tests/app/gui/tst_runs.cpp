#include "app/gui/charts/chart_pointer.h"
#include "app/gui/runs/runs_page.h"
#include "base/files.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/command_line.h"
#include "tests/support/sandbox.h"

#include <QPlainTextEdit>

using namespace kindling;
using namespace kindling::testing;

class TestRuns : public QObject
{
    Q_OBJECT

    Sandbox m_sandbox;

    static QStringList column(const WindowDriver &window, RunListModel::Column which)
    {
        const QAbstractItemModel &model = *window.get<QTreeView>("runList").model();
        QStringList cells;
        for (int row = 0; row < model.rowCount(); ++row)
            cells << model.index(row, which).data().toString();
        return cells;
    }

private slots:
    void initTestCase()
    {
        QCOMPARE(testing::kindling({"run", m_sandbox.write("=1+1,\"x\".yaml", "{model: mlp, steps: 3}")}).status, 0);
        QCOMPARE(runExperiment("data=shapes steps=100", "virtual:t4").status, 0);
    }

    void filtersAndExports()
    {
        WindowDriver window;
        window.go("Runs");
        auto &list = window.get<QTreeView>("runList");
        QTRY_COMPARE(list.model()->rowCount(), 2);
        list.selectAll();
        AWAIT_TEXT(window, "secondStatus", "Finished 3 steps");
        window.openTab("Loss");
        auto &page = window.get<gui::RunsPage>("runsPage");
        for (const QString &name : QStringList{"a.png", "a.svg", "a.csv"})
            page.exportTo(m_sandbox.path(name));
        AWAIT_TEXT(window, "runsProblem", "a.csv");
        QVERIFY(QImage(m_sandbox.path("a.png")).width() > 800);
        VERIFY_CONTAINS(readText(m_sandbox.path("a.svg")).value(), ">Loss at each step");
        const QStringList rows = readText(m_sandbox.path("a.csv")).value().trimmed().split('\n');
        QCOMPARE(rows.size(), 1 + 3 + 100);
        QCOMPARE(rows.filter(QString(",|'=1+1,||x||.yaml|,|cpu|,").replace('|', '"')).size(), 3);
        page.exportTo("/dev/null/a.png");
        VERIFY_CONTAINS(window.text("runsProblem"), "Cannot");

        window.type("runFilter", "T4 mlp");
        QCOMPARE(list.model()->rowCount(), 1);
        QCOMPARE(list.model()->index(0, RunListModel::On).data(), "virtual:t4");
        window.openTab("Code");
        AWAIT_TEXT(window, "code", "import torch");
        window.picture("runs-filtered");
    }

    void aChartShowsValuesAndZooms()
    {
        WindowDriver window;
        window.go("Runs");
        AWAIT_TEXT(window, "firstStatus", "Finished 100 steps");
        const QStringList kinds = window.get<gui::ChartWidget>("memoryInStep").pointer().valuesAt(0.5);
        QCOMPARE(kinds.first(), "Weights: 398 KiB");
        window.openTab("Loss");
        const gui::ChartPointer &pointer = window.get<gui::ChartWidget>("loss").pointer();
        QCOMPARE(pointer.valuesAt(41.3).first(), "Step 41");

        auto *surface = qobject_cast<QWidget *>(pointer.parent());
        QTest::keyClick(surface->parentWidget(), Qt::Key_Plus);
        QCOMPARE(pointer.view().value().left(), 25.0);
        QTest::mousePress(surface, Qt::LeftButton, {}, {150, 150});
        QTest::mouseMove(surface, {350, 400});
        QTest::mouseRelease(surface, Qt::LeftButton, {}, {350, 400});
        QVERIFY(pointer.view().value().width() < 30);
        window.picture("zoomed-chart");
        QTest::mouseDClick(surface, Qt::LeftButton);
        QVERIFY(!pointer.view());
    }

    void aRunIsRenamedDeletedAndBroughtBack()
    {
        WindowDriver window;
        window.go("Runs");
        AWAIT_TEXT(window, "firstStatus", "Finished 100 steps");
        window.click("labelRun");
        window.get<QPlainTextEdit>("runNote").setPlainText("<b>keep</b> this");
        window.picture("rename");
        window.type("runTitle", "my best");
        AWAIT_TEXT(window, "shownNote", "<b>keep</b> this");
        QCOMPARE(column(window, RunListModel::Title).first(), "my best");

        window.click("deleteRuns");
        QTRY_COMPARE(column(window, RunListModel::Title).size(), 1);
        window.picture("deleted");
        window.click("undoDelete");
        QTRY_COMPARE(column(window, RunListModel::Title).value(0), "my best");
        AWAIT_TEXT(window, "firstStatus", "Finished 100 steps");
    }

    void eightRunsAreSortedAndOverlaid()
    {
        WindowDriver window;
        window.go("Runs");
        AWAIT_TEXT(window, "firstStatus", "Finished 100 steps");
        for (const int batch : {1024, 2, 512, 8, 96, 16, 2048}) {
            window.click("runAgain");
            window.get<QPlainTextEdit>("rerunSettings").setPlainText("{model: mlp, batch_size: none}");
            window.click("confirmRerun");
            VERIFY_CONTAINS(window.text("rerunProblem"), "batch_size");
            window.get<QPlainTextEdit>("rerunSettings")
                .setPlainText(QString("{model: mlp, data: shapes, steps: 20, batch_size: %1}").arg(batch));
            window.click("confirmRerun");
            QTRY_VERIFY_WITH_TIMEOUT(column(window, RunListModel::Arguments).first().contains(QString::number(batch))
                                         && window.text("firstStatus").contains("Finished 20 steps"),
                                     60'000);
        }
        window.click("runAgain");
        window.picture("run-again");
        window.click("cancelDialog");

        auto &list = window.get<QTreeView>("runList");
        for (const Qt::SortOrder order : {Qt::AscendingOrder, Qt::DescendingOrder}) {
            list.sortByColumn(RunListModel::Peak, order);
            const QStringList arguments = column(window, RunListModel::Arguments);
            VERIFY_CONTAINS(arguments.at(order == Qt::AscendingOrder ? 8 : 0), "batch_size=2048");
            list.sortByColumn(RunListModel::Gpu, order);
            QCOMPARE(column(window, RunListModel::On).last(), "cpu"); // an empty cell
        }

        window.type("runFilter", "virtual");
        list.selectAll();
        QTRY_COMPARE(window.find<QTabWidget>("resultTabs")->findChild<QTreeWidget *>("comparison")->topLevelItemCount(),
                     8);
        window.openTab("Loss");
        QSet<QRgb> colours;
        for (const gui::ChartSpec::Series &series : window.chart("loss").series)
            colours << series.colour.rgb();
        QCOMPARE(colours.size(), 8);
        window.picture("overlay");
        window.openTab("Compare");
        const QTreeWidgetItem *headings = window.get<QTreeWidget>("comparison").headerItem();
        QCOMPARE((QSet{headings->text(1), headings->text(2)}), QSet<QString>({"batch_size", "steps"}));
        QCOMPARE(headings->text(3), "Status");
        window.picture("compare");
    }
};

QTEST_MAIN(TestRuns)
#include "tst_runs.moc"
