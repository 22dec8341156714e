#include "app/core/classroom/presenting.h"
#include "app/core/classroom/site_facts.h"
#include "app/core/classroom/step_work.h"
#include "app/core/classroom/workshop/hand_in.h"
#include "app/core/classroom/workshop/membership.h"
#include "base/files.h"
#include "base/installation.h"
#include "tests/support/checks.h"
#include "tests/support/command_line.h"
#include "tests/support/sandbox.h"

using namespace kindling;
using namespace kindling::testing;
using namespace std::chrono_literals;

class TestWorkshopFile : public QObject
{
    Q_OBJECT

    static QByteArray sample()
    {
        return "title: Zoë's day\nlessons: [5, first-job]\nhand_ins: /shared/in\nenvironment: /shared/my env\n"
               "cluster:\n  login: {host: login.invalid, user: teacher, identity_file: /teacher/key}\n"
               "  reservation: day\n  setup: [module load cuda]\n";
    }

private slots:
    void aRouteGivesTheLessonsAndTheirTimetable()
    {
        const Sandbox sandbox;
        const Workshop workshop = Workshop::read(sandbox.write("day.yaml", "title: T\nroute: three-hours")).value();
        const course::Course course = workshop.loadCourse().value();
        QCOMPARE(course.episodes.last().id, "challenge-oom");
        QVERIFY(course.findStep("out-of-memory/fixes") && !course.findStep("out-of-memory/leak"));
        QCOMPARE(presenting::timetableOf(course).last().ends, std::chrono::hours(3));
        VERIFY_OK(joinWorkshop(workshop, {}));
        QCOMPARE(currentCourse().value().steps().size(), course.steps().size());
    }

    void aShortFileHasTheUsualLimits()
    {
        const Sandbox sandbox;
        const Workshop workshop = Workshop::read(sandbox.write("w.yaml", sample())).value();
        const Site site = workshop.site().value_or(Site());
        COMPARE_JSON(site.limits, {{"jobs", 1}, {"time", "00:05:00"}});
        QCOMPARE(site.login.user + site.login.identityFile + site.reservation, "");
        QCOMPARE(site.reservationIfActive, "day");
        VERIFY_CONTAINS(workshop.shellLines().value(), "module load cuda\nexport PATH='/shared/my env/bin':\"$PATH\"");

        const course::Course course = workshop.loadCourse().value();
        QCOMPARE(course.episodes.first().id + ' ' + course.episodes.last().id, "memory first-job");
        const presenting::Slot second = presenting::timetableOf(course).last();
        QCOMPARE(presenting::formatClock(second.begins) + ' ' + presenting::formatClock(second.ends), "0:25 1:05");
        QCOMPARE(second.standing(70min) + ", " + second.standing(20min), "5 min over, 5 min ahead");
    }

    void theProfilesReservationCountsUnlessTheWorkshopHasOne()
    {
        const Sandbox sandbox;
        const auto reservationOf = [&](const QByteArray &text) {
            return Workshop::read(sandbox.write("w.yaml", text))->site().value_or(Site()).reservationIfActive;
        };
        const QByteArray text = sample().replace("reservation:", "reservation_if_active:");
        QCOMPARE(reservationOf(text), "day");
        QCOMPARE(reservationOf(text + "reservation: evening\n"), "evening");
    }

    void packedSizeMatchesItsHeader()
    {
        const QByteArray bytes(1000, 'x');
        QCOMPARE(Packed::from(bytes).bytes(), bytes);
        QCOMPARE(Packed::from({}).bytes(), QByteArray());
        for (const char *header : {"00000000", "000003e7", "000003e9", "ffffffff"}) {
            const QByteArray lying = QByteArray::fromHex(header) + qCompress(bytes).sliced(4);
            QVERIFY2(!Packed{QString::fromLatin1(lying.toBase64())}.bytes(), header);
        }
    }

