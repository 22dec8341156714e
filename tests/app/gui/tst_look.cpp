// Finding one's way: the welcome page, the sidebar, the manual, and a narrow window.

#include "app/core/store/presets.h"
#include "app/gui/controls/widgets.h"
#include "protocol/setting.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/sandbox.h"

#include <QClipboard>
#include <QListWidget>
#include <QScrollBar>
#include <QSpinBox>
#include <QTextBlock>
#include <QTextEdit>

using namespace kindling;
using namespace kindling::testing;

class TestLook : public QObject
{
    Q_OBJECT

private slots:
    void theWelcomePageShowsUntilTheCourseIsBegun()
    {
        const Sandbox sandbox;
        {
            WindowDriver window(WindowDriver::Start::AsItOpens);
            window.picture("welcome");
            QCOMPARE(window.unnamedControls(), QStringList());
            for (const auto &[button, page] : QList<std::pair<QString, QString>>{{"welcome-scripts", "scriptsPage"},
                                                                                 {"welcome-workshop", "workshopPage"},
                                                                                 {"welcome-course", "lessonPage"}}) {
                window.go("Home");
                window.click(button);
                QVERIFY2(window.find(page), qPrintable(page));
            }
            QVERIFY(window.text("courseProgress").startsWith("0 of "));
            window.click("next");
            QVERIFY(window.text("courseProgress").startsWith("1 of "));
            QCOMPARE(window.navigationItem("Out of memory")->text(0), "6. Out of memory");
        }
        QVERIFY(WindowDriver(WindowDriver::Start::AsItOpens).find("lessonPage"));
    }

    void theSidebarStaysFolded()
    {
        const Sandbox sandbox;
        WindowDriver().click("foldSidebar");
        WindowDriver window;
        QVERIFY(!window.find("navigation"));
        window.go("Runs");
        QVERIFY(window.find("runsPage") && !window.find("navigation"));
    }

    void everyPageFitsInANarrowWindow()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.resize({800, 700});
        window.drop(sandbox.write("train.py", "print(1)\n"));
        for (const QString &page : QStringList{"Home", "Fill the GPU", "Job A", "Playground", "My scripts", "Runs",
                                               "Clusters", "Terminal", "Diagnose a log", "Workshop", "Instructor"}) {
            window.go(page);
            window.picture("narrow-" + page);
            QCOMPARE(window.size(), QSize(800, 700));
            QCOMPARE(window.squeezedControls().join(' ').prepend(page), page);
            QCOMPARE(window.unnamedControls(), QStringList());
        }
    }

    void theManualOpensAtTheGlossary()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.trigger("help", "Glossary");
        VERIFY_CONTAINS(window.text("manualText"), "Partition");
        QCOMPARE(window.get<QListWidget>("manualContents").currentItem()->text(), "Glossary");
        window.picture("manual", "manual");
        window.trigger("help", "Keyboard shortcuts");
        QCOMPARE(window.get<QTextEdit>("manualText").textCursor().block().text(), "Keys");
        window.get<QListWidget>("manualContents").setCurrentRow(0); // the tutorial, with wide pictures
        window.picture("manual-tutorial", "manual");
        QCOMPARE(window.get<QTextEdit>("manualText").horizontalScrollBar()->maximum(), 0);
    }

    void everyPresetIsReadyToRun()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.go("Playground");
        const QList<Preset> presets = allPresets().value();
        for (const Preset &preset : presets) {
            window.trigger("presets", preset.title);
            QCOMPARE(window.get("batch_size").findChild<QSpinBox *>()->value(),
                     preset.settings["batch_size"].get<int>());
            QVERIFY2(window.get("run").isEnabled(), qPrintable(window.text("problem")));
        }
        for (const Setting &setting : allSettings())
            QVERIFY2(setting.key == "epochs" || window.get("playgroundPage").findChild<QWidget *>(qt(setting.key)),
                     setting.key.data());
    }

    void aLineDoesNotBreakInsideAFlag()
    {
        const std::unique_ptr<QLabel> label(gui::makeMessageLabel("Use `--max-jobs`"));
        QTextDocument document;
        document.setHtml(label->text());
        document.setTextWidth(110);
        std::ignore = document.size();
        QCOMPARE(document.firstBlock().layout()->lineAt(0).textLength(), 4);
    }

    void aCodeBlockIsCopiedAndAChallengeTicksItsRequirements()
    {
        const Sandbox sandbox;
        WindowDriver window;
        window.go("Job B's log");
        auto *copy = window.get("stepText").findChild<QAbstractButton *>("copy");
        copy->click();
        QCOMPARE(QGuiApplication::clipboard()->text(), copy->parent()->property("plainText"));

        window.go("Make it fit");
        const QString before = window.text("requirementList");
        VERIFY_CONTAINS(before, "○ The run ends without an error.");
        window.click("run");
        AWAIT_TEXT(window, "requirementList", "✗ The run ends without an error.");
        window.picture("requirements");
    }
};

QTEST_MAIN(TestLook)
#include "tst_look.moc"
