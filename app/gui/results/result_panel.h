#pragma once

#include "app/gui/charts/run_charts.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QTabWidget;

namespace kindling {
class BackgroundRuns;
class ExperimentSession;
class RunSession;
} // namespace kindling

namespace kindling::gui {

class CapacityBar;
class ChartWidget;
class CodeTab;
class CodeView;
class ComparisonView;
class DiagnosisView;
class FilesView;
class LayerTable;
class MetricsView;
class RunStatus;
class TasksView;
class TimelineView;

/// Shows a run's status, charts, code and log, with other runs drawn over it.
class ResultPanel final : public QWidget
{
    Q_OBJECT

public:
    explicit ResultPanel(BackgroundRuns &runs);

    /// Any of them may be null.
    void setRuns(const QList<const RunSnapshot *> &runs);

    /// Shows the session's runs from now on, and an experiment's code and layers too.
    void follow(RunSession &session);

    /// Shows the recording in place of the session's second run. `std::nullopt` restores that run.
    void setRecording(std::optional<RunSnapshot> recording);

    CodeTab &codeTab() const { return *m_code; }
    /// Opens one of course::resultTabs(), now or when a run first has something for it.
    void preferTab(const QString &name);
    QTabWidget &tabs() const { return *m_tabs; }

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void addTab(const QString &title, const QList<std::pair<QWidget *, int>> &parts);
    /// Returns true if the tab was hidden, and now is not.
    bool offerTab(QWidget *page, bool isOffered);
    void showSession();
    void refresh();
    void refreshTasks();
    charts::Runs withAllTasks(const charts::Runs &runs) const;
    void refreshStatuses(const QList<const RunSnapshot *> &runs);
    void refreshFiles();
    void refreshLog();
    void refreshDiagnosis();

    std::vector<std::optional<RunSnapshot>> m_runs; ///< with the chosen task in place of its sweep
    std::vector<std::optional<RunSnapshot>> m_wholeRuns;
    const RunSession *m_session = nullptr;
    std::optional<RunSnapshot> m_recording;
    std::array<RunStatus *, 2> m_statuses;
    QTabWidget *m_tabs;
    QLabel *m_memoryText;
    CapacityBar *m_capacity;
    ChartWidget *m_memoryInStep;
    ChartWidget *m_memoryOverRun;
    QLabel *m_layersText;
    LayerTable *m_layers;
    QLabel *m_speedText;
    ChartWidget *m_speed;
    TimelineView *m_timeline;
    ChartWidget *m_loss;
    ChartWidget *m_scale;
    CodeTab *m_code;
    QComboBox *m_logChoice;
    CodeView *m_log;
    DiagnosisView *m_diagnosis;
    TasksView *m_tasks;
    MetricsView *m_metrics;
    FilesView *m_files;
    ComparisonView *m_comparison;
    QWidget *m_diagnosisTab = nullptr;
    QWidget *m_preferredPage = nullptr;
};

} // namespace kindling::gui
