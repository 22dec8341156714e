#include "app/gui/clusters/clusters_page.h"

#include "app/core/setup/ssh_import.h"
#include "app/core/store/cluster_list.h"
#include "app/core/store/targets.h"
#include "app/gui/clusters/add_cluster_dialog.h"
#include "app/gui/clusters/cluster_pane.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"

#include <QDir>
#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>
#include <QTreeWidget>

namespace kindling::gui {
namespace {

void addSshImport(QBoxLayout &column, const QString &folder)
{
    QPushButton *button = makeButton(Tr::tr("Import SSH keys"), "importSsh");
    button->setToolTip(
        Tr::tr("Copies the keys and settings in %1 to ~/.ssh. It replaces no file.").arg(folder).toHtmlEscaped());
    auto *outcome = new Banner("importOutcome");
    column.addWidget(outcome);
    column.addWidget(button);
    QObject::connect(button, &QPushButton::clicked, outcome, [folder, outcome] {
        const Result<SshImport> imported = importSshFolder(folder, QDir::home().filePath(".ssh"));
        outcome->setMessage(imported ? Banner::Tone::Good : Banner::Tone::Bad,
                            imported ? imported->describe() : imported.error().text());
    });
}

} // namespace

ClustersPage::ClustersPage(AppContext &context)
    : m_context(context), m_list(new QTreeWidget), m_stack(new QStackedWidget)
{
    setObjectName("clustersPage");
    setRole(this, "page");
    m_list->setObjectName("clusterList");
    m_list->setAccessibleName(tr("Clusters"));
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    QPushButton *addOne = makeButton(tr("Add a cluster…"), "addCluster");

    auto *side = new QWidget;
    side->setFixedWidth(200);
    QBoxLayout *left = makeColumn(side, {22, 18, 16, 14});
    left->addWidget(makeLabel(tr("Clusters"), "title"));
    left->addWidget(makeLabel(tr("“Run on cluster” uses the cluster marked ✓."), "quiet"));
    left->addWidget(m_list, 1);
    if (const QString folder = otherSshFolder(); !folder.isEmpty())
        addSshImport(*left, folder);
    left->addWidget(addOne);
    QBoxLayout *row = makeRow(this, {}, 0);
    row->addWidget(side);
    row->addWidget(m_stack, 1);

    connect(addOne, &QPushButton::clicked, this, &ClustersPage::add);
    connect(m_list, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem *item) {
        if (!item)
            return;
        m_shown = item->data(0, Qt::UserRole).toString();
        m_stack->setCurrentWidget(&paneFor(m_shown));
    });
}

void ClustersPage::showEvent(QShowEvent * /*event*/)
{
    reload(m_shown); // the command line may have changed them
}

void ClustersPage::add()
{
    auto *dialog = new AddClusterDialog(this);
    connect(dialog, &AddClusterDialog::added, this, [this](const QString &name) {
        m_shown = name;
        paneFor(name).choose();
        paneFor(name).test();
    });
    dialog->open();
}

void ClustersPage::reload(const QString &wanted)
{
    m_context.cluster.reload(); // the chosen one may have been removed
    const QString chosen = m_context.cluster.name();
    const QStringList names = clusterList::names().value_or(QStringList{chosen}); // its pane shows the error
    const QString current = names.contains(wanted) ? wanted : chosen;
    for (const QString &name : m_panes.keys()) {
        if (!names.contains(name))
            m_panes.take(name)->deleteLater();
    }
    m_list->clear();
    for (const QString &name : names) {
        auto *item = new QTreeWidgetItem(m_list, {name == chosen ? name + "  ✓" : name});
        item->setData(0, Qt::UserRole, name);
    }
    m_list->setCurrentItem(m_list->topLevelItem(static_cast<int>(names.indexOf(current))));
}

ClusterPane &ClustersPage::paneFor(const QString &name)
{
    if (m_panes.contains(name))
        return *m_panes[name];
    ClusterPane *pane = m_panes[name] = new ClusterPane(m_context, name);
    m_stack->addWidget(pane);
    connect(pane, &ClusterPane::listChanged, this, [this] { reload(m_shown); });
    connect(&pane->session(), &ClusterSession::logFetched, this,
            [this, name](const QString &jobId, const QString &log) {
                emit logFetched(log, tr("Job %1 on %2").arg(jobId, name), name);
            });
    return *pane;
}

} // namespace kindling::gui
