#include "base/files.h"
#include "lessons/course/progress.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::course;
using namespace kindling::testing;

namespace {

void markDone(StepProgress &step)
{
    step.done = true;
}

} // namespace

class TestProgress : public QObject
{
    Q_OBJECT

private slots:
    void twoWindowsKeepEachOthersWork()
    {
        const Sandbox sandbox;
        Progress first(sandbox.path("p.json"));
        Progress second(sandbox.path("p.json"));
        VERIFY_OK(first.update("e/a", markDone));
        VERIFY_OK(second.update("e/b", markDone));
        VERIFY_OK(first.setCurrentStep("e/c"));

        Progress reopened(sandbox.path("p.json"));
        VERIFY_OK(reopened.load());
        QVERIFY(reopened.step("e/a").done && reopened.step("e/b").done && !reopened.step("e/c").done);
        QCOMPARE(reopened.currentStep(), "e/c");
    }

    void aNewerFormatIsLeftUntouched()
    {
        const Sandbox sandbox;
        const QByteArray newer = "{\"format\": 2, \"steps\": []}";
        Progress progress(sandbox.write("p.json", newer));
        VERIFY_CONTAINS(errorOf(progress.update("e/a", markDone)), "format 2");
        QVERIFY(progress.step("e/a").done);
        QCOMPARE(readFile(sandbox.path("p.json")).value(), newer);
    }

    void aDamagedFileIsKept()
    {
        const Sandbox sandbox;
        Progress progress(sandbox.write("p.json", "{\"steps\": {\"e/a\""));
        VERIFY_CONTAINS(errorOf(progress.load()), "It was kept as");
        QCOMPARE(QDir(sandbox.path()).entryList({"p.json.damaged-*"}).size(), 1);
        VERIFY_OK(progress.update("e/a", markDone));
    }
};

QTEST_GUILESS_MAIN(TestProgress)
#include "tst_progress.moc"
