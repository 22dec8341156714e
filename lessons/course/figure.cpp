#include "lessons/course/figure.h"

#include "base/suggestion.h"
#include "lessons/course/attributes.h"

namespace kindling::course {
namespace {

Result<Figure> readFigure(const Span &span, int line, const Source &source)
{
    const auto refuse = [&](const QString &problem) { return std::unexpected(source.mistake(line, problem)); };
    const QMap<QString, QString> &given = span.attributes;
    const QStringList keys{"of", "prints", "step", "run", "set", "arguments", "on", "gpus", "dry", "unit", "within"};
    for (const QString &key : given.keys()) {
        if (!keys.contains(key))
            return refuse(Tr::tr("a figure has no attribute \"%1\". %2").arg(key, suggestChoices(key, keys)));
    }
    const std::optional<Quantity> quoted = Quantity::parse(span.text + ' ' + given["unit"]);
    const std::optional<Quantity> within = Quantity::parse(given.value("within", "2%"));
    if (!quoted || !within)
        return refuse(Tr::tr("\"%1\" is not a number. Allowed units: %2.")
                          .arg(quoted ? given["within"] : span.text, Quantity::units().join(", ")));

    const Reading reading{given["of"], QRegularExpression(given["prints"], QRegularExpression::MultilineOption),
                          quoted->unit};
    if (given.contains("of") && !Evidence::isField(reading.field))
        return refuse(Tr::tr("a run has no field \"%1\". %2")
                          .arg(reading.field, suggestChoices(reading.field, Evidence::fields())));
    if (!given.contains("of") && reading.printed.captureCount() < 1)
        return refuse(Tr::tr("prints needs a regular expression with the number in (parentheses)."));
    if (!QStringList{"", "starter", "solution"}.contains(given["run"]))
        return refuse(Tr::tr("run is starter or solution."));
    const qint64 gpus = given["gpus"].toLongLong();
    if (given.contains("gpus") && gpus < 1)
        return refuse(Tr::tr("gpus is a whole number, from 1."));
    const Answer run{.fromStarter = given["run"] != "solution",
                     .settings = given["set"].simplified().split(' ', Qt::SkipEmptyParts),
                     .arguments = given.contains("arguments") ? std::optional(given["arguments"]) : std::nullopt,
                     .target = given["on"],
                     .dry = given.contains("dry") ? std::optional(given["dry"] == "true") : std::nullopt,
                     .gpus = gpus > 0 ? std::optional(gpus) : std::nullopt};
    return Figure{.line = line,
                  .quoted = *quoted,
                  .tolerance = within->value(),
                  .reading = reading,
                  .step = given["step"],
                  .run = run};
}

} // namespace

bool Figure::holdsFor(double value) const
{
    const double number = value / Quantity::sizeOf(quoted.unit);
    return std::abs(number - quoted.number) <= std::max(quoted.lastDigit / 2, tolerance * std::abs(quoted.number));
}

QList<Result<Figure>> findFigures(const QString &markdown, int firstLine, const Source &source)
{
    QList<Result<Figure>> figures;
    int line = firstLine;
    qsizetype counted = 0;
    for (const Span &span : findSpans(markdown)) {
        line += static_cast<int>(QStringView(markdown).sliced(counted, span.position - counted).count('\n'));
        counted = span.position;
        if (span.attributes.contains("of") || span.attributes.contains("prints"))
            figures << readFigure(span, line, source);
    }
    return figures;
}

} // namespace kindling::course
