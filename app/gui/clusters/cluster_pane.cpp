#include "app/gui/clusters/cluster_pane.h"

#include "app/core/store/cluster_list.h"
#include "app/core/store/targets.h"
#include "app/gui/clusters/checklist_view.h"
#include "app/gui/clusters/queue_view.h"
#include "app/gui/clusters/remote_run_form.h"
#include "app/gui/clusters/setup_view.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/desktop.h"
#include "app/gui/controls/widgets.h"
#include "remote/practice/tools.h"

#include <QDialog>
#include <QLabel>
#include <QPushButton>
#include <QTabWidget>

namespace kindling::gui {
namespace {

QString factsOf(const Site &site)
{
    if (const Result<> hosted = site.isPractice() ? practice::checkHost() : Result<>(); !hosted)
        return hosted.error().text();
    QStringList facts{site.isPractice()
                          ? Tr::tr("Real Slurm on this computer, with virtual GPUs")
                          : (site.login.user.isEmpty() ? QString() : site.login.user + '@') + site.login.host};
    if (!site.partition.isEmpty())
        facts << Tr::tr("partition %1").arg(site.partition);
    if (!site.pytorch.version.isEmpty())
        facts << "PyTorch " + site.pytorch.version;
    return facts.join(" · ");
}

} // namespace

ClusterPane::ClusterPane(AppContext &context, const QString &name)
    : m_chosen(context.cluster),
      m_session(new ClusterSession(context.runs, name, this)),
      m_title(makeLabel({}, "title")),
      m_facts(makeLabel({}, "quiet")),
      m_choose(makeButton({}, "chooseCluster")),
      m_remove(makeButton(tr("Remove…"), "removeCluster")),
      m_problem(new Banner("clusterProblem")),
      m_tabs(new QTabWidget),
      m_testTab(makeScrolling(new ChecklistView(*m_session), Tr::tr("Connection test")))
{
    setRole(this, "results");
    QPushButton *edit = makeButton(tr("Edit its profile"), "editProfile");
    m_tabs->setObjectName("clusterTabs");
    m_tabs->addTab(new QueueView(*m_session), tr("GPUs and jobs"));
    m_tabs->addTab(m_testTab, tr("Test"));
    m_tabs->addTab(new SetupView(*m_session, clusterList::find(name).value_or(Site())), tr("Set up"));
    m_tabs->addTab(makeRemoteRunForm(*m_session), tr("Run a folder there"));

    QBoxLayout *row = makeRow(nullptr);
    row->addWidget(m_title, 1);
    for (QPushButton *button : {m_choose, edit, m_remove})
        row->addWidget(button, 0, Qt::AlignTop);
    QBoxLayout *column = makeColumn(this, {20, 18, 20, 14}, 6);
    column->addLayout(row);
    column->addWidget(m_facts);
    column->addWidget(m_problem);
    column->addWidget(m_tabs, 1);
    for (QPushButton *button : {edit, m_remove})
        button->setVisible(name != Cluster::practice().name);

    connect(m_choose, &QPushButton::clicked, this, &ClusterPane::choose);
    connect(m_remove, &QPushButton::clicked, this, &ClusterPane::remove);
    connect(edit, &QPushButton::clicked, this, [name, edit] { openOnDesktop(addedClusterFile(name), *edit); });
    connect(m_session, &ClusterSession::checklistChanged, this, &ClusterPane::showProfile);
    connect(m_session, &ClusterSession::setUpEnded, this, &ClusterPane::showProfile);
}

void ClusterPane::test()
{
    m_tabs->setCurrentWidget(m_testTab);
    m_session->test();
}

void ClusterPane::showEvent(QShowEvent * /*event*/)
{
    showProfile();
}

void ClusterPane::showProfile()
{
    const Result<Site> site = clusterList::find(m_session->name());
    QString title = site && !site->name.isEmpty() ? site->name : m_session->name();
    if (title.startsWith("the "))
        title.front() = 'T';
    m_title->setText(title);
    m_facts->setText(site ? factsOf(*site) : QString());
    m_problem->setMessage(Banner::Tone::Bad, site ? QString() : site.error().text());
    const bool chosen = m_chosen.name() == m_session->name();
    m_choose->setText(chosen ? tr("Your jobs go here") : tr("Send my jobs here"));
    m_choose->setEnabled(!chosen);
}

void ClusterPane::choose()
{
    const Result<> saved = m_chosen.choose(m_session->name());
    showProfile();
    emit listChanged();
    if (!saved)
        m_problem->setMessage(Banner::Tone::Bad, saved.error().text());
}

void ClusterPane::remove()
{
    auto *dialog = new QDialog(this);
    dialog->setWindowTitle(tr("Remove a cluster"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    makeColumn(dialog, {20, 18, 20, 18}, 14)
        ->addWidget(makeLabel(
            tr("Remove the profile of %1? Its runs, and its files on the cluster, are kept.").arg(m_session->name())));
    addDialogButtons(*dialog, tr("Remove"), "confirmRemove");
    connect(dialog, &QDialog::accepted, this, [this] {
        if (const Result<> removed = clusterList::remove(m_session->name()))
            emit listChanged();
        else
            m_problem->setMessage(Banner::Tone::Bad, removed.error().text());
    });
    dialog->open();
}

} // namespace kindling::gui
