#include "app/gui/playground/fixes_view.h"

#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"
#include "base/units.h"

namespace kindling::gui {
namespace {

QString figuresOf(const Fix &fix)
{
    QStringList parts{FixesView::tr("Peak %1").arg(formatBytes(fix.peakAllocatedBytes.value_or(0)))};
    if (const qint64 saved = fix.savedBytes.value_or(0); 100 * std::abs(saved) > fix.peakAllocatedBytes)
        parts << (saved > 0 ? FixesView::tr("saves %1") : FixesView::tr("adds %1")).arg(formatBytes(std::abs(saved)));
    if (fix.timeRatio)
        parts << FixesView::tr("%1× the time, estimated").arg(*fix.timeRatio, 0, 'f', 2);
    return parts.join(" · ");
}

} // namespace

FixesView::FixesView(ExperimentSession &session)
    : m_session(session), m_verdict(new Banner("fitVerdict")), m_rows(makeColumn(nullptr, {}, 6))
{
    auto *content = new QWidget;
    QBoxLayout *column = makeColumn(content, {0, 10, 0, 0}, 6);
    column->addWidget(m_verdict);
    column->addLayout(m_rows);
    column->addStretch();
    makeColumn(this)->addWidget(makeScrolling(content));

    m_settling.setSingleShot(true);
    m_settling.setInterval(std::chrono::milliseconds(300));
    connect(&m_settling, &QTimer::timeout, this, &FixesView::refresh);
    connect(&session, &ExperimentSession::stateChanged, &m_settling, qOverload<>(&QTimer::start));
}

void FixesView::showEvent(QShowEvent * /*event*/)
{
    refresh();
}

void FixesView::refresh()
{
    const Result<Experiment> experiment = m_session.experiment();
    const std::optional<Card> card = m_session.state().place.card;
    if (experiment && card && m_workedOutFor == std::pair(*experiment, card->id))
        return;
    m_workedOutFor.reset();
    m_fitting.abandon();
    clearRows();
    if (!experiment || !card) {
        m_verdict->say(Banner::Tone::Info,
                       experiment ? tr("Choose a virtual GPU to see what fits on it.") : experiment.error().text());
        return;
    }
    if (!isVisible())
        return;
    m_workedOutFor = {*experiment, card->id};
    m_verdict->say(Banner::Tone::Info, tr("Trying each fix in a dry run…"));
    m_fitting.start([wanted = *experiment, on = *card](const std::stop_token &stop) { return fit(wanted, on, stop); },
                    [this](const Result<FitReport> &report) {
                        if (report)
                            showReport(*report);
                        else
                            m_verdict->say(Banner::Tone::Bad, report.error().text());
                    });
}

void FixesView::showReport(const FitReport &report)
{
    m_verdict->say(report.fits ? Banner::Tone::Info : Banner::Tone::Caution, report.describe());
    for (const Fix &fix : report.fixes)
        m_rows->addWidget(makeFixRow(fix));
    if (report.maxBatchSize > 0) {
        QPushButton *largest =
            makeButton(tr("Use the largest batch that fits, %1").arg(formatCount(report.maxBatchSize)),
                       "apply-largest-batch", "link");
        connect(largest, &QPushButton::clicked, this,
                [this, size = report.maxBatchSize] { m_session.apply({{"batch_size", size}}); });
        m_rows->addWidget(largest, 0, Qt::AlignLeft);
    }
}

QWidget *FixesView::makeFixRow(const Fix &fix)
{
    auto *frame = new QFrame;
    setRole(frame, fix.fits == true ? "good" : "info");
    QBoxLayout *words = makeColumn(nullptr, {}, 1);
    QBoxLayout *row = makeRow(frame, {12, 7, 12, 7});
    row->addLayout(words, 1);

    const QString verdict = fix.fits == true ? tr("%1: fits") : tr("%1: not enough alone");
    words->addWidget(makeLabel(fix.applicable ? verdict.arg(fix.title) : fix.title, "heading"));
    if (fix.applicable) {
        words->addWidget(makeLabel(figuresOf(fix)));
        QPushButton *apply = makeButton(tr("Apply"), "apply-" + fix.id);
        apply->setToolTip(fix.describeChanges());
        apply->setAccessibleName(tr("Apply: %1").arg(fix.title));
        connect(apply, &QPushButton::clicked, this, [this, changes = fix.changes] {
            clearRows(); // they were worked out for the knobs as they stood
            m_session.apply(changes);
        });
        row->addWidget(apply);
    }
    words->addWidget(makeLabel(fix.note, "quiet"));
    return frame;
}

void FixesView::clearRows()
{
    while (const std::unique_ptr<QLayoutItem> item{m_rows->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
}

} // namespace kindling::gui