    void aMistakeIsNamed()
    {
        const Sandbox sandbox;
        const QList<std::pair<QByteArray, QString>> mistakes{
            {"lessons: [1]", "needs a title"},
            {"title: T\nformat: 2\nnovelty: 1", "has format 2"},
            {"title: T\nlesson: [1]", "Did you mean \"lessons\""},
            {"title: T\nlessons: [memroy]", "Did you mean \"memory\""},
            {"title: T\nlessons: [14]", "no lesson \"14\""},
            {"title: T\nlimits: {time: soon}", ":2: limits.time"},
            {"title: T\nlimits: {jobs: 0}", ":2: limits.jobs"},
            {"title: T\nhand_ins: /in", "needs a cluster"},
            {"title: T\ncluster: {name: x}", "needs a host"},
            {"title: T\ncluster: {login: {host: h}}\nhand_ins: ~/in", "another folder for each student"},
            {"title: T\ncluster: {login: {host: h}}\naccount: \"a\\nid\"", "one line"},
            {"title: T\ncluster: {login: {host: h}, cards: {t4: \"t4\\nid\"}}", "one line"},
            {"title: T\ncourse_files: [{path: a/../../b, data: AAAAAA==}]", "not a path within"},
            {"title: T\ncourse_files: [{path: /b, data: AAAAAA==}]", "not a path within"},
            {"title: T\nrecordings: [{events: '!'}]", "damaged"}};
        for (const auto &[text, words] : mistakes)
            VERIFY_CONTAINS(errorOf(Workshop::read(sandbox.write("w.yaml", text)).and_then(&Workshop::describe)),
                            words);
    }

    void shellLinesAreAcceptedBeforeAnythingIsSetUp()
    {
        const Sandbox sandbox;
        const QString file = sandbox.write("w.yaml", sample());
        const CommandResult refused = testing::kindling({"workshop", "join", file, "--user", "ann"});
        QCOMPARE(refused.status, 2);
        VERIFY_CONTAINS(refused.errors, "module load cuda");
        QCOMPARE(addedClusterIds(), QStringList());

        VERIFY_CONTAINS(testing::kindling({"workshop", "join", file, "--accept"}).errorMessage(),
                        "needs your user name");
        VERIFY_CONTAINS(testing::kindling({"workshop", "join", file, "--user", "a;b"}).errorMessage(),
                        "not a user name");
        const CommandResult joined = testing::kindling({"workshop", "join", file, "--user", "ann"});
        COMPARE_JSON(joined["shares"], false);
        QCOMPARE(findSite(joined.text("cluster"))->login.user, "ann");
        QCOMPARE(currentCourse()->episodes.size(), 2);

        for (const auto &[before, after] : {std::pair{"load cuda", "load other"}, {"login.invalid", "other.invalid"}}) {
            sandbox.write("w.yaml", sample().replace(before, after));
            for (const QStringList &command : {QStringList{"workshop", "join"}, {"workshop", "rehearse"}, {"class"}})
                VERIFY_CONTAINS(testing::kindling(command + QStringList{file}).errorMessage(), "not accepted");
        }
        QCOMPARE(testing::kindling({"workshop", "leave"}).status, 0);
        QCOMPARE(currentCourse()->episodes.size(), 18);
    }

    void profileValuesAreQuotedInATerminal()
    {
        const Site site{.partition = "$(id) x", .gpuRequest = "--gpus=1;id"};
        VERIFY_CONTAINS(withSiteFacts("{{site.options}}", site),
                        "'--partition=$(id) x' --cpus-per-task=4 --mem=16G '--gpus=1;id'");
    }

    void aStarterFollowsTheClusterUntilItIsEdited()
    {
        const Sandbox sandbox;
        const course::ScriptExercise exercise{{}, sandbox.write("course/job.sh", "{{site.partition}}")};
        const auto openAt = [&](const char *partition) {
            return layOutFiles(exercise, sandbox.path("mine"), {.partition = qt(partition)}).and_then(readFile);
        };
        QCOMPARE(openAt("practice"), "practice");
        QCOMPARE(openAt("workshop"), "workshop");
        sandbox.write("mine/job.sh", "my own");
        QCOMPARE(openAt("another"), "my own");
    }

    void aCourseIsEmbeddedInTheFile()
    {
        const Sandbox instructor;
        const QString file = instructor.path("w.yaml");
        QCOMPARE(testing::kindling({"course", "new", instructor.path("mine")}).status, 0);
        const QByteArray picture("\x89PNG\0\r\n\xff", 8);
        instructor.write("mine/episodes/fig/é.png", picture);
        instructor.write("mine/episodes/files/empty", "");
        instructor.write("mine/.git/config", "private");
        instructor.write("mine/config.yaml", "title: Mine\n");
        instructor.write("mine/episodes/02-shell.md",
                         "---\ntitle: Shell\n---\n## Type\n::: terminal\n```yaml\nprepare: touch unseen\ngoal: {log: "
                         "{matches: x}}\nsolution: [echo x]\n```\n:::\n");
        const QStringList make{"workshop", "new", file, "--title", "Mine", "--course", instructor.path("mine")};
        QCOMPARE(testing::kindling(make).text("id"), testing::kindling(make).text("id")); // a new edition

        const Sandbox student;
        VERIFY_CONTAINS(testing::kindling({"workshop", "join", file, "--accept"}).errors, "touch unseen");
        const course::Course course = currentCourse().value();
        QVERIFY(course.folder.startsWith(installation::home()) && course.mistakes().isEmpty());
        QCOMPARE(readFile(course.folder + "/episodes/fig/é.png"), picture);
        QVERIFY(QFile::exists(course.folder + "/episodes/files/empty") && !QFile::exists(course.folder + "/.git"));

        const QString other = student.write("experiment.yaml", "model: mlp\n");
        QCOMPARE(testing::kindling({"workshop", "new", other, "--title", "T"}).status, 2);
        QCOMPARE(readFile(other), "model: mlp\n");
    }

