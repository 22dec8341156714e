#include "lessons/course/course.h"

#include "base/files.h"

#include <QDir>

namespace kindling::course {

Result<Course> Course::load(const QString &folder)
{
    KINDLING_ASSIGN(const YamlNode config, YamlNode::load(folder + "/config.yaml"));
    Course course;
    KINDLING_ASSIGN(course.title, config["title"].text());

    const QDir episodes(folder + "/episodes");
    const QStringList present = episodes.entryList({"*.md", "*.Rmd"}, QDir::Files, QDir::Name);
    KINDLING_ASSIGN(const QList<YamlNode> listed, config["episodes"].items());
    QStringList files;
    for (const YamlNode &entry : listed) {
        KINDLING_ASSIGN(files.emplace_back(), entry.choice(present));
    }
    for (const QString &file : files.isEmpty() ? present : files) {
        KINDLING_ASSIGN(const QString text, readText(episodes.filePath(file)));
        KINDLING_ASSIGN(course.episodes.emplace_back(), readEpisode(text, episodes.filePath(file)));
    }
    if (course.episodes.isEmpty())
        return fail(Error::Kind::Input, Tr::tr("%1 holds no episodes.").arg(episodes.path()));
    return course;
}

QList<const Step *> Course::steps() const
{
    QList<const Step *> all;
    for (const Episode &episode : episodes) {
        for (const Step &step : episode.steps)
            all << &step;
    }
    return all;
}

const Step *Course::findStep(const QString &id) const
{
    const QList<const Step *> all = steps();
    const auto found = std::ranges::find(all, id, &Step::id);
    return found == all.end() ? nullptr : *found;
}

const Episode *Course::episodeOf(const Step &step) const
{
    const auto found = std::ranges::find(episodes, step.id.section('/', 0, 0), &Episode::id);
    return found == episodes.end() ? nullptr : &*found;
}

} // namespace kindling::course
