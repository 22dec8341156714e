#include "lessons/course/route.h"

#include "lessons/course/course.h"

namespace kindling::course {
namespace {

constexpr qint64 mostMinutes = 10'000;

Result<Route::Lesson> readRouteLesson(const YamlNode &node, const Course &course)
{
    QStringList ids;
    std::ranges::transform(course.episodes, std::back_inserter(ids), &Episode::id);
    Route::Lesson lesson;
    KINDLING_ASSIGN(lesson.id, (node.isMapping() ? node["lesson"] : node).choice(ids));
    lesson.minutes = course.episodes[ids.indexOf(lesson.id)].minutes;
    if (!node.isMapping())
        return lesson;

    KINDLING_TRY(node.allowOnly({"lesson", "minutes", "skip"}));
    if (node["minutes"].exists()) {
        KINDLING_ASSIGN(const qint64 minutes, node["minutes"].integer(1, mostMinutes));
        lesson.minutes = static_cast<int>(minutes);
    }
    KINDLING_ASSIGN(const QStringList skipped, node["skip"].texts());
    for (const QString &name : skipped) {
        if (!course.findStep(lesson.skippedSteps.emplace_back(lesson.id + '/' + name)))
            return node["skip"].refuse(Tr::tr("there is no step %1.").arg(lesson.skippedSteps.last()));
    }
    lesson.skippedSteps.removeDuplicates();
    if (lesson.skippedSteps.size() == course.episodes[ids.indexOf(lesson.id)].steps.size())
        return node["skip"].refuse(Tr::tr("this leaves no step."));
    return lesson;
}

} // namespace

QStringList Route::lessonIds() const
{
    QStringList ids;
    std::ranges::transform(lessons, std::back_inserter(ids), &Lesson::id);
    return ids;
}

Result<Route> readRoute(const YamlNode &node, const Course &course)
{
    KINDLING_TRY(node.allowOnly({"id", "title", "minutes", "plan"}));
    Route route;
    KINDLING_ASSIGN(route.id, node["id"].text());
    KINDLING_ASSIGN(route.title, node["title"].text());
    KINDLING_ASSIGN(const qint64 promised, node["minutes"].integer(1, mostMinutes));
    KINDLING_ASSIGN(const QList<YamlNode> plan, node["plan"].items());
    qint64 total = 0;
    for (const YamlNode &entry : plan) {
        if (!entry.isMapping() || !entry["break"].exists()) {
            KINDLING_ASSIGN(const Route::Lesson lesson, readRouteLesson(entry, course));
            if (route.lessonIds().contains(lesson.id))
                return entry.refuse(Tr::tr("the route has this lesson already."));
            total += route.lessons.emplace_back(lesson).minutes;
            continue;
        }
        KINDLING_TRY(entry.allowOnly({"break"}));
        KINDLING_ASSIGN(const qint64 minutes, entry["break"].integer(1, mostMinutes));
        if (route.lessons.isEmpty() || route.lessons.last().breakMinutes > 0)
            return entry.refuse(Tr::tr("a break must follow a lesson."));
        total += route.lessons.last().breakMinutes = static_cast<int>(minutes);
    }
    if (total != promised)
        return node["minutes"].refuse(Tr::tr("the plan's lessons and breaks add up to %1.").arg(total));
    route.minutes = static_cast<int>(total);
    return route;
}

} // namespace kindling::course
