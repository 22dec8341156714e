#include "lessons/course/course.h"

#include "base/files.h"
#include "base/suggestion.h"
#include "base/units.h"
#include "lessons/course/attributes.h"
#include "lessons/course/limits.h"
#include "lessons/course/markdown.h"

#include <QDir>

namespace kindling::course {
namespace {

QString wordsOf(const QList<Block> &blocks)
{
    QString words;
    for (const Block &block : blocks) {
        if (!block.isDiv("instructor") && (!isExercise(block) || block.isDiv("quiz")))
            words += withoutAttributes(block.text) + wordsOf(block.children);
    }
    return words;
}

Result<Episode> loadEpisode(const Source &source, const Customization &site)
{
    if (source.findFile(QFileInfo(source.path).fileName()).isEmpty())
        return fail(Error::Kind::Input, Tr::tr("%1 leads outside the course's folder.").arg(source.path));
    KINDLING_ASSIGN(const QString text, readText(source.path));
    Episode episode = readEpisode(text, source, site);
    if (const QString links = source.findFile("links.md"); !links.isEmpty()) {
        const Result<QString> definitions = readText(links);
        if (!definitions) {
            episode.mistakes << definitions.error();
            return episode;
        }
        episode.references += referencesIn(*definitions);
        episode.bytes += definitions->size();
    }
    return episode;
}

Result<> checkLimits(const Course &course)
{
    qsizetype steps = 0;
    qint64 bytes = 0;
    for (const Episode &episode : course.episodes) {
        steps += episode.steps.size();
        bytes += episode.bytes;
    }
    const auto refuse = [&](const QString &problem) {
        return fail(Error::Kind::Input, course.episodes.last().source.path + ": " + problem);
    };
    if (steps > limits::steps)
        return refuse(Tr::tr("the course has more than %1 steps, which is the limit.").arg(limits::steps));
    if (bytes > limits::courseBytes)
        return refuse(
            Tr::tr("with the files that its steps show, the course has more than %1 of text, which is the limit.")
                .arg(formatBytes(limits::courseBytes)));
    if (course.episodes.last().references.size() > limits::linkDefinitionsLength)
        return refuse(Tr::tr("with links.md, its link definitions have more than %1 characters, which is the limit.")
                          .arg(limits::linkDefinitionsLength));
    return {};
}

void readRoutes(const YamlNode &list, Course &course)
{
    const Result<QList<YamlNode>> entries = list.items();
    if (!entries)
        course.configMistakes << entries.error();
    for (const YamlNode &entry : entries.value_or(QList<YamlNode>())) {
        if (const Result<Route> route = readRoute(entry, course))
            course.routes << *route;
        else
            course.configMistakes << route.error();
    }
}

} // namespace

const RunExercise *Step::runExercise() const
{
    const RunExercise *experiment = as<ExperimentExercise>();
    return experiment ? experiment : as<ScriptExercise>();
}

const GuessPrompt *Step::prediction() const
{
    static const std::optional<GuessPrompt> none;
    const auto *terminal = as<TerminalExercise>();
    const std::optional<GuessPrompt> &prompt = terminal        ? terminal->prediction
                                               : runExercise() ? runExercise()->prediction
                                                               : none;
    return prompt ? &*prompt : nullptr;
}

bool Step::mentions(const QString &words) const
{
    const QString text = title + '\n' + wordsOf(blocks);
    return std::ranges::all_of(words.simplified().split(' '),
                               [&](const QString &word) { return text.contains(word, Qt::CaseInsensitive); });
}

QString Course::numberOf(const Episode &episode) const
{
    static const QRegularExpression leadingNumber(R"(\A\d{1,3}(?=[-_]))");
    if (!episode.insertedAs.isEmpty())
        return episode.insertedAs;
    const QRegularExpressionMatch inName = leadingNumber.match(episode.source.path.section('/', -1));
    const auto earlier = std::ranges::count_if(episodes.begin(), std::ranges::find(episodes, episode.id, &Episode::id),
                                               &QString::isEmpty, &Episode::insertedAs);
    return QString::number(inName.hasMatch() ? inName.captured().toInt() : earlier + 1);
}

QString Course::numberedTitleOf(const Episode &episode) const
{
    static const QRegularExpression isNumbered(R"(\A(?:\w+ )?\d+(?:[:.)]|\z))");
    return episode.title.contains(isNumbered) ? episode.title : numberOf(episode) + ". " + episode.title;
}

Result<Course> Course::load(const QString &folder)
{
    if (!QFile::exists(folder + "/config.yaml"))
        return fail(Error::Kind::NotFound, Tr::tr("%1 is not a course: it has no config.yaml.").arg(folder));
    KINDLING_ASSIGN(const YamlNode config, YamlNode::load(folder + "/config.yaml"));
    KINDLING_TRY(config.checkFormat());
    Course course{.folder = QDir(folder).absolutePath()};
    KINDLING_ASSIGN(course.title, config["title"].text());
    KINDLING_ASSIGN(const QString id, config["id"].textOr(course.title));
    course.id = slugOf(id).left(60).isEmpty() ? QString("untitled") : slugOf(id).left(60);

    const QDir episodes(folder + "/episodes");
    const QStringList present = episodes.entryList({"*.md", "*.Rmd"}, QDir::Files, QDir::Name);
    KINDLING_ASSIGN(const QList<YamlNode> listed, config["episodes"].items());
    if (listed.size() > limits::steps)
        return config["episodes"].refuse(Tr::tr("a course can have %1 episodes at most.").arg(limits::steps));
    QStringList files;
    for (const YamlNode &entry : listed) {
        KINDLING_ASSIGN(files.emplace_back(), entry.choice(present));
    }
    files.removeDuplicates();
    const Result<Customization> site = Customization::load(folder);
    if (!site)
        course.configMistakes << site.error();
    for (const QString &file : files.isEmpty() ? present : files) {
        KINDLING_ASSIGN(Episode episode,
                        loadEpisode({episodes.filePath(file), folder}, site.value_or(Customization())));
        if (std::ranges::contains(course.episodes, episode.id, &Episode::id)) { // such as 01-intro and 05-intro
            const QString whole = QFileInfo(file).fileName();
            for (Step &step : episode.steps)
                step.id.replace(0, episode.id.size(), whole);
            episode.id = whole;
        }
        course.episodes << episode;
        KINDLING_TRY(checkLimits(course));
    }
    if (course.episodes.isEmpty())
        return fail(Error::Kind::Input, Tr::tr("%1 holds no episodes.").arg(episodes.path()));
    readRoutes(config["routes"], course);
    return course;
}

Result<Course> Course::only(const QStringList &wanted) const
{
    QStringList ids;
    QMap<QString, QString> idsByNumber;
    for (qint64 number = 0; const Episode &episode : episodes) {
        ids << episode.id;
        idsByNumber[episode.insertedAs.isEmpty() ? QString::number(++number) : episode.insertedAs] = episode.id;
    }
    Course part = *this;
    part.episodes.clear();
    for (const QString &name : wanted.isEmpty() ? ids : wanted) {
        const QString number = name.toLongLong() > 0 ? QString::number(name.toLongLong()) : name.trimmed().toLower();
        const qsizetype index = ids.indexOf(matchChoice(name.trimmed(), ids).value_or(idsByNumber.value(number)));
        if (index < 0)
            return fail(Error::Kind::Input, Tr::tr("\"%1\" has no lesson \"%2\".").arg(title, name),
                        suggestChoices(name, ids));
        if (!std::ranges::contains(part.episodes, ids[index], &Episode::id))
            part.episodes << episodes[index];
    }
    return part;
}

Result<Course> Course::along(const QString &routeId, const QStringList &wanted) const
{
    if (routeId.isEmpty())
        return only(wanted);
    QStringList ids;
    std::ranges::transform(routes, std::back_inserter(ids), &Route::id);
    const std::optional<QString> named = matchChoice(routeId.trimmed(), ids);
    if (!named)
        return fail(Error::Kind::Input, Tr::tr("\"%1\" has no route \"%2\".").arg(title, routeId),
                    ids.isEmpty() ? Tr::tr("It has no routes at all.") : suggestChoices(routeId, ids));
    const Route &route = routes[ids.indexOf(*named)];
    KINDLING_ASSIGN(Course part, only(wanted.isEmpty() ? route.lessonIds() : wanted));
    for (Episode &episode : part.episodes) {
        const auto planned = std::ranges::find(route.lessons, episode.id, &Route::Lesson::id);
        if (planned == route.lessons.end())
            continue;
        episode.minutes = planned->minutes;
        episode.breakMinutes = planned->breakMinutes;
        episode.steps.removeIf([&](const Step &step) { return planned->skippedSteps.contains(step.id); });
    }
    return part;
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

const Step *Course::findStep(const QString &stepId) const
{
    const QList<const Step *> all = steps();
    const auto found = std::ranges::find(all, stepId, &Step::id);
    return found == all.end() ? nullptr : *found;
}

const Episode &Course::episodeOf(const Step &step) const
{
    return *std::ranges::find(episodes, step.id.section('/', 0, 0), &Episode::id);
}

QList<Error> Course::mistakes() const
{
    QList<Error> all = configMistakes;
    for (const Episode &episode : episodes)
        all << episode.mistakes;
    return all;
}

} // namespace kindling::course
