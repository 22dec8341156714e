#pragma once

#include "app/core/analysis/preflight/preflight.h"
#include "app/core/store/targets.h"
#include "app/viewmodels/app_context.h"
#include "app/viewmodels/progress_store.h"
#include "app/viewmodels/run_watcher.h"

namespace kindling {

/// An experiment or a script, with its target, its latest local run and its latest cluster run. Pages only show this
/// state and forward the user's actions to it.
class RunSession : public QObject
{
    Q_OBJECT

public:
    using ClusterAdapter = std::function<Result<>(RunSpec &, const Site &)>;

    struct State
    {
        QString title;
        Json settings; ///< an experiment's settings, or a script's arguments
        Target target;
        bool dry = false;
        QString localRun;
        QString clusterRun;
        bool compares = false; ///< if true, the previous local run is kept as earlierRun
        QString earlierRun;
        bool keepsEveryRun = false; ///< if true, `runs` lists them
        QStringList runs;

        /// Restores the fields that were saved, and leaves the others unchanged.
        void restore(const course::StepProgress &saved);
        void saveTo(course::StepProgress &progress) const;
    };

    const State &state() const { return m_state; }
    BackgroundRuns &runs() const { return m_context.runs; }

    /// From now on, saves each change of the state under that id. `progress` must outlive this.
    void saveChangesTo(ProgressStore &progress, const QString &id);

    /// Why nothing can be started now, why the last start failed, or why a run cannot be read.
    virtual std::optional<Error> problem() const;
    virtual bool canStart() const { return true; }
    virtual bool runsLocally() const { return true; }

    virtual const RunSnapshot *local() const { return m_local.snapshot(); }
    virtual const RunSnapshot *cluster() const { return m_cluster.snapshot(); }

    /// local() or cluster(), whichever started last.
    const RunSnapshot *latest() const;

    /// The run to draw over the local run: the cluster run, or the earlier local run if that is newer.
    const RunSnapshot *overlay() const;

    /// `adapt` makes the final changes to each request for the cluster.
    void setClusterAdapter(ClusterAdapter adapt) { m_adaptToCluster = std::move(adapt); }

    /// The same for a run on this computer.
    void setLaptopAdapter(std::function<void(RunSpec &)> adapt) { m_adaptToLaptop = std::move(adapt); }

    bool isRunning() const { return m_local.isActive(); }
    bool isRunningOnCluster() const { return m_cluster.isActive(); }

    void setTarget(const Target &target);
    void setDry(bool dry);

    /// For the next runs. `sweep` is as typed: NAME=A,B for each axis, with spaces between them.
    void setSpread(qint64 gpus, const QString &sweep);
    std::optional<qint64> gpus() const { return m_gpus; }

    /// The request for a job on the chosen cluster. This saves a script, and reads the cluster's profile again.
    Result<RunSpec> clusterRequest();

    /// For dry runs of this work on several of the target's GPUs. This saves a script.
    Result<PreflightRequest> scalingRequest();

    void run();
    void runDry();
    void runOnCluster(const RunSpec &request);
    /// Continues the local run from its last checkpoint.
    void resume();
    void stop();
    void stopOnCluster();

    /// Submits the job that preflight held back: anyway, or with the data that it lacked.
    void submitHeldBack(bool sendsData);

    /// Call this after a change, in the session or outside it.
    virtual void revalidate();

signals:
    void stateChanged();
    void resultsChanged();
    /// problem() has changed, though neither the state nor the results have.
    void problemChanged();

protected:
    RunSession(AppContext &context, State state, QObject *parent);

    /// The request has no target yet.
    virtual Result<RunSpec> makeRequest() = 0;
    virtual void started() {}

    Json &settings() { return m_state.settings; }
    ChosenCluster &chosenCluster() const { return m_context.cluster; }
    /// Makes `request` a job for that site. It touches no file.
    Result<RunSpec> asJob(RunSpec request, const Site &site) const;

private:
    Result<RunSpec> makeSpreadRequest();
    void start(const Result<RunSpec> &request, RunWatcher &watcher, QString &runId);

    AppContext &m_context;
    State m_state;
    std::optional<qint64> m_gpus; ///< if there are several
    QString m_sweep;
    std::optional<Error> m_startProblem;
    RunWatcher m_local;
    RunWatcher m_cluster;
    RunWatcher m_earlier;
    ClusterAdapter m_adaptToCluster;
    std::function<void(RunSpec &)> m_adaptToLaptop;
};

} // namespace kindling
