#include "app/core/classroom/presenting.h"

namespace kindling::presenting {
namespace {

using namespace course;

QList<Block> contentsOf(const QList<Block> &blocks, const QString &kind)
{
    QList<Block> found;
    for (const Block &block : blocks)
        found << (block.isDiv(kind) ? block.children : contentsOf(block.children, kind));
    return found;
}

QString changedSettings(const ExperimentExercise &exercise)
{
    QStringList lines;
    for (const Json &change : Json::diff(exercise.settings, exercise.solution)) {
        if (change.contains("value"))
            lines << plainText(change["path"]).section('/', -1) + ": " + plainText(change["value"]);
    }
    return lines.join('\n');
}

} // namespace

QList<Block> notesOf(const Step &step)
{
    return contentsOf(step.blocks, "instructor");
}

QList<Block> solutionOf(const Step &step)
{
    QList<Block> blocks = contentsOf(step.blocks, "solution");
    if (const auto *experiment = step.as<ExperimentExercise>(); experiment && experiment->hasSolution)
        blocks << Block{.type = Block::Type::Code, .kind = "yaml", .text = changedSettings(*experiment)};
    if (const auto *log = step.as<LogExercise>())
        blocks << Block{
            .type = Block::Type::Code, .kind = "output", .text = log->lines.filter(log->rightLine).value(0)};
    for (const Quiz::Answer &answer : step.as<Quiz>() ? step.as<Quiz>()->answers : QList<Quiz::Answer>()) {
        if (answer.correct)
            blocks << Block{.text = "✓ " + answer.markdown + "\n\n" + answer.reason};
    }
    return blocks;
}

QString Slot::standing(std::chrono::minutes elapsed) const
{
    if (elapsed > ends)
        return Tr::tr("%1 min over").arg((elapsed - ends).count());
    if (elapsed < begins)
        return Tr::tr("%1 min ahead").arg((begins - elapsed).count());
    return Tr::tr("%1 min left for this lesson").arg((ends - elapsed).count());
}

QList<Slot> timetableOf(const Course &course)
{
    QList<Slot> timetable;
    std::chrono::minutes time{};
    for (const Episode &episode : course.episodes) {
        timetable << Slot{time, time + std::chrono::minutes(episode.minutes)};
        time = timetable.last().ends + std::chrono::minutes(episode.breakMinutes);
    }
    return timetable;
}

QString formatClock(std::chrono::minutes time)
{
    return QString("%1:%2").arg(time.count() / 60).arg(time.count() % 60, 2, 10, QChar('0'));
}

} // namespace kindling::presenting
