#include "lessons/course/progress.h"

#include "base/file_lock.h"
#include "base/files.h"
#include "base/installation.h"

#include <QDateTime>
#include <QFileInfo>

namespace kindling::course {

QString Progress::fileOf(const QString &courseId)
{
    return installation::home("progress/" + courseId + ".json");
}

Result<> Progress::load()
{
    if (!QFile::exists(m_file))
        return {};
    auto stored = readStored<State>(m_file);
    if (stored) {
        m_state = *std::move(stored);
        return {};
    }
    Error error = stored.error();
    const QString kept = m_file + ".damaged-" + QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss");
    if (error.kind == Error::Kind::Storage && QFile::rename(m_file, kept))
        error.nextStep = Tr::tr("It was kept as %1.").arg(kept);
    return std::unexpected(error);
}

StepProgress Progress::step(const QString &id) const
{
    const auto found = m_state.steps.find(id.toStdString());
    return found == m_state.steps.end() ? StepProgress() : found->second;
}

Result<> Progress::setCurrentStep(const QString &id)
{
    return save([&](State &state) { state.current = id; });
}

Result<> Progress::update(const QString &id, const std::function<void(StepProgress &)> &change)
{
    return save([&](State &state) { change(state.steps[id.toStdString()]); });
}

Result<> Progress::save(const std::function<void(State &)> &change)
{
    const auto lock =
        makeFolder(QFileInfo(m_file).path()).and_then([this] { return FileLock::wait(m_file + ".lock"); });
    const Result<> loaded = lock ? load() : std::unexpected(lock.error());
    change(m_state);
    KINDLING_TRY(loaded);
    return writeJson(m_file, m_state);
}

} // namespace kindling::course
