#include "app/gui/runs/disk_dialog.h"

#include "app/core/classroom/by_hand.h"
#include "app/core/store/run_trash.h"
#include "app/gui/clusters/by_hand_button.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"
#include "base/units.h"

namespace kindling::gui {
namespace {

Result<> restoreAll(const RunTrash &trash)
{
    KINDLING_ASSIGN(const RunStore::Listing deleted, trash.contents().list());
    QStringList ids;
    std::ranges::transform(deleted.runs, std::back_inserter(ids), &Run::id);
    return trash.restore(ids);
}

} // namespace

DiskDialog::DiskDialog(AppContext &context, QWidget *parent)
    : QDialog(parent),
      m_context(context),
      m_site(context.cluster.site().value_or(Site())),
      m_here(makeLabel()),
      m_restore(makeButton(tr("Restore the deleted runs"), "restoreTrash")),
      m_emptyTrash(makeButton(tr("Empty the trash…"), "emptyTrash")),
      m_there(makeLabel(tr("To measure this, Kindling logs in."))),
      m_measure(makeButton(tr("Measure"), "measureCluster")),
      m_clear(makeButton(tr("Delete what is not needed…"), "clearCluster")),
      m_problem(new Banner("diskProblem"))
{
    QBoxLayout *column = setUpDialog(*this, tr("Disk space"), "diskDialog");
    m_here->setObjectName("diskHere");
    m_there->setObjectName("diskThere");
    for (QLabel *label : {m_here, m_there}) {
        label->setAlignment(Qt::AlignTop);
        label->setMinimumHeight(4 * fontMetrics().lineSpacing());
    }
    m_clear->setEnabled(false);
    column->addWidget(makeLabel(tr("On this computer"), "heading"));
    column->addWidget(m_here);
    column->addLayout(makeButtonRow({m_restore, m_emptyTrash}));
    column->addWidget(makeSeparator());
    column->addWidget(makeLabel(tr("On %1").arg(m_site.name), "heading"));
    column->addWidget(m_there);
    column->addLayout(makeButtonRow({m_measure, m_clear, makeByHandButton([this] {
                                         return std::bind_front(byHand::clearDisk, m_site, m_remote.unneeded);
                                     })}));
    column->addWidget(m_problem);
    addCloseButton(*this);

    const RunTrash trash(context.runs.store());
    connect(m_restore, &QPushButton::clicked, this,
            [this, trash] { measureHere([trash] { return restoreAll(trash); }); });
    connect(m_emptyTrash, &QPushButton::clicked, this, [this, trash] {
        confirm(tr("Delete the runs in the trash, with their outputs and checkpoints? This cannot be undone.\n"
                   "Kindling then no longer offers to delete their folders on a cluster, so do that first."),
                [this, trash] { measureHere([trash] { return trash.empty(); }); });
    });
    connect(m_measure, &QPushButton::clicked, this, [this] { measureCluster(); });
    connect(m_clear, &QPushButton::clicked, this, [this] {
        confirm(
            tr("Delete the folders of %1 on %2? This cannot be undone.\n"
               "Kindling made them for runs that have succeeded, or that you have deleted. Collected outputs stay on "
               "this computer. Links and hidden folders that a job made were not collected, and will be lost.")
                .arg(formatRuns(m_remote.unneeded.size()), m_site.name),
            [this] { measureCluster(m_remote); });
    });
    measureHere();
    if (context.runs.service()->clusters().current(m_site.id))
        measureCluster();
}

void DiskDialog::measureHere(const std::function<Result<>()> &first)
{
    m_here->setText(tr("Measuring…"));
    for (QPushButton *button : {m_restore, m_emptyTrash})
        button->setEnabled(false);
    m_workingHere.start(
        [first, store = m_context.runs.store()](const std::stop_token &stop) {
            return (first ? first() : Result<>()).and_then([&] { return diskUse::onThisComputer(store, stop); });
        },
        [this](const Result<diskUse::Local> &use) {
            m_problem->setMessage(Banner::Tone::Bad, use ? QString() : use.error().text());
            m_here->setText(!use ? QString()
                                 : tr("Runs: %1\nTrash: %2, in %3\nData sets: %4\nAdded packages: %5")
                                       .arg(formatBytes(use->runsBytes), formatBytes(use->trashBytes),
                                            formatRuns(use->deletedRuns), formatBytes(use->dataBytes),
                                            formatBytes(use->packagesBytes)));
            for (QPushButton *button : {m_restore, m_emptyTrash})
                button->setEnabled(!use || use->deletedRuns > 0);
        });
}

void DiskDialog::measureCluster(const std::optional<diskUse::Remote> &toClear)
{
    m_there->setText(toClear ? tr("Deleting…") : tr("Measuring…"));
    for (QPushButton *button : {m_measure, m_clear})
        button->setEnabled(false);
    m_workingThere.start(
        [toClear, site = m_site,
         service = m_context.runs.service()](const std::stop_token &stop) -> Result<diskUse::Remote> {
            KINDLING_ASSIGN(const auto cluster, service->clusters().open(site, [](const QString &) {}, stop));
            if (toClear)
                KINDLING_TRY(diskUse::clearCluster(*cluster->connection, site, service->runs(), *toClear, stop));
            return diskUse::onCluster(*cluster->connection, site, service->runs(), stop);
        },
        [this](const Result<diskUse::Remote> &use) {
            m_problem->setMessage(Banner::Tone::Bad, use ? QString() : use.error().text());
            m_remote = use.value_or(diskUse::Remote());
            m_there->setText(!use ? QString()
                                  : tr("Runs: %1\nOf that, no longer needed: %2, in %3\nEnvironments and data: %4")
                                        .arg(formatBytes(use->runsBytes), formatBytes(use->unneededBytes),
                                             formatRuns(use->unneeded.size()), formatBytes(use->otherBytes)));
            m_measure->setEnabled(true);
            m_clear->setEnabled(!m_remote.unneeded.isEmpty());
        });
}

void DiskDialog::confirm(const QString &question, const std::function<void()> &action)
{
    QDialog *dialog = makeDialog(tr("Delete permanently"), "confirmDeletion", this);
    dialog->layout()->addWidget(makeMessageLabel(question));
    addDialogButtons(*dialog, tr("Delete"), "confirmDelete");
    dialog->findChild<QPushButton *>("cancelDialog")->setDefault(true);
    connect(dialog, &QDialog::accepted, this, action);
    dialog->open();
}

} // namespace kindling::gui
