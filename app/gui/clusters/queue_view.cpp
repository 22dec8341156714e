#include "app/gui/clusters/queue_view.h"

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
      m_look(makeButton(tr("Log in and look"), "look", "primary")),
      m_diagnose(makeButton(tr("Diagnose the job's log"), "diagnoseJob")),
      m_status(new Banner("queueStatus")),
      m_gpus(makeTable("gpuSupply", tr("GPUs"), {tr("GPU"), tr("Free"), tr("Jobs waiting for it")})),
      m_jobs(makeTable("jobs", tr("Your jobs"), {tr("Job"), tr("Name"), tr("State")}))
{
    m_diagnose->setEnabled(false);
    QBoxLayout *buttons = makeRow(nullptr);
    buttons->addWidget(m_look);
    buttons->addWidget(m_diagnose);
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
    connect(m_look, &QPushButton::clicked, this, &QueueView::look);
    connect(m_diagnose, &QPushButton::clicked, this, diagnose);
    connect(m_jobs, &QTreeWidget::itemDoubleClicked, this, diagnose);
    connect(m_jobs, &QTreeWidget::currentItemChanged, m_diagnose,
            [this](const QTreeWidgetItem *job) { m_diagnose->setEnabled(job != nullptr); });
    connect(&session, &ClusterSession::seen, this, &QueueView::showSight);
    connect(&session, &ClusterSession::askingFailed, this, [this](const QString &reason) {
        m_look->setEnabled(true);
        m_status->say(Banner::Tone::Bad, reason);
    });
    m_status->say(Banner::Tone::Info,
                  tr("This shows which GPUs are free, and your jobs, however they were submitted."));
}

void QueueView::showEvent(QShowEvent *event)
{
    if (!event->spontaneous() && m_session.isLoggedIn() && !m_session.isLooking())
        look();
}

void QueueView::look()
{
    m_look->setEnabled(false);
    m_status->say(Banner::Tone::Info, tr("Asking Slurm…"));
    m_session.look();
}

void QueueView::showSight(const ClusterSession::Sight &sight)
{
    m_look->setEnabled(true);
    m_look->setText(tr("Look again"));
    const QString asOf = tr("As of %1.").arg(QTime::currentTime().toString("HH:mm:ss"));
    m_status->say(Banner::Tone::Info, sight.jobs.isEmpty() ? asOf + ' ' + tr("You have no jobs there.") : asOf);
    m_gpus->clear();
    for (const slurm::GpuSupply &gpus : sight.gpus) {
        m_gpus->addTopLevelItem(
            new QTreeWidgetItem({gpus.type.isEmpty() ? tr("No stated type") : gpus.type,
                                 tr("%1 of %2").arg(gpus.free).arg(gpus.total), QString::number(gpus.waiting)}));
    }
    m_jobs->clear();
    for (const slurm::JobState &job : sight.jobs)
        m_jobs->addTopLevelItem(new QTreeWidgetItem({job.id, job.name.simplified().left(40), job.describe()}));
    m_jobs->setCurrentItem(m_jobs->topLevelItem(0));
}

} // namespace kindling::gui
