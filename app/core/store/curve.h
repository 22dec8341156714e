#pragma once

#include <QList>
#include <QPointF>

namespace kindling {

/// A value plotted against the step. For drawing, neighbouring steps share a bucket that keeps their highest and lowest
/// point, so that costs the same however long the run is, and no peak is lost. Copies share their points.
class Curve
{
public:
    static constexpr qsizetype maxBuckets = 256;

    /// Steps come in order. A value that is not finite is left out, since Qt Charts cannot draw it.
    void append(qint64 step, double value);

    /// For a run that goes back to a checkpoint.
    void dropAfter(qint64 step);

    bool isEmpty() const { return m_buckets.isEmpty(); }
    QPointF last() const { return m_last; }
    QList<QPointF> points() const;

    /// The same for a range of steps, with one more point on each side. A short range has every point.
    QList<QPointF> pointsBetween(double first, double last) const;

private:
    struct Bucket
    {
        qint64 index = 0;
        QPointF lowest;
        QPointF highest;
    };

    void addAndThin(const QPointF &point);
    void add(const QPointF &point);
    void rebuild(const QList<QPointF> &points);

    QList<QList<QPointF>> m_all; ///< in chunks, so that appending to a curve that has been copied copies little
    QList<Bucket> m_buckets;
    qint64 m_stepsPerBucket = 1;
    QPointF m_first;
    QPointF m_last;
};

} // namespace kindling
