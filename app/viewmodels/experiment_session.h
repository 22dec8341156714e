#pragma once

#include "app/core/execution/job_files.h"
#include "app/core/store/presets.h"
#include "app/viewmodels/run_session.h"
#include "protocol/setting.h"

namespace kindling {

class ExperimentSession final : public RunSession
{
    Q_OBJECT

public:
    /// With `predicts`, every change of a setting starts a dry run, if the target is a virtual GPU.
    ExperimentSession(AppContext &context, State state, bool predicts, QObject *parent = nullptr);

    Result<Experiment> experiment() const;
    /// The files for the chosen cluster. They are rendered on another thread, soon after each change.
    const Result<JobFiles> &jobFiles() const { return m_jobFiles; }

    std::optional<Error> problem() const override;
    bool canStart() const override { return !validationError(); }

    /// The local run or the prediction, whichever is newer.
    const RunSnapshot *local() const override { return m_prediction ? &*m_prediction : RunSession::local(); }
    const RunSnapshot *cluster() const override { return m_prediction ? nullptr : RunSession::cluster(); }

    void applySetting(const Setting &setting, const Json &value);

    /// Applies the changes of a Fix. Each key is a setting's key, or "card" for a virtual GPU.
    void apply(const Json &changes);

    /// Replaces every setting, and the target.
    void load(const Preset &preset);

    void revalidate() override;

signals:
    void jobFilesChanged();

protected:
    Result<RunSpec> makeRequest() override;
    void started() override;

private:
    std::optional<Error> validationError() const;
    void checkData();
    void renderJobFiles();
    void predictNow();

    bool m_predicts;
    std::optional<std::pair<DataKind, Error>> m_missingData; ///< as of the latest check
    LatestTask m_checkingData;
    Result<JobFiles> m_jobFiles;
    LatestTask m_rendering;
    std::optional<RunSnapshot> m_prediction;
    std::optional<Error> m_predictionError;
    LatestTask m_predicting;
    bool m_predictionIsOutdated = false;
};

} // namespace kindling
