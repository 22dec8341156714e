#pragma once

#include "app/core/live/background_runs.h"
#include "app/core/live/run_watcher.h"
#include "app/core/render/job_files.h"
#include "protocol/knob.h"

namespace kindling {

/// An experiment that is being tried: its knobs, its place, its latest run here and its latest on the cluster. Pages
/// only show this and forward to it.
class ExperimentSession final : public QObject
{
    Q_OBJECT

public:
    struct State
    {
        QString title;
        Json settings;
        Place place;
        bool dry = false;
        QString localRun;
        QString clusterRun;
    };

    /// A session that `predicts` answers every change of a knob with a dry run, on a virtual GPU.
    ExperimentSession(BackgroundRuns &runs, State state, bool predicts, QObject *parent = nullptr);

    const State &state() const { return m_state; }
    Result<Experiment> experiment() const;
    Result<JobFiles> jobFiles() const;

    /// Why nothing can be started now, or why the last start failed.
    std::optional<Error> problem() const;

    /// The latest of the local run and the prediction.
    const RunSnapshot *local() const { return m_prediction ? &*m_prediction : m_local.snapshot(); }
    const RunSnapshot *cluster() const { return m_prediction ? nullptr : m_cluster.snapshot(); }
    bool isRunning() const { return m_local.isActive(); }
    bool isRunningOnCluster() const { return m_cluster.isActive(); }

    void setKnob(const Knob &knob, const Json &value);
    void setPlace(const Place &place);
    void setDry(bool dry);

    /// Knobs by their keys, and "card" for a virtual GPU: what a Fix changes.
    void apply(const Json &changes);

    void run();
    void runDry();
    void runOnCluster();
    void stop();
    void stopOnCluster();

    /// After something outside has changed, such as a data set having arrived.
    void reconsider();

signals:
    void stateChanged();
    void resultsChanged();

private:
    slurm::Resources resources() const;
    void start(const Place &place, RunWatcher &watcher, QString &runId);
    void predictNow();

    BackgroundRuns &m_runs;
    State m_state;
    bool m_predicts;
    std::optional<Error> m_startProblem;
    RunWatcher m_local;
    RunWatcher m_cluster;
    std::optional<RunSnapshot> m_prediction;
    LatestTask m_predicting;
    bool m_predictionIsBehind = false;
};

} // namespace kindling
