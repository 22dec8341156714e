#include "app/viewmodels/script_session.h"

#include "app/core/store/cards.h"
#include "base/programs.h"

namespace kindling {

ScriptSession::ScriptSession(AppContext &context, State state, std::unique_ptr<ScriptFile> file, const QString &toRun)
    : RunSession(context, std::move(state), nullptr),
      m_file(std::move(file)),
      m_toRun(toRun.isEmpty() ? m_file->path() : toRun)
{}

Result<ScriptFile *> ScriptSession::openOtherFile(const QString &path)
{
    KINDLING_ASSIGN(std::unique_ptr<ScriptFile> file, ScriptFile::open(path));
    return m_otherFiles.emplace_back(std::move(file)).get();
}

void ScriptSession::closeOtherFile(const ScriptFile &file)
{
    std::erase_if(m_otherFiles, [&](const std::unique_ptr<ScriptFile> &other) { return other.get() == &file; });
}

QString ScriptSession::arguments() const
{
    const Json &saved = state().settings;
    return saved.contains("arguments") ? plainText(saved["arguments"]) : QString();
}

void ScriptSession::setArguments(const QString &arguments)
{
    settings() = {{"arguments", arguments}};
    revalidate();
}

slurm::Findings ScriptSession::findings() const
{
    if (m_file->isPython() || m_toRun != m_file->path() || (m_hidesFindings && state().clusterRun.isEmpty()))
        return {};
    const Result<Site> &site = chosenCluster().site();
    slurm::Destination destination = site ? site->destination() : slurm::Destination();
    destination.hasFolder = slurm::foldersBeside(m_file->path());
    return slurm::lint(m_file->bytes(), destination);
}

Result<PreflightRequest> ScriptSession::preflightRequest()
{
    KINDLING_ASSIGN(const RunSpec request, makeRequest());
    KINDLING_ASSIGN(const Card defaultCard, findCard("l40s", {}));
    KINDLING_ASSIGN(const Site site, chosenCluster().site());
    PreflightRequest wanted = PreflightRequest::of(request);
    wanted.card = cardOf(state().target).value_or(defaultCard);
    wanted.site = site;
    wanted.cardIsDefault = request.isBatchScript();
    if (!request.isBatchScript())
        wanted.resources.gpus = gpus();
    return wanted;
}

Result<RunSpec> ScriptSession::makeRequest()
{
    KINDLING_TRY(m_file->synchronise());
    for (const std::unique_ptr<ScriptFile> &other : m_otherFiles)
        KINDLING_TRY(other->synchronise());
    return specFromFile(m_toRun, {}, splitWords(arguments()));
}

} // namespace kindling
