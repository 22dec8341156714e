#include "app/core/classroom/workshop/hand_in.h"

#include "app/core/classroom/judging.h"
#include "app/core/store/run_store.h"
#include "base/file_lock.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/text.h"
#include "lessons/course/limits.h"
#include "lessons/course/progress.h"
#include "remote/jobs/shared_folders.h"

#include <QDateTime>
#include <QDir>
#include <QUuid>

namespace kindling {
namespace {

QString tidy(const QString &text)
{
    return printable(text.left(200).simplified()).normalized(QString::NormalizationForm_C);
}

/// Limits depth and width. Copying JSON needs stack for each level, and adding a key takes linear time.
Result<> checkShape(const QByteArray &json, const QString &source)
{
    constexpr int maxDepth = 16;
    std::array<qsizetype, maxDepth + 2> keysAtDepth{};
    bool withinLimits = true;
    const auto measure = [&](int depth, Json::parse_event_t event, const Json & /*value*/) {
        if (depth > maxDepth)
            withinLimits = false;
        else if (event == Json::parse_event_t::object_start)
            keysAtDepth.at(depth + 1) = 0;
        else if (event == Json::parse_event_t::key)
            withinLimits &= ++keysAtDepth.at(depth) <= course::limits::steps;
        return false; // nothing is built
    };
    [[maybe_unused]] const Json nothing = Json::parse(json.begin(), json.end(), measure, false);
    if (withinLimits)
        return {};
    return fail(Error::Kind::Input,
                Tr::tr("%1 is not a hand-in: it is nested more than %2 deep, or has more than %3 steps.")
                    .arg(source, QString::number(maxDepth), QString::number(course::limits::steps)));
}

/// A stable secret for this data folder and this purpose. It cannot be derived from the secret for another purpose.
Result<QString> secretFor(const QString &purpose)
{
    const QString file = installation::home("workshops/.secret");
    KINDLING_TRY(makeFolder(QFileInfo(file).path()));
    KINDLING_ASSIGN(const FileLock lock, FileLock::waitAtMost(file + ".lock", std::chrono::seconds(2)));
    if (!QFile::exists(file))
        KINDLING_TRY(writeFile(file, QUuid::createUuid().toByteArray()));
    KINDLING_ASSIGN(const QByteArray secret, readFile(file));
    return digestOf(QByteArray(secret + purpose.toUtf8()), 32);
}

Result<QString> dropName(const Membership &membership)
{
    KINDLING_ASSIGN(const Site site, findSite(membership.cluster));
    return secretFor(site.login.user + '@' + membership.handIns).transform([](const QString &secret) {
        return secret + ".json";
    });
}

/// Held during each upload and each removal, so that an upload in progress cannot undo a withdrawal.
Result<FileLock> lockHandIns(const std::stop_token &stop)
{
    KINDLING_TRY(makeFolder(installation::home("workshops")));
    return FileLock::waitAtMost(installation::home("workshops/.hand-ins.lock"), std::chrono::minutes(2), stop);
}

Result<> upload(const HandIn &handIn, ssh::Connection &connection, const Membership &membership,
                const std::stop_token &stop)
{
    KINDLING_ASSIGN(const QString secretName, dropName(membership));
    return sharedFolders::drop(connection, membership.handIns, secretName,
                               QByteArray::fromStdString(toText(handIn) + '\n'), stop);
}

/// The path of a withdrawal's record, which is named after the hand-in. An empty name gives their folder.
QString withdrawalPath(const QString &name = {})
{
    return installation::home("workshops/withdrawals/" + name);
}

Result<> removeWithdrawal(const QString &name)
{
    QFile record(withdrawalPath(name));
    if (record.exists() && !record.remove())
        return fail(Error::Kind::Storage, Tr::tr("Cannot remove %1: %2.").arg(record.fileName(), record.errorString()));
    return {};
}

QString causeOf(const Run &run)
{
    return qt(run.summary.cause.value_or(Cause("unknown")).id());
}

std::optional<QString> causeWithoutRun(const course::Step &step, const course::StepProgress &progress)
{
    // A student is not stuck until they have typed more commands than the solution has.
    if (const auto *terminal = step.as<course::TerminalExercise>())
        return progress.misses > terminal->solution.size() ? std::optional<QString>("goal-not-met") : std::nullopt;
    return progress.answer || progress.misses > 0 ? std::optional<QString>("wrong-answer") : std::nullopt;
}

Result<HandIn::Step> describe(const course::Step &step, const course::StepProgress &progress, const QList<Run> &runs)
{
    const Judgement judgement = step.runExercise() ? judgeRuns(*step.runExercise(), progress, RunStore()) : Judgement();
    // A run may have met the goal while the window was closed.
    HandIn::Step entry{.done = progress.done || judgement.goalIsMet, .guess = progress.guess};
    if (!entry.done)
        entry.cause = causeWithoutRun(step, progress);
    const auto latest = std::ranges::find_if(
        runs, [&](const Run &run) { return run.id == progress.localRun || run.id == progress.clusterRun; });
    if (latest == runs.end() || !step.runExercise())
        return entry;
    entry.status = latest->summary.status;
    entry.on = latest->spec.target.id();
    entry.peakAllocatedBytes = latest->summary.peakAllocatedBytes;
    entry.finalLoss = latest->summary.finalLoss;
    KINDLING_TRY(evidenceOf(*latest)); // a log that cannot be read is not a missed goal
    entry.result = judgement.result;
    if (entry.done || !canBeJudged(*latest))
        return entry;
    if (latest->summary.status == Status::Failed)
        entry.cause = causeOf(*latest);
    else if (!judgement.latest.value_or(course::GoalResult()).isAccepted())
        entry.cause = "goal-not-met";
    return entry;
}

} // namespace

Result<HandIn> HandIn::gather(const course::Course &course, const QString &name)
{
    if (tidy(name).isEmpty())
        return fail(Error::Kind::Usage, Tr::tr("A hand-in needs your name."));
    const QString progressFile = course::Progress::fileOf(course.id);
    KINDLING_ASSIGN(const course::Progress progress, course::Progress::load(progressFile));
    KINDLING_ASSIGN(const QString computer, secretFor("computer"));
    HandIn handIn{.name = tidy(name),
                  .computer = computer.left(8),
                  .course = course.id,
                  .made = QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs),
                  .current = progress.current};

