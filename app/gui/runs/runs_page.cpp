#include "app/gui/runs/runs_page.h"

#include "app/core/analysis/csv.h"
#include "app/gui/charts/run_charts.h"
#include "app/gui/charts/saving.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/results/code_tab.h"
#include "app/gui/results/result_panel.h"
#include "app/gui/runs/disk_dialog.h"
#include "app/gui/runs/run_actions.h"
#include "app/gui/runs/run_table.h"
#include "base/files.h"

#include <QMenu>
#include <QShortcut>
#include <QSplitter>
#include <QTabWidget>

namespace kindling::gui {
namespace {

Result<JobFiles> codeOf(const RunSpec &spec, const Result<Site> &chosenSite)
{
    if (!spec.experiment())
        return fail(Error::Kind::NotFound, RunsPage::tr("A copy of this run's script is in its folder."));
    KINDLING_ASSIGN(const Site site, spec.isOnCluster() ? findSite(spec.target.clusterName()) : chosenSite);
    return JobFiles::render(*spec.experiment(), site, spec.resources);
}

} // namespace

RunsPage::RunsPage(AppContext &context)
    : m_context(context),
      m_model(context.runs),
      m_help(makeLabel({}, "quiet")),
      m_listProblem(new Banner("runListProblem")),
      m_message(new Banner("runsProblem")),
      m_filter(makeField("runFilter", tr("Filter by any word in the table, a note or a cause"))),
      m_list(new RunTable(m_model)),
      m_actions(new RunActions(context, *m_message)),
      m_export(makeExportButton()),
      m_note(makeLabel({}, "quiet")),
      m_results(new ResultPanel(context.runs))
{
    setObjectName("runsPage");
    setRole(this, "page");
    m_help->setObjectName("runsHelp");
    m_help->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_note->setObjectName("shownNote");
    m_note->setMaximumHeight(3 * fontMetrics().lineSpacing());
    m_filter->setAccessibleName(tr("Filter"));
    m_filter->setClearButtonEnabled(true);
    setRole(m_results, "page");
    QPushButton *disk = makeButton(tr("Disk space…"), "diskSpace", "segment");
    m_actions->row().addWidget(m_export);
    m_actions->row().addWidget(m_help, 1);

    QBoxLayout *heading = makeRow(nullptr, {}, 14);
    heading->addWidget(makeLabel(tr("Runs"), "title"));
    heading->addWidget(m_filter, 1);
    heading->addWidget(disk);
    auto *upper = new QWidget;
    QBoxLayout *column = makeColumn(upper, {20, 12, 20, 8}, 6);
    column->addLayout(heading);
    column->addWidget(m_listProblem);
    column->addWidget(m_list, 1);
    for (QWidget *part : QWidgetList{m_note, m_message, m_actions})
        column->addWidget(part);
    auto *splitter = new QSplitter(Qt::Vertical);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(upper);
    splitter->addWidget(m_results);
    splitter->setSizes({3600, 6400});
    makeColumn(this)->addWidget(splitter);

    connect(&m_model, &RunListModel::reloaded, this, &RunsPage::showListing);
    connect(m_list->selectionModel(), &QItemSelectionModel::selectionChanged, this, &RunsPage::watchSelection);
    connect(&context.cluster, &ChosenCluster::changed, this, [this] {
        m_codeOf.clear();
        showSelection();
    });
    connect(m_filter, &QLineEdit::textChanged, &m_model, &RunListModel::setFilter);
    connect(m_actions, &RunActions::changed, this, [this](const QString &runId) {
        if (!m_model.indexOf(runId).isValid())
            return select(runId);
        m_model.reload();
    });
    connect(disk, &QPushButton::clicked, this, [this] { (new DiskDialog(m_context, this))->open(); });
    new QShortcut(Qt::Key_F2, m_list, m_actions, &RunActions::label, Qt::WidgetShortcut);
    new QShortcut(QKeySequence::Delete, m_list, m_actions, &RunActions::remove, Qt::WidgetShortcut);
    watchSelection();
}

RunsPage::~RunsPage()
{
    delete m_list; // it refers to the model
}

QPushButton *RunsPage::makeExportButton()
{
    QPushButton *button = makeButton(tr("Export…"), "export", "segment");
    auto *menu = new QMenu(button);
    for (const auto &[title, name] : {std::pair{tr("These charts as PNG…"), QString("charts.png")},
                                      {tr("These charts as SVG…"), QString("charts.svg")},
                                      {tr("Every step as CSV…"), QString("steps.csv")}})
        connect(menu->addAction(title), &QAction::triggered, this,
                [this, file = QString(name)] { exportTo(askWhereToSave(this, file)); });
    button->setMenu(menu);
    return button;
}

void RunsPage::exportTo(const QString &path)
{
    const auto report = [this, path](const Result<> &saved) {
        m_message->setMessage(saved ? Banner::Tone::Good : Banner::Tone::Bad,
                              saved ? tr("Saved as %1.").arg(path) : saved.error().text());
    };
    if (path.isEmpty())
        return;
    if (!path.endsWith(".csv", Qt::CaseInsensitive))
        return report(savePicture(*m_results->tabs().currentWidget(), path));
    m_exporting.start(
        [path, runs = m_list->selectedRuns()](const std::stop_token &) {
            return stepsAsCsv(runs).and_then([&](const QByteArray &csv) { return writeFile(path, csv); });
        },
        report);
}

void RunsPage::select(const QString &runId)
{
    m_filter->clear();
    m_wanted = runId;
    m_model.reload();
}

void RunsPage::showEvent(QShowEvent * /*event*/)
{
    m_model.reload();
}

void RunsPage::showListing()
{
    m_help->setText(m_model.hasNoRuns()
                        ? tr("Nothing has been run yet. Press Run in a lesson, or in the playground.")
                        : tr("To compare up to %1 runs, hold Ctrl and select them.").arg(charts::mostCompared));
    m_listProblem->setMessage(Banner::Tone::Bad, m_model.problem());
    if (m_list->select(m_wanted))
        m_wanted.clear();
    else if (!m_list->selectionModel()->hasSelection())
        m_list->setCurrentIndex(m_list->model()->index(0, 0));
    watchSelection();
}

void RunsPage::watchSelection()
{
    const QList<Run> selected = m_list->selectedRuns();
    m_actions->setRuns(selected);
    m_note->setText(selected.size() == 1 ? selected.first().annotation.value_or("") : QString());
    m_note->setVisible(!m_note->text().isEmpty());

    auto earlier = std::exchange(m_watchers, {});
    for (const Run &run : selected.first(std::min(selected.size(), charts::mostCompared))) {
        const auto known =
            std::ranges::find_if(earlier, [&](const auto &each) { return each && each->runId() == run.id; });
        RunWatcher &watcher = *m_watchers.emplace_back(
            known == earlier.end() ? std::make_unique<RunWatcher>(m_context.runs.store()) : std::move(*known));
        // A watcher stops when its run ends, and the run may since have been resumed or renamed.
        const RunSnapshot *shown = watcher.snapshot();
        if (known == earlier.end()) {
            watcher.watch(run.id);
            connect(&watcher, &RunWatcher::changed, this, &RunsPage::showSelection);
        } else if (shown
                   && (shown->record.spec.title != run.spec.title
                       || shown->record.summary.status != run.summary.status)) {
            watcher.refresh();
        }
    }
    showSelection();
}

void RunsPage::showSelection()
{
    QList<const RunSnapshot *> runs;
    for (const std::unique_ptr<RunWatcher> &watcher : m_watchers) {
        if (watcher->snapshot())
            runs << watcher->snapshot();
    }
    m_results->setRuns(runs);
    showCode(runs.value(0));
    m_export->setEnabled(!runs.isEmpty());
}

void RunsPage::showCode(const RunSnapshot *run)
{
    const QString id = run ? run->record.id : QString();
    if (std::exchange(m_codeOf, id) == id)
        return;
    m_rendering.cancel();
    m_results->codeTab().setFiles(JobFiles());
    if (run)
        m_rendering.start([spec = run->record.spec,
                           site = m_context.cluster.site()](const std::stop_token &) { return codeOf(spec, site); },
                          [this](const Result<JobFiles> &files) { m_results->codeTab().setFiles(files); });
}

} // namespace kindling::gui
