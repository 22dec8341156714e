#include "app/core/analysis/csv.h"

#include "app/core/store/event_reader.h"
#include "app/core/store/run_folder.h"

#include <QRegularExpression>

namespace kindling {
namespace {

struct Row
{
    StepEvent step;
    std::optional<std::int64_t> allocated;
    std::optional<std::int64_t> reserved;
};

Result<std::map<qint64, Row>> rowsOf(const Run &run)
{
    std::map<qint64, Row> rows;
    KINDLING_TRY(EventReader(RunFolder(run.directory).eventsFile()).readNew([&](const Event &event) {
        if (const auto *started = std::get_if<StartedEvent>(&event)) {
            rows.erase(rows.upper_bound(started->stepsDone), rows.end());
        } else if (const auto *step = std::get_if<StepEvent>(&event)) {
            rows[step->step].step = *step;
        } else if (const auto *memory = std::get_if<MemoryEvent>(&event);
                   memory && !memory->traced && memory->phase != Phase::Setup) {
            rows[memory->step].allocated = memory->allocated;
            rows[memory->step].reserved = memory->reserved;
        }
    }));
    return rows;
}

template<typename Number>
QString cell(const std::optional<Number> &number)
{
    return number ? qt(toText(Json(*number))) : QString();
}

} // namespace

QString csvText(const QString &text)
{
    const bool looksLikeFormula = !text.isEmpty() && QStringView(u"=+-@\t\r\n ").contains(text.front());
    return '"' + QString(looksLikeFormula ? '\'' + text : text).replace('"', "\"\"") + '"';
}

QString csvName(const QString &name)
{
    static const QRegularExpression notText(
        R"(\A(?:[.($]?\d.*|true|false|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ /-]?\d{1,4})\z)",
        QRegularExpression::CaseInsensitiveOption);
    return csvText(name.contains(notText) ? '\'' + name : name);
}

QString csvNumber(std::optional<double> number)
{
    return number ? QString::number(*number, 'g', 15) : QString();
}

QByteArray csvFile(const QList<QStringList> &rows)
{
    QByteArray csv = "\xEF\xBB\xBF"; // without the byte order mark, Excel reads it as Windows-1252
    for (const QStringList &row : rows)
        csv += row.join(',').toUtf8() + "\r\n";
    return csv;
}

Result<QByteArray> stepsAsCsv(const QList<Run> &runs)
{
    QList<QStringList> rows{
        {"run,title,on,step,loss,measured_seconds,estimated_seconds,peak_allocated_bytes,peak_reserved_bytes"}};
    for (const Run &run : runs) {
        KINDLING_ASSIGN(const auto steps, rowsOf(run));
        for (const auto &[number, row] : steps) {
            rows << QStringList{
                csvText(run.id),     csvText(run.spec.title), csvText(run.spec.target.id()),   QString::number(number),
                cell(row.step.loss), cell(row.step.seconds),  cell(row.step.estimatedSeconds), cell(row.allocated),
                cell(row.reserved)};
        }
    }
    return csvFile(rows);
}

QList<QStringList> parseCsv(QStringView text, char separator)
{
    QList<QStringList> rows;
    QStringList row{QString()};
    bool isQuoted = false;
    for (qsizetype index = 0; index < text.size(); ++index) {
        const QChar next = text[index];
        if (next == '"' && isQuoted && text.sliced(index + 1).startsWith('"'))
            row.last() += text[++index];
        else if (next == '"' && (isQuoted || row.last().isEmpty()))
            isQuoted = !isQuoted;
        else if (next == separator && !isQuoted)
            row.emplace_back();
        else if (next == '\n' && !isQuoted)
            rows << std::exchange(row, {QString()});
        else
            row.last() += next;
    }
    rows << row;
    rows.removeAll(QStringList{QString()});
    return rows;
}

} // namespace kindling
