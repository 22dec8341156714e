#include "app/core/classroom/workshop/board.h"

#include "app/core/analysis/diagnosis/rules.h"
#include "base/platform.h"
#include "base/text.h"
#include "base/units.h"

#include <QDir>
#include <QDirListing>

namespace kindling {
namespace {

using sharedFolders::Dropped;

double quantileOf(const QList<double> &sorted, double share)
{
    const double position = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<qsizetype>(position);
    return std::lerp(sorted[below], sorted.value(below + 1, sorted[below]), position - static_cast<double>(below));
}

std::expected<Board::Student, Board::Problem> readStudent(const Dropped &entry, const QString &courseId)
{
    const QString file = printable(entry.name).simplified();
    // A hand-in's file name is its author's secret, and the board may be on a projector.
    const QString label = entry.owner.isEmpty() ? file : Tr::tr("A file from %1").arg(entry.owner);
    const auto problem = [&](const char *kind, const QString &message) {
        return std::unexpected(Board::Problem{file, qt(kind), message});
    };
    if (entry.isPlainFile && entry.size > HandIn::largestBytes)
        return problem("oversized", Tr::tr("%1 is too large for a hand-in: %2, where the limit is %3.")
                                        .arg(label, formatBytes(entry.size), formatBytes(HandIn::largestBytes)));
    if (!entry.bytes)
        return problem("unreadable",
                       (entry.isPlainFile ? Tr::tr("%1 was not read: you lack permission, or there are too many files.")
                                          : Tr::tr("%1 is not a plain file."))
                           .arg(label));
    Result<HandIn> handIn = HandIn::parse(*entry.bytes, label);
    if (!handIn)
        return problem(handIn.error().kind == Error::Kind::NewerFormat ? "newer-format" : "damaged",
                       handIn.error().text());
    if (handIn->course != courseId)
        return problem(
            "other-course",
            Tr::tr("%1 is for the course %2, and the board is of %3. Open that course, or name it with --course.")
                .arg(label, handIn->course, courseId));
    return Board::Student{entry.owner.isEmpty() ? handIn->name : entry.owner, file, *std::move(handIn)};
}

void addStudents(Board &board, const QString &courseId, const QList<Dropped> &entries)
{
    std::map<std::pair<QString, QString>, Board::Student> byIdentity;
    for (const Dropped &entry : entries) {
        auto student = readStudent(entry, courseId);
        if (!student) {
            board.problems << student.error();
            continue;
        }
        const std::pair identity = entry.owner.isEmpty()
                                       ? std::pair(student->name.toCaseFolded(), student->handIn.computer)
                                       : std::pair(entry.owner, QString());
        const auto [kept, isNew] = byIdentity.try_emplace(identity, *student);
        if (isNew)
            continue;
        if (student->handIn.made > kept->second.handIn.made)
            std::swap(*student, kept->second);
        board.problems << Board::Problem{
            student->file, "duplicate",
            entry.owner.isEmpty() ? Tr::tr("%1 is a duplicate: %2 has handed in %3 too, which is no older, and counts.")
                                        .arg(student->file, student->name, kept->second.file)
                                  : Tr::tr("%1 has a duplicate hand-in. The newest counts.").arg(student->name)};
    }
    for (Board::Student &student : byIdentity | std::views::values) {
        if (!board.students.isEmpty() && board.students.last().name.compare(student.name, Qt::CaseInsensitive) == 0)
            board.problems << Board::Problem{
                student.file, "same-name",
                Tr::tr("%1 may be a duplicate: another computer has handed in as %2 too. Both are shown.")
                    .arg(student.file, student.name)};
        board.students << std::move(student);
    }
}

QList<Board::Stuck> groupStuckStudents(const QList<Board::Student> &students)
{
    std::map<std::pair<QString, QString>, QStringList> groups;
    for (const Board::Student &student : students) {
        if (student.handIn.stuckOn)
            groups[{*student.handIn.stuckOn, student.handIn.current}] << student.name;
    }
    QList<Board::Stuck> stuck;
    for (const auto &[where, names] : groups)
        stuck << Board::Stuck{where.first, where.second, names};
    std::ranges::stable_sort(stuck, std::greater(), [](const Board::Stuck &group) { return group.students.size(); });
    return stuck;
}

std::optional<Board::Spread> spreadOf(const course::Step &step, const QList<Board::Student> &students)
{
    const course::GuessPrompt *prediction = step.prediction();
    if (!prediction)
        return std::nullopt;
    Board::Spread spread{step.id, prediction->question, prediction->unit};
    spread.choices = prediction->choices;
    QList<double> results;
    for (const Board::Student &student : students) {
        const HandIn::Step *tried = student.step(step.id);
        if (tried && tried->guess)
            spread.guesses << *tried->guess;
        if (tried && tried->result)
            results << *tried->result;
    }
    std::ranges::sort(spread.guesses);
    std::ranges::sort(results);
    if (!results.isEmpty())
        spread.result = quantileOf(results, 0.5);
    if (!spread.choices.isEmpty())
        spread.result = static_cast<double>(prediction->rightChoice);
    return spread.guesses.isEmpty() ? std::nullopt : std::optional(spread);
}

} // namespace

const HandIn::Step *Board::Student::step(const QString &id) const
{
    const auto found = handIn.steps.find(id.toStdString());
    return found == handIn.steps.end() ? nullptr : &found->second;
}

double Board::Spread::quantile(double share) const
{
    return quantileOf(guesses, share);
}

QString Board::Spread::describe() const
{
    if (!choices.isEmpty()) {
        QStringList votes;
        for (const auto &[index, choice] : std::views::enumerate(choices)) {
            const auto guess = static_cast<double>(index);
            votes << (result == guess ? Tr::tr("%1: %2 (right)") : Tr::tr("%1: %2"))
                         .arg(choice, formatCount(guesses.count(guess)));
        }
        return votes.join('\n');
    }
    const auto at = [this](double share) { return course::Quantity::format(quantile(share), unit); };
    const QString text =
        guesses.size() == 1
            ? Tr::tr("One guess: %1.").arg(at(0))
            : Tr::tr("%1 guesses, from %2 to %3. The median is %4, and the middle half lie between %5 and %6.")
                  .arg(formatCount(guesses.size()), at(0), at(1), at(0.5), at(0.25), at(0.75));
    return result ? text + ' '
                        + Tr::tr("The median of the class's runs is %1.").arg(course::Quantity::format(*result, unit))
                  : text;
}

Board Board::from(const course::Course &course, const QList<Dropped> &entries)
{
    Board board{.title = course.title};
    addStudents(board, course.id, entries);
    QSet<QString> ids;
    for (const course::Step *step : course.steps()) {
        ids << step->id;
        board.steps << Column{step->id, step->title, course.episodeOf(*step).title,
                              course.numberOf(course.episodeOf(*step))};
        if (const std::optional<Spread> spread = spreadOf(*step, board.students))
            board.predictions << *spread;
    }
    for (Student &student : board.students)
        std::erase_if(student.handIn.steps, [&](const auto &step) { return !ids.contains(qt(step.first)); });
    board.stuck = groupStuckStudents(board.students);
    return board;
}

Result<Board> Board::readFolder(const course::Course &course, const QString &folder, const std::stop_token &stop)
{
    const QDir root(folder);
    if (!root.exists())
        return fail(Error::Kind::NotFound, Tr::tr("There is no folder or workshop file %1.").arg(folder));
    if (!root.isReadable())
        return fail(Error::Kind::Input, Tr::tr("You may not read the folder %1.").arg(folder));
    const bool ownerIsIdentity = platform::isDropFolder(folder);
    using enum QDirListing::IteratorFlag;
    QList<Dropped> entries;
    for (const auto &found : QDirListing(folder, ownerIsIdentity ? Default : Recursive)) {
        if (stop.stop_requested())
            return fail(Error::Kind::Interrupted, Tr::tr("Reading %1 was interrupted.").arg(folder));
        const QFileInfo info = found.fileInfo();
        if (!ownerIsIdentity && (info.isDir() || info.suffix().toLower() == "csv")) // an export may well be saved here
            continue;
        Dropped &entry = entries.emplace_back(Dropped{.name = root.relativeFilePath(info.absoluteFilePath()),
                                                      .size = info.size(),
                                                      .isPlainFile = info.isFile() && !info.isSymLink()});
        if (ownerIsIdentity)
            entry.owner = info.isSymLink()         ? Tr::tr("someone")
                          : info.owner().isEmpty() ? QString::number(info.ownerId())
                                                   : info.owner();
        if (QFile file(info.filePath());
            entry.isPlainFile && entry.size <= HandIn::largestBytes && file.open(QIODevice::ReadOnly))
            entry.bytes = file.read(entry.size);
    }
    std::ranges::sort(entries, {}, &Dropped::name);
    return from(course, entries);
}

Result<Board> Board::fetch(ClusterLogins &clusters, const Workshop &workshop, const Announce &announce,
                           const std::stop_token &stop)
{
    if (workshop.handIns.isEmpty())
        return fail(Error::Kind::Input, Tr::tr("\"%1\" has no folder for hand-ins.").arg(workshop.title),
                    Tr::tr("Save the files that students send in a folder, and open that."));
    KINDLING_ASSIGN(const course::Course course, workshop.loadCourse());
    KINDLING_ASSIGN(const Site site, adoptCluster(workshop));
    KINDLING_ASSIGN(const auto cluster, clusters.open(site, announce, stop));
    KINDLING_ASSIGN(const QList<Dropped> entries,
                    sharedFolders::readDropFolder(*cluster->connection, workshop.handIns, HandIn::largestBytes, stop));
    return from(course, entries);
}

QString Board::describeCause(const QString &cause)
{
    if (cause == "goal-not-met")
        return Tr::tr("The goal is not met");
    if (cause == "wrong-answer")
        return Tr::tr("A wrong answer");
    const auto rules = diagnosis::Rules::shipped();
    const diagnosis::CauseRule *known = rules ? (*rules)->find(cause) : nullptr;
    return known ? known->title : cause == "unknown" ? Tr::tr("A failure of no known cause") : cause;
}

QString Board::titleOf(const QString &stepId) const
{
    const auto found = std::ranges::find(steps, stepId, &Column::id);
    return found == steps.end() ? stepId : found->title;
}

} // namespace kindling
