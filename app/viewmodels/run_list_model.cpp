#include "app/viewmodels/run_list_model.h"

#include "app/core/analysis/run_settings.h"
#include "app/core/analysis/summary.h"
#include "base/units.h"

namespace kindling {
namespace {

struct Cell
{
    QString text;
    QVariant sortKey;

    static Cell ofText(const QString &text) { return {text, text.isEmpty() ? QVariant() : text.toLower()}; }

    template<typename Number>
    static Cell ofNumber(const std::optional<Number> &number, std::invocable<Number> auto format)
    {
        return number ? Cell{format(*number), static_cast<double>(*number)} : Cell();
    }
};

Cell cellOf(const Run &run, int column)
{
    using enum RunListModel::Column;
    const Summary &state = run.summary;
    switch (column) {
    case Title: return Cell::ofText(run.spec.title.simplified());
    case State: return Cell::ofText(summary::status(state.status));
    case Loss: return Cell::ofNumber(state.finalLoss, [](double loss) { return QString::number(loss, 'g', 4); });
    case Peak: return Cell::ofNumber(state.peakAllocatedBytes, formatBytes);
    case Time:
        if (state.elapsedSeconds == 0) // a job's time is known in whole seconds
            return {RunListModel::tr("under 1 s"), 0.0};
        return Cell::ofNumber(state.elapsedSeconds ? std::optional<double>(state.elapsedSeconds) : run.localSeconds,
                              formatSeconds);
    case Gpu:
        return Cell::ofText(state.device && state.device->kind != DeviceKind::Cpu ? qt(state.device->name) : QString());
    case On:
        return Cell::ofText(run.spec.dry ? RunListModel::tr("%1, dry").arg(run.spec.target.id())
                                         : run.spec.target.id());
    case Arguments: return Cell::ofText(argumentsOf(run).simplified());
    default: break;
    }
    const QDateTime created = QDateTime::fromString(run.created, Qt::ISODateWithMs).toLocalTime();
    return {created.toString(created.date() == QDate::currentDate() ? QString("HH:mm") : QString("d MMM")),
            run.created};
}

QString searchTextOf(const Run &run)
{
    QStringList words{run.id, run.annotation.value_or(""), qt(run.summary.cause.value_or(Cause()).id())};
    for (int column = 0; column < RunListModel::ColumnCount; ++column)
        words << cellOf(run, column).text;
    return words.join(' ');
}

/// The list is sorted by this, so the rows that two listings share are in the same order in both.
QString sortKeyOf(const Run &run)
{
    return run.created + ' ' + run.id;
}

} // namespace

RunListModel::RunListModel(BackgroundRuns &runs) : m_catalog(runs.catalog()), m_shown(m_catalog.runs())
{
    connect(&m_catalog, &RunCatalog::changed, this, [this] {
        showMatchingRows();
        emit reloaded();
    });
}

int RunListModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_shown.size());
}

int RunListModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant RunListModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const Run &shown = run(index);
    if (role == sortRole && index.column() == Created) // without parsing it for each comparison
        return shown.created;
    if (role == sortRole)
        return cellOf(shown, index.column()).sortKey;
    if (role == Qt::DisplayRole)
        return cellOf(shown, index.column()).text;
    if (role == Qt::ToolTipRole && (index.column() == Title || index.column() == Arguments)) {
        const QString text = index.column() == Title ? shown.annotation.value_or(shown.id) : argumentsOf(shown);
        return "<p style='white-space: pre-wrap'>" + text.toHtmlEscaped();
    }
    return {};
}

QVariant RunListModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Name"), tr("Status"), tr("Loss"),    tr("Peak"),     tr("Time"),
                       tr("GPU"),  tr("Target"), tr("Started"), tr("Arguments")}
        .value(section);
}

QModelIndex RunListModel::indexOf(const QString &runId) const
{
    const auto found = std::ranges::find(m_shown, runId, &Run::id);
    return index(static_cast<int>(found - m_shown.begin()), Title);
}

void RunListModel::setFilter(const QString &words)
{
    m_words = words.simplified().split(' ', Qt::SkipEmptyParts);
    showMatchingRows();
}

void RunListModel::showMatchingRows()
{
    RunCatalog::Runs wanted;
    QSet<QString> wantedKeys;
    for (const std::shared_ptr<const Run> &run : m_catalog.runs()) {
        const QString text = m_words.isEmpty() ? QString() : searchTextOf(*run);
        if (std::ranges::all_of(m_words,
                                [&](const QString &word) { return text.contains(word, Qt::CaseInsensitive); })) {
            wanted << run;
            wantedKeys << sortKeyOf(*run);
        }
    }

    // Adjacent rows are removed and inserted together, since a view does work for each change.
    for (int last = rowCount() - 1; last >= 0; --last) {
        int first = last + 1;
        while (first > 0 && !wantedKeys.contains(sortKeyOf(*m_shown.at(first - 1))))
            --first;
        if (first > last)
            continue;
        beginRemoveRows({}, first, last);
        m_shown.remove(first, last - first + 1);
        endRemoveRows();
        last = first;
    }
    for (int first = 0; first < wanted.size(); ++first) {
        int end = first;
        while (end < wanted.size() && (first == rowCount() || wanted.at(end)->id != m_shown.at(first)->id))
            ++end;
        if (end == first)
            continue;
        beginInsertRows({}, first, end - 1);
        m_shown.insert(first, end - first, nullptr);
        std::ranges::copy(wanted.sliced(first, end - first), m_shown.begin() + first);
        endInsertRows();
        first = end;
    }

    for (int row = 0; row < rowCount(); ++row) {
        if (std::exchange(m_shown[row], wanted.at(row)) != wanted.at(row))
            emit dataChanged(index(row, 0), index(row, ColumnCount - 1));
    }
}

} // namespace kindling
