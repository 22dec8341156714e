#include "app/gui/results/result_panel.h"

#include "app/core/analysis/advice.h"
#include "app/core/analysis/summary.h"
#include "app/gui/charts/capacity_bar.h"
#include "app/gui/charts/chart_widget.h"
#include "app/gui/charts/run_charts.h"
#include "app/gui/controls/code_view.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/results/code_tab.h"
#include "app/gui/results/comparison_view.h"
#include "app/gui/results/diagnosis_view.h"
#include "app/gui/results/files_view.h"
#include "app/gui/results/layer_table.h"
#include "app/gui/results/metrics_view.h"
#include "app/gui/results/run_status.h"
#include "app/gui/results/tasks_view.h"
#include "app/gui/results/timeline_view.h"
#include "app/gui/theme/theme.h"
#include "app/viewmodels/experiment_session.h"

#include <QComboBox>
#include <QTabWidget>

namespace kindling::gui {
namespace {

QString nameOf(const RunSnapshot &run, const charts::Runs &runs)
{
    const QString name = charts::legendName(run, runs);
    return name.contains('=') || runs.size() > 2 ? name : name.left(1).toUpper() + name.mid(1);
}

/// Shows one line for each run whose description is not empty.
void describeEach(QLabel *label, const charts::Runs &runs, QString (*describe)(const Run &))
{
    QStringList lines;
    for (const RunSnapshot *run : runs.size() <= 2 ? runs : charts::Runs()) { // more would leave no room for the chart
        if (const QString text = describe(run->record); !text.isEmpty())
            lines << (runs.size() > 1 || run->isRecording ? nameOf(*run, runs) + ": " + text : text);
    }
    label->setText(lines.join('\n'));
    label->setVisible(!lines.isEmpty());
}

/// True for a failure after which another run has succeeded.
bool isOutdated(const Run &run, const charts::Runs &runs)
{
    return run.summary.status == Status::Failed && std::ranges::any_of(runs, [&](const RunSnapshot *other) {
               return other->record.summary.status == Status::Succeeded && other->record.created > run.created
                      && !other->isRecording && !other->isPrediction;
           });
}

void setOptionalSpec(ChartWidget *chart, const ChartSpec &spec)
{
    chart->setSpec(spec);
    chart->setVisible(std::ranges::any_of(spec.series, [](const auto &series) { return series.points.size() > 1; }));
}

} // namespace

ResultPanel::ResultPanel(BackgroundRuns &runs)
    : m_statuses{new RunStatus("firstStatus", runs), new RunStatus("secondStatus", runs)},
      m_tabs(new QTabWidget),
      m_memoryText(makeLabel()),
      m_capacity(new CapacityBar),
      m_memoryInStep(new ChartWidget("memoryInStep")),
      m_memoryOverRun(new ChartWidget("memoryOverRun")),
      m_layersText(makeLabel({}, "quiet")),
      m_layers(new LayerTable),
      m_speedText(makeLabel()),
      m_speed(new ChartWidget("speed")),
      m_timeline(new TimelineView),
      m_loss(new ChartWidget("loss")),
      m_scale(new ChartWidget("scale")),
      m_code(new CodeTab),
      m_logChoice(new QComboBox),
      m_log(new CodeView(CodeView::Content::Log)),
      m_diagnosis(new DiagnosisView),
      m_tasks(new TasksView),
      m_metrics(new MetricsView),
      m_files(new FilesView),
      m_comparison(new ComparisonView)
{
    setRole(this, "results");
    m_tabs->setObjectName("resultTabs");
    m_logChoice->setObjectName("logChoice");
    m_logChoice->setAccessibleName(tr("Whose log"));
    m_log->setObjectName("log");
    m_log->setAccessibleName(tr("Log"));
    m_log->setPlaceholderText(tr("What the run prints appears here."));

    addTab(tr("Memory"), {{m_memoryText, 0}, {m_capacity, 0}, {m_memoryInStep, 5}, {m_memoryOverRun, 3}});
    addTab(tr("Layers"), {{m_layersText, 0}, {m_layers, 1}});
    addTab(tr("Speed"), {{m_speedText, 0}, {m_speed, 1}});
    m_tabs->addTab(m_timeline, tr("Timeline"));
    addTab(tr("Loss"), {{m_loss, 5}, {m_scale, 3}});
    m_tabs->addTab(m_code, tr("Code"));
    addTab(tr("Log"), {{m_logChoice, 0}, {m_log, 1}});

    auto *explanation = new QWidget;
    QBoxLayout *explanationColumn = makeColumn(explanation, {0, 10, 0, 0});
    explanationColumn->addWidget(m_diagnosis);
    explanationColumn->addStretch();
    m_diagnosisTab = makeScrolling(explanation, Tr::tr("Diagnosis"));
    m_tabs->addTab(m_diagnosisTab, tr("Why"));
    m_tabs->addTab(m_tasks, tr("Tasks"));
    m_tabs->addTab(m_metrics, tr("Metrics"));
    m_tabs->addTab(m_files, tr("Files"));
    m_tabs->addTab(m_comparison, tr("Compare"));

    QBoxLayout *column = makeColumn(this, {20, 14, 20, 12}, 6);
    column->addWidget(m_statuses[0]);
    column->addWidget(m_statuses[1]);
    column->addWidget(m_tabs, 1);

    connect(m_tasks, &TasksView::chosenTaskChanged, this, &ResultPanel::refresh);
    connect(m_metrics, &MetricsView::choiceChanged, this, &ResultPanel::refresh);
    for (const RunStatus *status : m_statuses)
        connect(status, &RunStatus::filesRequested, this, [this] { m_tabs->setCurrentWidget(m_files); });
    connect(m_logChoice, &QComboBox::activated, this, &ResultPanel::refreshLog);
    connect(m_tabs, &QTabWidget::currentChanged, this, &ResultPanel::refreshLog);
    connect(&Theme::instance(), &Theme::changed, this, &ResultPanel::refresh);
    refresh();
}

void ResultPanel::resizeEvent(QResizeEvent * /*event*/)
{
    refresh();
}

void ResultPanel::addTab(const QString &title, const QList<std::pair<QWidget *, int>> &parts)
{
    auto *page = new QWidget;
    QBoxLayout *column = makeColumn(page, {0, 10, 0, 0});
    for (const auto &[widget, stretch] : parts)
        column->addWidget(widget, stretch);
    m_tabs->addTab(page, title);
}

void ResultPanel::follow(RunSession &session)
{
    m_session = &session;
    connect(&session, &RunSession::resultsChanged, this, &ResultPanel::showSession);
    showSession();

    auto *experiment = qobject_cast<ExperimentSession *>(&session);
    m_tabs->setTabVisible(m_tabs->indexOf(m_code), experiment != nullptr);
    m_tabs->setTabVisible(m_tabs->indexOf(m_layers->parentWidget()), experiment != nullptr);
    if (!experiment)
        return;
    const auto showCode = [this, experiment] { m_code->setFiles(experiment->jobFiles()); };
    connect(experiment, &ExperimentSession::jobFilesChanged, this, showCode);
    showCode();
}

void ResultPanel::setRecording(std::optional<RunSnapshot> recording)
{
    m_recording = std::move(recording);
    showSession();
}

void ResultPanel::showSession()
{
    setRuns({m_session->local(), m_recording ? &*m_recording : m_session->overlay()});
}

void ResultPanel::setRuns(const QList<const RunSnapshot *> &runs)
{
    m_wholeRuns.resize(runs.size());
    for (const auto &[index, run] : std::views::enumerate(runs)) {
        if (m_logChoice->count() <= index)
            m_logChoice->addItem({});
        const std::optional<RunSnapshot> &before = m_wholeRuns[index];
        if (run && (!before || run->record.id != before->record.id)) // show the newer run's log
            m_logChoice->setCurrentIndex(static_cast<int>(index));
        m_wholeRuns[index] = run ? std::optional(*run) : std::nullopt;
    }
    while (m_logChoice->count() > runs.size())
        m_logChoice->removeItem(m_logChoice->count() - 1);
    refresh();
}

void ResultPanel::preferTab(const QString &name)
{
    const QHash<QString, QWidget *> pages{{"memory", m_capacity->parentWidget()},
                                          {"layers", m_layers->parentWidget()},
                                          {"speed", m_speed->parentWidget()},
                                          {"timeline", m_timeline},
                                          {"loss", m_loss->parentWidget()},
                                          {"code", m_code},
                                          {"log", m_log->parentWidget()},
                                          {"metrics", m_metrics},
                                          {"files", m_files}};
    m_preferredPage = pages.value(name, m_speed->parentWidget());
    m_tabs->setCurrentWidget(m_tabs->isTabVisible(m_tabs->indexOf(m_preferredPage)) ? m_preferredPage : pages["log"]);
}

bool ResultPanel::offerTab(QWidget *page, bool isOffered)
{
    const int index = m_tabs->indexOf(page);
    if (m_tabs->isTabVisible(index) == isOffered)
        return false;
    if (const int preferred = m_tabs->indexOf(m_preferredPage); m_tabs->currentIndex() == index)
        m_tabs->setCurrentIndex(page != m_preferredPage && m_tabs->isTabVisible(preferred) ? preferred : 0);
    m_tabs->setTabVisible(index, isOffered);
    if (isOffered && page == m_preferredPage)
        m_tabs->setCurrentIndex(index);
    return isOffered;
}

void ResultPanel::refreshTasks()
{
    m_runs = m_wholeRuns;
    std::optional<RunSnapshot> *sweep = nullptr;
    for (auto &run : m_runs) {
        if (run && !run->record.tasks.isEmpty() && (!sweep || run->record.created > (*sweep)->record.created))
            sweep = &run;
    }
    if (offerTab(m_tasks, sweep != nullptr))
        m_tabs->setCurrentWidget(m_tasks);
    if (!sweep)
        return;
    const RunSnapshot whole = sweep->value_or(RunSnapshot());
    m_tasks->setRun(whole);
    if (const auto task = whole.tasks.find(m_tasks->chosenTask().value_or(whole.record.tasks.first().index));
        task != whole.tasks.end())
        *sweep = *task->second;
}

/// The tasks of a sweep that is shown alone, until one of them is chosen.
charts::Runs ResultPanel::withAllTasks(const charts::Runs &runs) const
{
    charts::Runs tasks;
    for (const std::optional<RunSnapshot> &whole : m_wholeRuns) {
        if (!whole || runs.size() > 1 || m_tasks->chosenTask())
            continue;
        for (const auto &task : whole->tasks | std::views::values | std::views::take(charts::mostCompared))
            tasks << task.get();
    }
    return tasks.isEmpty() ? runs : tasks;
}

void ResultPanel::refresh()
{
    refreshTasks();
    charts::Runs runs;
    for (const auto &run : m_runs) {
        if (run)
            runs << &*run;
    }
    refreshStatuses(runs);
    const RunSnapshot *leading = runs.value(0);

    describeEach(m_memoryText, runs, [](const Run &record) {
        return (summary::memory(record) + ' ' + advice::predictionAgainstMeasurement(record)).trimmed();
    });
    m_capacity->setRun(leading ? leading->record.summary : Summary());
    m_memoryInStep->setSpec(charts::memoryInStep(leading));
    // With room for one chart, a run of many steps shows whether its memory grows.
    const bool hasRoomForTwo = !isVisible() || height() > 480;
    const bool showsRun = leading && !leading->isPrediction && (hasRoomForTwo || leading->record.summary.steps > 10);
    setOptionalSpec(m_memoryOverRun, showsRun ? charts::memoryOverRun(runs) : ChartSpec());
    m_memoryInStep->setVisible((hasRoomForTwo && runs.size() <= 2) || m_memoryOverRun->isHidden());
    m_capacity->setVisible(runs.size() <= 2 && leading && leading->record.summary.capacityBytes);

    m_layers->setLayers(leading ? leading->curves.layers : std::vector<LayerBytes>());
    m_layersText->setText(m_layers->topLevelItemCount() > 0
                              ? tr("What each layer held at the peak. Click a heading to sort.")
                              : tr("Run an experiment here to see what each layer holds at the peak."));

    describeEach(m_speedText, runs,
                 [](const Run &record) { return (summary::speed(record) + ' ' + advice::gpuUse(record)).trimmed(); });
    m_speed->setSpec(charts::speed(runs));
    // A real GPU's measurement says more than an estimate.
    const auto timed = std::ranges::max_element(runs, {}, [](const RunSnapshot *run) {
        const Summary &summary = run->record.summary;
        return std::pair(summary.typicalStep.has_value(), !summary.stepSeconds.estimated);
    });
    m_timeline->setRun(leading ? &(*timed)->record : nullptr, runs.size() > 1 ? nameOf(**timed, runs) : QString());
    m_loss->setSpec(charts::loss(runs));
    setOptionalSpec(m_scale, charts::gradientScale(runs));

    offerTab(m_metrics, m_metrics->setRuns(withAllTasks(runs)));
    m_comparison->setRuns(m_session ? charts::Runs() : runs);
    offerTab(m_comparison, m_comparison->topLevelItemCount() > 0);
    refreshFiles();

    m_logChoice->setVisible(runs.size() > 1);
    for (qsizetype index = 0; runs.size() > 1 && index < runs.size(); ++index)
        m_logChoice->setItemText(static_cast<int>(index), nameOf(*runs[index], runs));
    refreshLog();
    refreshDiagnosis();
}

void ResultPanel::refreshStatuses(const charts::Runs &runs)
{
    const bool areAlike = runs.size() > 1 && runs[0]->record.spec.isOnCluster() == runs[1]->record.spec.isOnCluster();
    for (const auto &[index, status] : std::views::enumerate(m_statuses)) {
        // The Compare tab has the statuses of more than two.
        const bool isShown = runs.size() <= 2 && index < std::ssize(m_wholeRuns) && m_wholeRuns[index];
        const RunSnapshot *run = isShown ? &*m_wholeRuns[index] : nullptr;
        status->setRun(run, run && areAlike ? nameOf(*runs[index], runs) : QString(),
                       run && m_session && isOutdated(run->record, runs));
    }
}

void ResultPanel::refreshFiles()
{
    // A task on a cluster has no files of its own: they are the sweep's.
    const RunSnapshot *newest = nullptr;
    for (const auto &[chosen, whole] : std::views::zip(m_runs, m_wholeRuns)) {
        const std::optional<RunSnapshot> &run = chosen && !chosen->outputs.isEmpty() ? chosen : whole;
        if (run && !run->outputs.isEmpty() && (!newest || run->record.created > newest->record.created))
            newest = &*run;
    }
    if (newest)
        m_files->setRun(*newest);
    offerTab(m_files, newest != nullptr);
}

void ResultPanel::refreshDiagnosis()
{
    charts::Runs runs;
    const Run *failed = nullptr;
    for (const auto &run : m_runs) {
        if (run)
            runs << &*run;
        if (run && run->record.diagnosis && (!failed || run->record.created > failed->created))
            failed = &run->record;
    }
    if (failed && m_session && isOutdated(*failed, runs))
        failed = nullptr;
    const bool appears = offerTab(m_diagnosisTab, failed != nullptr) && runs.size() <= 2;
    if (failed)
        m_diagnosis->setDiagnosis(failed->diagnosis.value_or(Diagnosis()), failed->failingFile());
    if (appears && m_tabs->currentWidget() != m_tasks
        && (!failed->summary.ranOutOfGpuMemory() || failed->wasHeldBack())) // the memory chart is clearer
        m_tabs->setCurrentWidget(m_diagnosisTab);
}

void ResultPanel::refreshLog()
{
    if (!m_tabs->currentWidget()->isAncestorOf(m_log))
        return;
    const int chosen = m_logChoice->currentIndex();
    const auto first = std::ranges::find_if(m_runs, &std::optional<RunSnapshot>::has_value);
    const RunSnapshot *shown = chosen >= 0 && m_runs.at(chosen) ? &*m_runs.at(chosen)
                               : first != m_runs.end()          ? &**first
                                                                : nullptr;
    m_log->setText(shown ? shown->logTail : QString());
}

} // namespace kindling::gui
