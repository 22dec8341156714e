#include "app/gui/results/run_status.h"

#include "app/core/analysis/advice.h"
#include "app/core/analysis/summary.h"
#include "app/core/classroom/by_hand.h"
#include "app/gui/clusters/by_hand_button.h"
#include "app/gui/controls/widgets.h"

#include <QDateTime>
#include <QProgressBar>

namespace kindling::gui {
namespace {

QString headlineOf(const RunSnapshot &snapshot)
{
    const Run &record = snapshot.record;
    if (snapshot.isRecording) {
        const QDate day = QDateTime::fromString(record.created, Qt::ISODateWithMs).toLocalTime().date();
        return RunStatus::tr("Recorded at the rehearsal of %1. This is not your run. %2")
            .arg(day.toString("d MMMM yyyy"), summary::headline(record));
    }
    if (!snapshot.isPrediction)
        return summary::headline(record);
    return (record.summary.status == Status::Succeeded ? RunStatus::tr("Predicted: it fits on %1.")
                                                       : RunStatus::tr("Predicted: it does not fit on %1."))
        .arg(summary::where(record));
}

QString detailOf(const RunSnapshot &snapshot)
{
    const Run &record = snapshot.record;
    QStringList sentences = qt(record.summary.notes);
    if (record.summary.isActive() && record.summary.steps > 0 && record.activity)
        sentences << *record.activity;
    if (record.summary.ranOutOfGpuMemory() && record.summary.message && !snapshot.isPrediction && !record.wasHeldBack())
        sentences.prepend(qt(*record.summary.message).section(" is free.", 0, 0, QString::SectionIncludeTrailingSep));
    if (!snapshot.isRecording)
        sentences << advice::nextTime(record);
    sentences << summary::outputsLeft(record);
    return sentences.join(' ').simplified();
}

} // namespace

RunStatus::RunStatus(const QString &objectName, BackgroundRuns &runs)
    : m_headline(makeLabel({}, "heading")),
      m_detail(makeMessageLabel({})),
      m_progress(new QProgressBar),
      m_fetchRest(makeButton(tr("Fetch them"), "fetchRest", "link")),
      m_refresh(makeButton(tr("Refresh"), "refreshJob", "link")),
      m_files(makeButton({}, "showFiles", "link")),
      m_byHand(makeByHandButton([this] { return std::bind_front(byHand::manage, m_run); }))
{
    setObjectName(objectName);
    m_progress->setTextVisible(false);
    QBoxLayout *column = makeColumn(this, {12, 8, 12, 8}, 4);
    QBoxLayout *heading = makeRow(nullptr);
    heading->addWidget(m_headline, 1);
    heading->addWidget(m_files, 0, Qt::AlignTop);
    heading->addWidget(m_byHand, 0, Qt::AlignTop);
    column->addLayout(heading);
    column->addWidget(m_detail);
    column->addWidget(m_progress);
    column->addWidget(m_fetchRest, 0, Qt::AlignLeft);
    column->addWidget(m_refresh, 0, Qt::AlignLeft);
    connect(m_fetchRest, &QPushButton::clicked, this, [this, &runs] { runs.fetchAllOutputs(m_run.id); });
    connect(m_refresh, &QPushButton::clicked, this, [this, &runs] { runs.collect(m_run.id); });
    connect(m_files, &QPushButton::clicked, this, &RunStatus::filesRequested);
    hide();
}

void RunStatus::setRun(const RunSnapshot *run, const QString &name, bool isOutdated)
{
    setVisible(run != nullptr);
    if (!run) {
        m_headline->clear();
        return;
    }
    const Summary &state = run->record.summary;
    setRole(this, state.status == Status::Failed && !isOutdated ? "bad"
                  : state.status == Status::Unknown             ? "caution"
                                                                : "info");
    const QString headline = isOutdated && name.isEmpty() ? tr("Earlier: %1").arg(headlineOf(*run)) : headlineOf(*run);
    m_headline->setText((name.isEmpty() ? headline : name + ": " + headline).left(400));
    const QString detail = detailOf(*run);
    setMessageText(*m_detail, detail);
    m_detail->setVisible(!detail.isEmpty());

    m_run = run->record;
    m_files->setText(run->outputs.size() == 1 ? tr("1 file") : tr("%1 files").arg(run->outputs.size()));
    m_files->setVisible(!run->outputs.isEmpty());
    m_byHand->setVisible(run->record.latestJob().has_value());
    m_fetchRest->setVisible(run->record.outputsLeft && !state.isActive());
    m_refresh->setVisible(run->record.needsCollecting() && !state.isActive());
    m_progress->setVisible(state.isActive());
    m_progress->setMaximum(state.steps > 0 ? static_cast<int>(state.totalSteps.value_or(0)) : 0);
    m_progress->setValue(static_cast<int>(state.steps));
}

QString RunStatus::text() const
{
    return m_headline->text();
}

} // namespace kindling::gui
