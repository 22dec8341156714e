// Splits an episode into steps.

#include "base/files.h"
#include "lessons/course/course.h"
#include "lessons/course/limits.h"
#include "lessons/course/markdown.h"

#include <QFileInfo>
#include <QSet>

namespace kindling::course {
namespace {

/// The size of the files that are read with a step.
qint64 bytesShownBy(const Step &step)
{
    if (const auto *log = step.as<LogExercise>())
        return QFileInfo(log->file).size();
    const auto *script = step.as<ScriptExercise>();
    return script && script->hasSolution ? QFileInfo(script->solution).size() : 0;
}

/// Adds the code to the solution div beside the exercise, and creates that div if there is none.
void attachSolution(QList<Block> &blocks, const Block &code)
{
    const auto exercise = std::ranges::find_if(blocks, isExercise);
    if (exercise == blocks.end()) {
        for (Block &block : blocks)
            attachSolution(block.children, code);
        return;
    }
    const auto solution = std::ranges::find_if(blocks, [](const Block &block) { return block.isDiv("solution"); });
    if (solution == blocks.end())
        blocks << Block{.type = Block::Type::Div, .kind = "solution", .children = {code}};
    else if (code.kind == "solution" || !std::ranges::contains(solution->children, Block::Type::Code, &Block::type))
        solution->children << code;
}

class EpisodeReader
{
public:
    EpisodeReader(const Source &source, Customization site)
        : m_episode{.id = episodeIdOf(source.path), .title = episodeIdOf(source.path), .source = source},
          m_site(std::move(site))
    {}

