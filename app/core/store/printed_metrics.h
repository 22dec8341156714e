#pragma once

#include "app/core/store/curve.h"
#include "base/result.h"

#include <map>

namespace kindling {

/// A number that a run reports again and again.
struct Metric
{
    /// What its curve is plotted against.
    enum class Counter : std::uint8_t { Step, Epoch, Report };

    Counter counter = Counter::Step;
    Curve curve;
};

using Metrics = std::map<QString, Metric>;

/// The numbers of one printed line.
struct PrintedNumbers
{
    std::optional<qint64> step;
    std::optional<qint64> epoch;
    QList<std::pair<QString, double>> named;
};

/// Finds `name value`, `name: value` and `name=value`.
PrintedNumbers parsePrintedLine(QStringView line);

/// Collects the metrics in a growing log.
class PrintedMetrics
{
public:
    explicit PrintedMetrics(QString logFile) : m_logFile(std::move(logFile)) {}

    /// Reads the whole lines that are new. A log that does not exist yet has none.
    Result<> readNew();
    void takeLine(QStringView line);

    /// Those that were printed at least twice. Each is plotted against the step or else the epoch of its lines, if that
    /// keeps rising. Otherwise its values are numbered.
    Metrics metrics() const;

private:
    struct Candidate
    {
        std::array<std::optional<Curve>, 3> byCounter{Curve(), Curve(), Curve()}; ///< empty once it proves unfit
        qint64 reports = 0;
    };

    QString m_logFile;
    qint64 m_offset = 0;
    std::map<QString, Candidate> m_candidates;
};

} // namespace kindling
