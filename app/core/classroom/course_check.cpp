#include "app/core/classroom/course_check.h"

#include "app/core/classroom/proofs.h"
#include "app/core/classroom/site_facts.h"
#include "app/core/store/targets.h"
#include "base/suggestion.h"
#include "lessons/course/limits.h"
#include "lessons/course/markdown.h"

#include <QThread>

#include <thread>

namespace kindling {
namespace {

using namespace course;

/// Checks one step.
class StepChecker
{
public:
    StepChecker(const Course &course, const Site &site, AnswerRunner &runner)
        : m_course(course), m_site(site), m_runner(runner)
    {}

    CourseReport check(const Step &step)
    {
        const Episode &episode = m_course.episodeOf(step);
        checkText(step.blocks, episode);
        if (!step.isTextOnly())
            record(proveExercise(step, m_runner), {episode.source.path, step.exerciseLine}, m_report.exercises);
        for (const Figure &figure : step.figures)
            record(proveFigure(figure, step, m_course, m_runner), {episode.source.path, figure.line}, m_report.figures);
        return m_report;
    }

private:
    void record(const Result<> &result, CourseReport::Entry where, qint64 &passedCount)
    {
        where.message = result.error_or(Error()).text();
        if (result)
            ++passedCount;
        else
            (result.error().kind == Error::Kind::MissingData ? m_report.unproved : m_report.mistakes) << where;
    }

    void checkText(const QList<Block> &blocks, const Episode &episode)
    {
        static const QRegularExpression unfilled(R"(\{\{ *site\.\w* *\}\})");
        for (const Block &block : blocks) {
            const auto addProblem = [&](const QString &part, const QString &problem) {
                const auto line =
                    static_cast<int>(block.text.left(std::max<qsizetype>(0, block.text.indexOf(part))).count('\n'));
                m_report.mistakes << CourseReport::Entry{episode.source.path, block.line + line, problem.arg(part)};
            };
            if (const auto match = unfilled.match(withSiteFacts(block.text, m_site)); match.hasMatch())
                addProblem(match.captured(), Tr::tr("%1 is not one of a site's facts."));
            const Rendering shown = block.type == Block::Type::Markdown
                                        ? render(block.text, episode.source, episode.references)
                                        : Rendering();
            if (shown.isTooDeep)
                m_report.mistakes << CourseReport::Entry{
                    episode.source.path, block.line,
                    Tr::tr("quotes, lists and other markup can be nested %1 deep at most, and tables %2 deep.")
                        .arg(limits::nesting)
                        .arg(limits::tableNesting)};
            for (const QString &target : shown.brokenLinks)
                addProblem(target, Tr::tr("%1 leads to nothing that can be shown from the course's folder."));
            checkText(block.children, episode);
        }
    }

    const Course &m_course;
    const Site &m_site;
    AnswerRunner &m_runner;
    CourseReport m_report;
};

/// Several steps are checked at a time. The reports are in the order of the steps.
std::vector<CourseReport> checkSteps(const Course &course, const QList<const Step *> &steps, const Site &site,
                                     const Announce &announce, const std::stop_token &stop)
{
    AnswerRunner runner(site, stop);
    std::vector<CourseReport> reports(steps.size());
    std::atomic<qsizetype> next = 0;
    std::mutex announcing;
    const auto work = [&] {
        for (qsizetype index = next++; index < steps.size() && !stop.stop_requested(); index = next++) {
            const Step &step = *steps[index];
            if (const std::scoped_lock lock(announcing); !step.isTextOnly() || !step.figures.isEmpty())
                announce(step.id);
            reports[index] = StepChecker(course, site, runner).check(step);
        }
    };
    // One more than the cores, since one of them is often waiting for the cluster.
    std::vector<std::jthread> workers;
    std::generate_n(std::back_inserter(workers), std::min(QThread::idealThreadCount() + 1, 4),
                    [&] { return std::jthread(work); });
    workers.clear();
    return reports;
}

} // namespace

void CourseReport::addMistake(const Error &error, const QString &fallbackFile)
{
    static const QRegularExpression located(R"(\A(.+?):(\d+): (.*)\z)", QRegularExpression::DotMatchesEverythingOption);
    const QRegularExpressionMatch match = located.match(error.text());
    mistakes << (match.hasMatch() ? Entry{match.captured(1), match.captured(2).toInt(), match.captured(3)}
                                  : Entry{fallbackFile, 1, error.text()});
}

Result<CourseReport> checkCourse(const Course &course, const QStringList &only, const Announce &announce,
                                 const std::stop_token &stop)
{
    QStringList ids;
    for (const Step *step : course.steps())
        ids << step->id.section('/', 0, 0) << step->id;
    for (const QString &id : only) {
        if (!ids.contains(id))
            return fail(Error::Kind::Usage, Tr::tr("The course has no episode or step \"%1\".").arg(id),
                        closestChoice(id, ids)
                            .transform([](const QString &near) { return Tr::tr("Did you mean \"%1\"?").arg(near); })
                            .value_or(""));
    }
    KINDLING_ASSIGN(const Site site, findSite(Cluster::practice().name));
    CourseReport report;
    for (const Error &mistake : course.configMistakes)
        report.addMistake(mistake, course.folder + "/config.yaml");
    QList<const Step *> steps;
    for (const Episode &episode : course.episodes) {
        const qsizetype earlier = steps.size();
        for (const Step &step : episode.steps) {
            if (only.isEmpty() || only.contains(episode.id) || only.contains(step.id))
                steps << &step;
        }
        for (const Error &mistake : steps.size() > earlier ? episode.mistakes : QList<Error>())
            report.addMistake(mistake, episode.source.path);
    }
    for (const CourseReport &part : checkSteps(course, steps, site, announce, stop)) {
        report.exercises += part.exercises;
        report.figures += part.figures;
        report.mistakes << part.mistakes;
        report.unproved << part.unproved;
    }
    if (stop.stop_requested())
        return fail(Error::Kind::Interrupted, Tr::tr("The check was interrupted."));
    return report;
}

} // namespace kindling
