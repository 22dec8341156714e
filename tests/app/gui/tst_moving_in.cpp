#include "app/gui/window/backup_dialog.h"
#include "base/files.h"
#include "base/installation.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::testing;

/// Bringing work and keys to a new installation.
class TestMovingIn : public QObject
{
    Q_OBJECT

private slots:
    void aRestoreShowsAtOnce()
    {
        const Sandbox sandbox;
        {
            const WindowDriver window;
            window.click("next");
            window.trigger("menu", "Back up or restore…");
            window.get<gui::BackupDialog>("backupDialog").backUp(sandbox.path("b.zip"));
            AWAIT_TEXT(window, "backupStatus", "Saved");
        }
        QVERIFY(QDir(installation::home()).removeRecursively());
        WindowDriver window;
        QVERIFY(!window.isDone("Overview"));
        window.trigger("menu", "Back up or restore…");
        window.get<gui::BackupDialog>("backupDialog").restore(sandbox.path("b.zip"));
        AWAIT_TEXT(window, "backupStatus", "Files restored");
        QTRY_VERIFY(window.isDone("Overview"));
        window.picture("backup", "backupDialog");
    }

    void keysAreOfferedFromTheDocumentsFolder()
    {
        const Sandbox sandbox;
        const auto restoreHome = qScopeGuard([home = qgetenv("HOME")] {
            qputenv("HOME", home);
            qunsetenv("KINDLING_DOCUMENTS");
        });
        sandbox.write("linux/.profile", "");
        sandbox.write("windows/.ssh/config", "Host uni\r\n");
        qputenv("HOME", QFile::encodeName(sandbox.path("linux")));
        qputenv("KINDLING_DOCUMENTS", QFile::encodeName(sandbox.path("windows")));
        WindowDriver window;
        window.go("Clusters");
        window.click("importSsh");
        VERIFY_CONTAINS(window.text("importOutcome"), "config");
        QCOMPARE(readFile(sandbox.path("linux/.ssh/config")).value(), "Host uni\n");
        window.picture("import-ssh");
    }
};

QTEST_MAIN(TestMovingIn)
#include "tst_moving_in.moc"
