#include "app/gui/clusters/queue_view.h"

#include "app/core/classroom/by_hand.h"
#include "app/gui/clusters/by_hand_button.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"

#include <QHeaderView>
#include <QPushButton>
#include <QTreeWidget>

namespace kindling::gui {
namespace {

QTreeWidget *makeTable(const QString &objectName, const QString &accessibleName, const QStringList &headings)
{
    auto *table = new QTreeWidget;
    table->setObjectName(objectName);
    table->setAccessibleName(accessibleName);
    table->setRootIsDecorated(false);
    table->setWordWrap(true);
    table->setHeaderLabels(headings);
    table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table->header()->setMinimumSectionSize(70);
    table->header()->setMaximumSectionSize(600);
    return table;
}

} // namespace

QueueView::QueueView(ClusterSession &session)
    : m_session(session),
      m_refresh(makeButton(tr("Log in"), "refreshQueue", "primary")),
      m_diagnose(makeButton(tr("Diagnose the job's log"), "diagnoseJob")),
      m_status(new Banner("queueStatus")),
      m_gpus(makeTable("gpuSupply", tr("GPUs"), {tr("GPU"), tr("Free"), tr("Jobs waiting for it")})),
      m_jobs(makeTable("jobs", tr("Your jobs"), {tr("Job"), tr("Name"), tr("State")}))
{
    m_diagnose->setEnabled(false);
    QBoxLayout *buttons = makeRow(nullptr);
    buttons->addWidget(m_refresh);
    buttons->addWidget(m_diagnose);
    buttons->addWidget(makeByHandButton([this] {
        return [name = m_session.name(), job = m_jobs->currentItem() ? m_jobs->currentItem()->text(0) : QString()] {
            return findSite(name).transform([&](const Site &site) { return byHand::lookAtQueue(site, job); });
        };
    }));
    buttons->addStretch();
    QBoxLayout *column = makeColumn(this, {0, 12, 0, 0}, 10);
    column->addLayout(buttons);
    column->addWidget(m_status);
    column->addWidget(m_gpus, 1);
    column->addWidget(m_jobs, 1);

    const auto diagnose = [this] {
        if (const QTreeWidgetItem *job = m_jobs->currentItem())
            m_session.fetchLog(job->text(0));
    };
    connect(m_refresh, &QPushButton::clicked, this, &QueueView::refresh);
    connect(m_diagnose, &QPushButton::clicked, this, diagnose);
    connect(m_jobs, &QTreeWidget::itemDoubleClicked, this, diagnose);
    connect(m_jobs, &QTreeWidget::currentItemChanged, m_diagnose,
            [this](const QTreeWidgetItem *job) { m_diagnose->setEnabled(job != nullptr); });
    connect(&session, &ClusterSession::refreshed, this, &QueueView::showOverview);
    connect(&session, &ClusterSession::requestFailed, this, [this](const QString &reason) {
        m_refresh->setEnabled(true);
        m_status->setMessage(Banner::Tone::Bad, reason);
    });
    m_status->setMessage(Banner::Tone::Info,
                         tr("This shows which GPUs are free, and all your jobs, even those from outside Kindling."));
}

void QueueView::showEvent(QShowEvent *event)
{
    if (!event->spontaneous() && m_session.isLoggedIn() && !m_session.isRefreshing())
        refresh();
}

void QueueView::refresh()
{
    m_refresh->setEnabled(false);
    m_status->setMessage(Banner::Tone::Info, tr("Asking Slurm…"));
    m_session.refresh();
}

void QueueView::showOverview(const ClusterSession::Overview &overview)
{
    m_refresh->setEnabled(true);
    m_refresh->setText(tr("Refresh"));
    const QString asOf = tr("As of %1.").arg(QTime::currentTime().toString("HH:mm:ss"));
    m_status->setMessage(Banner::Tone::Info,
                         overview.jobs.isEmpty() ? asOf + ' ' + tr("You have no jobs there.") : asOf);
    m_gpus->clear();
    for (const slurm::GpuSupply &gpus : overview.gpus) {
        m_gpus->addTopLevelItem(
            new QTreeWidgetItem({gpus.type.isEmpty() ? tr("Unknown type") : gpus.type,
                                 tr("%1 of %2").arg(gpus.free).arg(gpus.total), QString::number(gpus.waiting)}));
    }
    m_jobs->clear();
    for (const slurm::JobState &job : overview.jobs)
        m_jobs->addTopLevelItem(new QTreeWidgetItem({job.id, job.name.simplified().left(40), job.describe()}));
    m_jobs->setCurrentItem(m_jobs->topLevelItem(0));
}

} // namespace kindling::gui