    Episode read(const QString &text)
    {
        static const QRegularExpression frontMatter(R"(\A\s*?---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\z))",
                                                    QRegularExpression::DotMatchesEverythingOption);
        const QRegularExpressionMatch front = frontMatter.match(text);
        if (front.hasMatch())
            addMistake(readFrontMatter(front.captured(1)));
        else
            addMistake(1, Tr::tr("an episode begins with its title between two lines of three dashes."));

        const int bodyLine = static_cast<int>(front.capturedView().count('\n')) + 1;
        const Document body = parseBlocks(text.sliced(front.capturedLength()), m_episode.source, bodyLine, m_site);
        m_episode.mistakes << body.mistakes;
        m_episode.references = referencesIn(text);
        m_episode.bytes = text.size();
        const bool hasSections = std::ranges::any_of(body.blocks, [](const Block &block) {
            return block.type == Block::Type::Markdown && block.text.startsWith("## ");
        });
        for (Block block : body.blocks) {
            if (m_episode.bytes > limits::courseBytes)
                break;
            if (!hasSections && block.type == Block::Type::Markdown && block.text.startsWith("### "))
                block.text.remove(0, 1);
            add(block);
        }
        if (m_episode.steps.isEmpty())
            beginStep(Tr::tr("Overview"), "overview");
        for (Step &step : m_episode.steps)
            addMistake(addSolution(step));
        return m_episode;
    }

private:
    Result<> readFrontMatter(const QString &yaml)
    {
        KINDLING_ASSIGN(const YamlNode front, YamlNode::parse(yaml, m_episode.source.path, 2));
        KINDLING_ASSIGN(m_episode.title, front["title"].text());
        m_episode.title = m_site.fillIn(m_episode.title);
        static const QRegularExpression inserted(R"(\A\d{1,3}[a-z]\z)");
        if (const QString number = front["number"].text().value_or(""); number.contains(inserted))
            m_episode.insertedAs = number;
        for (const YamlNode &minutes : {front["teaching"], front["exercises"]})
            m_episode.minutes += qRound(minutes.number(0, 10'000).value_or(0)); // real lessons have "TODO" here
        return {};
    }

    /// Adds the solution's code to a script or terminal exercise.
    static Result<> addSolution(Step &step)
    {
        if (const auto *script = step.as<ScriptExercise>(); script && script->hasSolution) {
            KINDLING_ASSIGN(const QString code, readText(script->solution));
            attachSolution(step.blocks, {.type = Block::Type::Code, .kind = "solution", .text = code});
        } else if (const auto *terminal = step.as<TerminalExercise>()) {
            attachSolution(step.blocks,
                           {.type = Block::Type::Code, .kind = "bash", .text = terminal->solution.join('\n')});
        }
        return {};
    }

    void add(Block block)
    {
        static const QRegularExpression heading(
            R"(\A## ++(.*?)(?:[ \t]*+\{(?=[.#-])[^}#\n]*+(?:#([\w.:-]++))?[^}\n]*+\})?[ \t#]*+\n)");
        if (const auto match = heading.match(block.text); block.type == Block::Type::Markdown && match.hasMatch()) {
            const QString id = match.captured(2);
            if (!id.isEmpty() && isTaken(m_episode.id + '/' + id))
                addMistake(block.line, Tr::tr("the id \"%1\" is used twice.").arg(id));
            // The id is from the words as written, so that it is the same at every site.
            beginStep(plainHeading(m_site.fillIn(match.captured(1))), id.isEmpty() ? slugOf(match.captured(1)) : id);
            block.text.remove(0, match.capturedEnd());
            ++block.line;
            if (block.text.trimmed().isEmpty())
                return;
        } else if (block.isDiv("keypoints") && !m_episode.steps.isEmpty() && !m_episode.steps.last().blocks.isEmpty()) {
            beginStep(Tr::tr("Key points"), "key-points");
        } else if (m_episode.steps.isEmpty()) {
            beginStep(Tr::tr("Overview"), "overview");
        }
        fillIn(block, m_site);
        m_episode.steps.last().blocks << block;
        readContents(block, m_episode.steps.last());
    }

    bool isTaken(const QString &id) const { return m_ids.contains(id); }

    void beginStep(const QString &title, const QString &name)
    {
        const QString base = m_episode.id + '/' + name;
        QString id = base;
        while (isTaken(id))
            id = base + '-' + QString::number(++m_copies[base]);
        m_ids << id;
        m_episode.steps << Step{.id = id, .title = title};
    }

    void readContents(const Block &block, Step &step)
    {
        m_episode.challenges += block.isDiv("challenge") ? 1 : 0;
        if (isExercise(block) && step.exerciseLine > 0) {
            addMistake(block.line, Tr::tr("a step has one exercise. Begin a new step with a ## heading."));
        } else if (isExercise(block)) {
            step.exerciseLine = block.line;
            addMistake(
                readExercise(block, m_episode.source).transform([&](const Exercise &read) { step.exercise = read; }));
            m_episode.bytes += bytesShownBy(step);
        } else if (block.type == Block::Type::Markdown) {
            for (const Result<Figure> &figure : findFigures(block.text, block.line, m_episode.source))
                addMistake(figure.transform([&](const Figure &read) { step.figures << read; }));
        }
        for (const Block &child : block.children)
            readContents(child, step);
    }

    void addMistake(int line, const QString &problem) { m_episode.mistakes << m_episode.source.mistake(line, problem); }

    void addMistake(const Result<> &result)
    {
        if (!result)
            m_episode.mistakes << result.error();
    }

    Episode m_episode;
    Customization m_site;
    QSet<QString> m_ids;
    QHash<QString, int> m_copies; ///< the last number that was added to each id to make it unique
};

} // namespace

QString plainHeading(QString markdown)
{
    static const QRegularExpression marks(R"(\\([[:punct:]])|`([^`]*)`|\*\*)");
    return markdown.replace(marks, R"(\1\2)");
}

QString slugOf(const QString &title)
{
    static const QRegularExpression gaps(R"([^\p{L}\p{N}]+)");
    return title.toLower().replace(gaps, " ").trimmed().replace(' ', '-');
}

Episode readEpisode(const QString &text, const Source &source, const Customization &site)
{
    return EpisodeReader(source, site).read(text);
}

} // namespace kindling::course
