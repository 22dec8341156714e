#pragma once

#include "app/core/analysis/preflight/preflight.h"
#include "app/core/store/notebook.h"
#include "app/viewmodels/run_session.h"
#include "app/viewmodels/script_file.h"

namespace kindling {

/// A Python script or a batch script that the user edits and runs.
class ScriptSession final : public RunSession
{
    Q_OBJECT

public:
    /// `toRun` is the file to run, if that is not the edited file.
    ScriptSession(AppContext &context, State state, std::unique_ptr<ScriptFile> file, const QString &toRun = {});

    ScriptFile &file() const { return *m_file; }
    bool runsLocally() const override
    {
        return m_toRun.endsWith(".py", Qt::CaseInsensitive) || notebook::isOne(m_toRun);
    }

    /// Another file of the project. Like the script, it is saved before each run.
    Result<ScriptFile *> openOtherFile(const QString &path);
    void closeOtherFile(const ScriptFile &file);

    /// As they would be typed in a shell.
    QString arguments() const;
    void setArguments(const QString &arguments);

    /// The lint findings of a batch script, for the chosen cluster.
    slurm::Findings findings() const;
    /// Hides them until the script has been sent to the cluster, for an exercise whose point is to find them.
    void setHidesFindings(bool hides) { m_hidesFindings = hides; }

    /// The request uses the local target's GPU and the chosen cluster. This saves the script.
    Result<PreflightRequest> preflightRequest();

protected:
    Result<RunSpec> makeRequest() override;

private:
    std::unique_ptr<ScriptFile> m_file;
    std::vector<std::unique_ptr<ScriptFile>> m_otherFiles;
    QString m_toRun;
    bool m_hidesFindings = false;
};

} // namespace kindling