    void aTruncatedFileIsRefused()
    {
        const Sandbox sandbox;
        const QString path = sandbox.path("written.yaml");
        VERIFY_OK(Workshop::read(sandbox.write("w.yaml", sample()))->write(path));
        const QByteArray whole = readFile(path).value();
        for (qsizetype size = 0; size < whole.size() - 1; ++size)
            QVERIFY2(!Workshop::read(sandbox.write("cut.yaml", whole.first(size))), whole.first(size).constData());
        VERIFY_CONTAINS(errorOf(Workshop::read(sandbox.path("cut.yaml"))), "is incomplete");
        QCOMPARE(Workshop::read(sandbox.write("edited.yaml", whole + "account: added\n"))->account, "added");
    }

    void recordingKeepsWhatTheInstructorWrote()
    {
        const Sandbox sandbox;
        const QByteArray written = "# For Monday\n" + sample().replace("first-job]", "first-job]  # short day");
        const QString path = sandbox.write("w.yaml", written);
        for (const char *log : {"first", "second"}) {
            Workshop workshop = Workshop::read(path).value();
            workshop.recordings = {{"a/b", "today", Packed::from("events"), Packed::from(log)}};
            VERIFY_OK(workshop.write(path));
            VERIFY_CONTAINS(readText(path).value(), QString::fromUtf8(written));
            QCOMPARE(readFile(path)->count("# End of the workshop."), 1);
            QCOMPARE(Workshop::read(path)->recordings.first().log.bytes(), log);
        }
    }

    void theLimitsCoverWhatIsUnpacked()
    {
        const Sandbox sandbox;
        const QByteArray packed = Packed::from(QByteArray(9 << 20, 'x')).text.toLatin1();
        const auto errorFor = [&](const QByteArray &text) {
            return errorOf(Workshop::read(sandbox.write("w.yaml", "title: T\n" + text)));
        };
        VERIFY_CONTAINS(errorFor("course_files: [{path: a, data: &x " + packed + "}, {path: b, data: *x}]"),
                        "limit is 16");
        VERIFY_CONTAINS(errorFor("recordings: [&x {events: " + packed + '}' + QByteArray(", *x").repeated(20) + ']'),
                        "limit is 128");
        VERIFY_CONTAINS(errorFor("course_files: [{path: a}]"), "missing");
    }

    void aHandInOfAnOddShapeIsRefused()
    {
        QByteArray wide = "{";
        for (int key = 0; key < 20'000; ++key)
            wide += '"' + QByteArray::number(key) + "\":0,";
        const QByteArray deep = "{\"a\":" + QByteArray(100'000, '[') + QByteArray(100'000, ']') + ',';
        for (const QByteArray &start : {wide, deep})
            VERIFY_CONTAINS(errorOf(HandIn::parse(start + R"("name":"Ann","course":"c"})", "f")), "is not a hand-in");
    }

    void whatIsReadCanBeWrittenAndReadAgain()
    {
        const Sandbox sandbox;
        QVERIFY(rc::check([&] {
            QByteArray text = sample();
            const std::string piece =
                *textOf({"\n", " ", ": ", "[", "]", "'", "#", "~", "null", "é", "/", "id", "limits", "-"});
            text.insert(*rc::gen::inRange<qsizetype>(0, text.size()), QByteArray::fromStdString(piece));
            const Result<Workshop> workshop = Workshop::read(sandbox.write("w.yaml", text));
            RC_SUCCEED_IF(!workshop && workshop.error().isBadInput());
            RC_ASSERT(workshop->write(sandbox.path("again.yaml")).has_value());
            RC_ASSERT(toText(Workshop::read(sandbox.path("again.yaml")).value()) == toText(*workshop));
        }));
    }
};

QTEST_GUILESS_MAIN(TestWorkshopFile)
#include "tst_workshop_file.moc"
