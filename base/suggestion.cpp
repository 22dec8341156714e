#include "base/suggestion.h"

#include "base/result.h"

#include <numeric>

namespace kindling {
namespace {

QString initialsOf(const QString &name)
{
    QString initials;
    for (const QString &word : name.split('_', Qt::SkipEmptyParts))
        initials += word.front();
    return initials;
}

} // namespace

qsizetype editDistance(QStringView from, QStringView to)
{
    QList<qsizetype> older;
    QList<qsizetype> previous(to.size() + 1);
    std::ranges::iota(previous, 0);
    for (qsizetype i = 1; i <= from.size(); ++i) {
        QList<qsizetype> row{i};
        for (qsizetype j = 1; j <= to.size(); ++j) {
            row << std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
        older = std::exchange(previous, row);
    }
    return previous.last();
}

std::optional<QString> matchChoice(const QString &given, const QStringList &choices)
{
    const qsizetype index = choices.indexOf(given, 0, Qt::CaseInsensitive);
    return index < 0 ? std::nullopt : std::optional(choices[index]);
}

std::optional<QString> closestChoice(const QString &given, const QStringList &choices)
{
    const QString typed = given.left(100).toLower();
    std::optional<QString> closest;
    qsizetype fewest = (typed.size() / 3) + 2;
    for (const QString &choice : choices) {
        if (const qsizetype edits = editDistance(typed, choice.toLower()); edits < fewest && edits < choice.size()) {
            fewest = edits;
            closest = choice;
        }
    }
    if (closest || typed.size() < 2)
        return closest;

    // Shortened, as "batch" for batch_size or "lr" for learning_rate, or lengthened, as "num_steps" for steps.
    const auto related = std::ranges::find_if(choices, [&](const QString &choice) {
        return initialsOf(choice) == typed || (typed.size() > 2 && choice.contains(typed)) || typed.contains(choice);
    });
    return related == choices.end() ? std::nullopt : std::optional(*related);
}

QString suggestChoices(const QString &given, const QStringList &choices)
{
    const QString allowed = Tr::tr("Allowed: %1.").arg(choices.join(", "));
    const auto closest = closestChoice(given, choices);
    return closest ? Tr::tr("Did you mean \"%1\"? %2").arg(*closest, allowed) : allowed;
}

} // namespace kindling
