// Splits an episode into steps.

#include "lessons/course/course.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace kindling::course {
namespace {

QString slugOf(const QString &title)
{
    static const QRegularExpression gaps(R"([^\p{L}\p{N}]+)");
    return title.toLower().replace(gaps, " ").trimmed().replace(' ', '-');
}

class EpisodeReader
{
public:
    explicit EpisodeReader(QString path) : m_path(std::move(path))
    {
        // Episodes are numbered to order them, and renumbering must not lose anyone's progress.
        static const QRegularExpression number(R"(^\d+[-_](?=.))");
        m_episode.id = QFileInfo(m_path).completeBaseName().remove(number);
    }

    Result<Episode> read(const QString &text)
    {
        static const QRegularExpression frontMatter(R"(\A\s*?---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\z))",
                                                    QRegularExpression::DotMatchesEverythingOption);
        const QRegularExpressionMatch front = frontMatter.match(text);
        if (!front.hasMatch())
            return refuse(1, Tr::tr("an episode begins with its title between two lines of three dashes."));
        KINDLING_TRY(readFrontMatter(front.captured(1)));

        const int bodyLine = static_cast<int>(front.capturedView().count('\n')) + 1;
        KINDLING_ASSIGN(const QList<Block> blocks, parseBlocks(text.sliced(front.capturedEnd()), m_path, bodyLine));
        for (const Block &block : blocks)
            KINDLING_TRY(add(block));
        if (m_episode.steps.isEmpty())
            return refuse(bodyLine, Tr::tr("this episode is empty."));
        return m_episode;
    }

private:
    Result<> readFrontMatter(const QString &yaml)
    {
        KINDLING_ASSIGN(const YamlNode front, YamlNode::parse(yaml, m_path, 2));
        KINDLING_ASSIGN(m_episode.title, front["title"].text());
        for (const YamlNode &minutes : {front["teaching"], front["exercises"]})
            m_episode.minutes += qRound(minutes.number(0, 10'000).value_or(0)); // real lessons have "TODO" here
        return {};
    }

    Result<> add(Block block)
    {
        static const QRegularExpression heading(R"(\A## +(.*?)(?:[ \t]*\{[^}\n]*?#([\w.:-]+)[^}\n]*\})?[ \t#]*\n)");
        if (const auto match = heading.match(block.text); block.type == Block::Type::Markdown && match.hasMatch()) {
            KINDLING_TRY(beginStep(match.captured(1), match.captured(2), block.line));
            block.text.remove(0, match.capturedEnd());
            if (block.text.trimmed().isEmpty())
                return {};
        } else if (block.isDiv("keypoints") && !m_episode.steps.isEmpty() && !m_episode.steps.last().blocks.isEmpty()) {
            KINDLING_TRY(beginStep(Tr::tr("Key points"), {}, block.line, "key-points"));
        } else if (m_episode.steps.isEmpty()) {
            KINDLING_TRY(beginStep(Tr::tr("Overview"), {}, block.line, "overview"));
        }
        m_episode.steps.last().blocks << block;
        return findExercise(block, m_episode.steps.last());
    }

    Result<> beginStep(const QString &title, const QString &writtenId, int line, const QString &slug = {})
    {
        const auto isTaken = [this](const QString &id) {
            return std::ranges::contains(m_episode.steps, id, &Step::id);
        };
        const QString base = m_episode.id + '/'
                             + (!writtenId.isEmpty() ? writtenId
                                : !slug.isEmpty()    ? slug
                                                     : slugOf(title));
        if (!writtenId.isEmpty() && isTaken(base))
            return refuse(line, Tr::tr("the id \"%1\" is used twice.").arg(writtenId));
        QString id = base;
        for (int copy = 1; isTaken(id); ++copy)
            id = base + '-' + QString::number(copy);
        m_episode.steps << Step{.id = id, .title = title};
        return {};
    }

    Result<> findExercise(const Block &block, Step &step) const
    {
        if ((block.isDiv("experiment") || block.isDiv("quiz")) && (step.experiment || step.quiz))
            return refuse(block.line, Tr::tr("a step has one experiment or quiz. Begin a new step with a ## heading."));
        if (block.isDiv("experiment")) {
            KINDLING_ASSIGN(step.experiment, readExperimentExercise(block, m_path));
        } else if (block.isDiv("quiz")) {
            KINDLING_ASSIGN(step.quiz, readQuiz(block, m_path));
        }
        for (const Block &child : block.children)
            KINDLING_TRY(findExercise(child, step));
        return {};
    }

    std::unexpected<Error> refuse(int line, const QString &problem) const
    {
        return fail(Error::Kind::Input, QString("%1:%2: %3").arg(m_path, QString::number(line), problem));
    }

    QString m_path;
    Episode m_episode;
};

} // namespace

Result<Episode> readEpisode(const QString &text, const QString &path)
{
    return EpisodeReader(path).read(text);
}

} // namespace kindling::course
