#include "app/core/store/printed_metrics.h"

#include <QFile>
#include <QRegularExpression>

namespace kindling {
namespace {

constexpr qsizetype longestMetricLine = 2000;
constexpr std::size_t mostCandidates = 500;
constexpr qsizetype mostNameWords = 3;

bool isOneOf(const QString &word, std::initializer_list<QStringView> words)
{
    return std::ranges::any_of(words, [&](QStringView each) { return each.compare(word, Qt::CaseInsensitive) == 0; });
}

/// Words of a sentence or of a logger's prefix. A name begins after the last of them.
bool isFiller(const QString &word)
{
    return isOneOf(word, {u"a",    u"after", u"and",   u"at",   u"by",    u"debug",   u"for", u"from",
                          u"in",   u"info",  u"is",    u"line", u"of",    u"on",      u"the", u"to",
                          u"with", u"was",   u"using", u"took", u"error", u"warning", u"it"});
}

/// The last few words, so that "Epoch done, with val loss" gives "val loss".
QString nameFrom(QStringList words, bool hasSeparator)
{
    // Some fillers are names too: "error: 0.1", "test error 0.1".
    const bool mayEndInFiller = hasSeparator || words.last().compare("error", Qt::CaseInsensitive) == 0;
    qsizetype first = words.size() - (mayEndInFiller ? 1 : 0);
    while (first > 0 && words.size() - first < mostNameWords && !isFiller(words[first - 1]))
        --first;
    return words.sliced(first).join(' ');
}

std::optional<qint64> *counterCalled(const QString &word, PrintedNumbers &numbers)
{
    if (isOneOf(word, {u"step", u"steps", u"global_step", u"iter", u"iteration", u"it", u"batch", u"update"}))
        return &numbers.step;
    return isOneOf(word, {u"epoch", u"ep", u"episode"}) ? &numbers.epoch : nullptr;
}

} // namespace

PrintedNumbers parsePrintedLine(QStringView line)
{
    static const QRegularExpression pair(
        R"((?<![\w./@-])(?<words>[^\W\d][\w/@.-]*+(?: [^\W\d][\w/@.-]*+)*?))"
        R"((?<brackets>\((?:[%\w/]|\(\w*\))*\))?['"]?)"
        R"((?:\s*(?<separator>[:=])\s*|\s+)['"\[]?(?:tensor\(|np\.float\d+\()?\s*)"
        R"((?<number>[-+]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d++(?:\.\d++)?|\.\d++)(?:[eE][-+]?\d++)?+))"
        R"((?<total>\s?/\s?\d+)?(?:[mµun]?s|[KMGT]i?B|[a-z]+/s|%(?!\|))?(?![\w%]|[.:/-]\d))",
        QRegularExpression::UseUnicodePropertiesOption);
    static const QRegularExpression phase(R"((?<![a-z])(?:train(?:ing)?|val(?:id(?:ation)?)?|test|eval)(?![a-z]))",
                                          QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression leadingPhase(R"((?<![\w/-])(train|val(?:id(?:ation)?)?|test|eval)(?![\w/-]))",
                                                 QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression layerOfAModel(R"(\A\s+\([\w-]+\): )"); // as print(model) shows it
    PrintedNumbers numbers;
    if (layerOfAModel.matchView(line).hasMatch())
        return numbers;
    for (const QRegularExpressionMatch &match : pair.globalMatchView(line)) {
        const QStringList words = match.captured("words").split(' ');
        const double value = match.captured("number").remove(',').toDouble();
        if (std::optional<qint64> *counter = counterCalled(words.last(), numbers)) {
            *counter =
                std::abs(value) < 1e15 && value == std::floor(value) ? std::optional(qRound64(value)) : std::nullopt;
            continue;
        }
        QString name = nameFrom(words, match.hasCaptured("separator"));
        if (name.isEmpty() || name.endsWith('.') || match.hasCaptured("total"))
            continue;
        // "[val] loss 0.4" is another metric than "[train] loss 0.3".
        QString part;
        for (const QRegularExpressionMatch &found :
             leadingPhase.globalMatchView(line.first(match.capturedEnd("words"))))
            part = found.captured();
        name += match.captured("brackets");
        numbers.named.emplace_back(part.isEmpty() || name.contains(phase) ? name : part + ' ' + name, value);
    }
    return numbers;
}

Result<> PrintedMetrics::readNew()
{
    QFile log(m_logFile);
    if (log.size() < m_offset) // a job's log is cut back after a crash, and copied again
        *this = PrintedMetrics(m_logFile);
    if (log.size() == m_offset)
        return {};
    const auto cannotRead = [&] {
        return fail(Error::Kind::Storage, Tr::tr("Cannot read %1: %2.").arg(m_logFile, log.errorString()));
    };
    if (!log.open(QIODevice::ReadOnly))
        return cannotRead();
    static const QRegularExpression colours(R"(\x1b\[[0-?]*[@-~])");
    constexpr qint64 chunkBytes = 1 << 20;
    while (log.seek(m_offset)) {
        const QByteArray chunk = log.read(chunkBytes).replace('\r', '\n');
        const qsizetype whole = chunk.lastIndexOf('\n') + 1;
        if (whole == 0 && chunk.size() < chunkBytes)
            break;
        m_offset += whole > 0 ? whole : chunk.size();
        const QString text = QString::fromUtf8(chunk.first(whole)).remove(colours);
        for (const QStringView line : QStringView(text).tokenize(u'\n', Qt::SkipEmptyParts))
            takeLine(line);
    }
    return log.error() == QFileDevice::NoError ? Result<>() : cannotRead();
}

void PrintedMetrics::takeLine(QStringView line)
{
    if (line.size() > longestMetricLine)
        return;
    const PrintedNumbers numbers = parsePrintedLine(line);
    for (const auto &[name, value] : numbers.named) {
        if (!std::isfinite(value) || (m_candidates.size() == mostCandidates && !m_candidates.contains(name)))
            continue;
        Candidate &candidate = m_candidates[name];
        const std::array counts{numbers.step, numbers.epoch, std::optional(++candidate.reports)};
        for (auto [curve, count] : std::views::zip(candidate.byCounter, counts)) {
            if (curve && count && (curve->isEmpty() || curve->last().x() < static_cast<double>(*count)))
                curve->append(*count, value);
            else
                curve.reset();
        }
    }
}

Metrics PrintedMetrics::metrics() const
{
    Metrics found;
    for (const auto &[name, candidate] : m_candidates) {
        const auto *const fit = std::ranges::find_if(candidate.byCounter, &std::optional<Curve>::has_value);
        if (candidate.reports > 1)
            found[name] = {static_cast<Metric::Counter>(fit - candidate.byCounter.begin()), fit->value_or(Curve())};
    }
    return found;
}

} // namespace kindling
