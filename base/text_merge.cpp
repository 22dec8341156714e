#include "base/text_merge.h"

#include <QStringList>

namespace kindling {
namespace {

/// Beyond this many pairs of lines, all that lies between the common ends counts as one change.
constexpr qsizetype largestTable = 4'000'000;

struct Change
{
    qsizetype first = 0; ///< it replaces the base's lines from `first` up to `end`
    qsizetype end = 0;
    QStringList lines;

    bool operator==(const Change &) const = default;
};

/// By the longest common subsequence.
QList<Change> changesBetween(const QStringList &base, const QStringList &edited)
{
    const qsizetype start = std::ranges::mismatch(base, edited).in1 - base.begin();
    QStringList from = base.sliced(start);
    QStringList to = edited.sliced(start);
    for (; !from.isEmpty() && !to.isEmpty() && from.last() == to.last(); to.removeLast())
        from.removeLast();
    if (from.size() * to.size() > largestTable)
        return {{start, start + from.size(), to}};

    QList<QList<int>> common(from.size() + 1, QList<int>(to.size() + 1));
    for (qsizetype i = from.size() - 1; i >= 0; --i) {
        for (qsizetype j = to.size() - 1; j >= 0; --j)
            common[i][j] = from[i] == to[j] ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
    }
    QList<Change> changes;
    bool changing = false;
    for (qsizetype i = 0, j = 0; i < from.size() || j < to.size();) {
        if (i < from.size() && j < to.size() && from[i] == to[j]) {
            changing = false;
            ++i;
            ++j;
            continue;
        }
        if (!std::exchange(changing, true))
            changes << Change{start + i, start + i, {}};
        if (j == to.size() || (i < from.size() && common[i + 1][j] >= common[i][j + 1]))
            changes.last().end = start + ++i;
        else
            changes.last().lines << to[j++];
    }
    return changes;
}

} // namespace

std::optional<QString> mergeTexts(const QString &base, const QString &ours, const QString &theirs)
{
    const QStringList lines = base.split('\n');
    QList<Change> changes = changesBetween(lines, ours.split('\n')) + changesBetween(lines, theirs.split('\n'));
    std::ranges::sort(changes, {}, [](const Change &change) { return std::pair(change.first, change.end); });
    changes.erase(std::ranges::unique(changes).begin(), changes.end());

    QStringList merged;
    qsizetype done = 0;
    for (qsizetype index = 0; index < changes.size(); ++index) {
        const Change &change = changes[index];
        const bool bothInsertHere = index > 0 && changes[index - 1].first == change.end;
        if (change.first < done || bothInsertHere)
            return std::nullopt;
        merged << lines.sliced(done, change.first - done) << change.lines;
        done = change.end;
    }
    return (merged + lines.sliced(done)).join('\n');
}

} // namespace kindling