    KINDLING_ASSIGN(const RunStore::Listing listing, RunStore().list());
    const QList<Run> &runs = listing.runs;
    QStringList ofSteps;
    for (const course::Step *step : course.steps()) {
        const course::StepProgress saved = progress.step(step->id);
        ofSteps << saved.localRun << saved.clusterRun << saved.earlierRun;
        KINDLING_ASSIGN(const Step entry, describe(*step, saved, runs));
        if (entry.done || entry.cause || entry.status || entry.guess)
            handIn.steps[step->id.toStdString()] = entry;
        if (step->id == handIn.current)
            handIn.stuckOn = entry.cause;
    }
    const QString movedAt = QFileInfo(progressFile).lastModified().toUTC().toString(Qt::ISODateWithMs);
    if (!handIn.stuckOn && !runs.isEmpty() && runs.first().summary.status == Status::Failed
        && !ofSteps.contains(runs.first().id) && runs.first().created > movedAt)
        handIn.stuckOn = causeOf(runs.first());
    return handIn;
}

Result<HandIn> HandIn::parse(const QByteArray &bytes, const QString &source)
{
    const QByteArray json = decodeText(bytes).toUtf8();
    KINDLING_TRY(checkShape(json, source));
    KINDLING_ASSIGN(HandIn handIn, parseStored<HandIn>(json, source).transform_error([](Error error) {
        error.message = tidy(error.message); // it quotes the file
        return error;
    }));
    for (QString *text : {&handIn.name, &handIn.computer, &handIn.course, &handIn.made, &handIn.current})
        *text = tidy(*text);
    handIn.stuckOn = handIn.stuckOn.transform(tidy);
    for (Step &step : handIn.steps | std::views::values) {
        step.cause = step.cause.transform(tidy);
        step.on = step.on.transform(tidy);
    }
    if (handIn.name.isEmpty() || handIn.course.isEmpty())
        return fail(Error::Kind::Input, Tr::tr("%1 is not a hand-in: it lacks a name or a course.").arg(source));
    return handIn;
}

Result<QString> HandIn::writeInto(const QString &folder) const
{
    KINDLING_ASSIGN(const QString own, secretFor(course + '/' + name.toCaseFolded()));
    const QString words = course::slugOf(name).left(40);
    QString path =
        QDir(folder).absoluteFilePath((words.isEmpty() ? QString("hand-in") : words) + '-' + own.left(8) + ".json");
    KINDLING_TRY(writeJson(path, *this));
    return path;
}

Result<> HandIn::send(ssh::Connection &connection, const Membership &membership, const std::stop_token &stop) const
{
    KINDLING_ASSIGN(const FileLock lock, lockHandIns(stop));
    KINDLING_TRY(Withdrawal::cancel(membership));
    return upload(*this, connection, membership, stop);
}

Result<bool> HandIn::share(ssh::Connection &connection, const Membership &membership, const std::stop_token &stop) const
{
    KINDLING_ASSIGN(const FileLock lock, lockHandIns(stop));
    KINDLING_ASSIGN(const std::optional<Membership> now, Membership::load());
    if (!now || !now->shares || now->id != membership.id)
        return false;
    KINDLING_TRY(upload(*this, connection, membership, stop));
    return true;
}

qsizetype HandIn::stepsDone() const
{
    return std::ranges::count_if(steps | std::views::values, &Step::done);
}

Result<> Withdrawal::record(Membership membership)
{
    const Result<> stored = dropName(membership).and_then([&](const QString &file) {
        return writeJson(withdrawalPath(file), Withdrawal{.name = membership.name,
                                                          .cluster = membership.cluster,
                                                          .folder = membership.handIns,
                                                          .file = file});
    });
    membership.shares = false; // even if that failed
    KINDLING_TRY(membership.save());
    return stored;
}

Result<> Withdrawal::cancel(const Membership &membership)
{
    return dropName(membership).and_then(removeWithdrawal);
}

Result<QList<Withdrawal>> Withdrawal::owed()
{
    const QDir folder(withdrawalPath());
    if (folder.exists() && !folder.isReadable())
        return fail(Error::Kind::Storage, Tr::tr("You may not read the folder %1.").arg(folder.path()));
    QList<Withdrawal> all;
    for (const QFileInfo &record : folder.entryInfoList({"*.json"}, QDir::Files)) {
        KINDLING_ASSIGN(all.emplace_back(), readStored<Withdrawal>(record.filePath()));
    }
    return all;
}

Result<> Withdrawal::carryOut(ssh::Connection &connection, const std::stop_token &stop) const
{
    KINDLING_ASSIGN(const FileLock lock, lockHandIns(stop));
    if (!QFile::exists(withdrawalPath(file))) // it was cancelled meanwhile, or another process has done it
        return {};
    KINDLING_TRY(sharedFolders::takeBack(connection, folder, file, stop));
    return removeWithdrawal(file);
}

} // namespace kindling
