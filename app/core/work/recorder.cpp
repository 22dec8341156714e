#include "app/core/work/recorder.h"

namespace kindling {

Result<> Recorder::update(Status status, const std::optional<QString> &activity)
{
    if (!catchUp() && status == m_record.run.status && activity == m_record.activity)
        return {};
    m_record.run = folded();
    m_record.run.status = status;
    m_record.run.cause.reset();
    m_record.run.message.reset();
    m_record.activity = activity;
    return m_folder.save(m_record);
}

std::optional<FinishedEvent> Recorder::reportedEnd()
{
    catchUp();
    return m_end;
}

void Recorder::forgetReportedEnd()
{
    catchUp();
    m_end.reset();
}

Result<RunRecord> Recorder::finish(const FinishedEvent &end)
{
    if (reportedEnd() != end)
        KINDLING_TRY(m_folder.append(end));
    catchUp();
    m_record.run = folded();
    m_record.activity.reset();
    KINDLING_TRY(m_folder.save(m_record));
    m_folder.forgetCancelRequest();
    return m_record;
}

bool Recorder::catchUp()
{
    return m_events.readNew([this](const Event &event) {
        m_fold.apply(event);
        if (const auto *end = std::get_if<FinishedEvent>(&event))
            m_end = *end;
        else if (!std::holds_alternative<NoteEvent>(event))
            m_end.reset();
    });
}

Run Recorder::folded() const
{
    Run run = m_fold.run();
    if (m_record.experiment) // the probe cannot know it
        run.totalSteps = m_record.experiment->totalSteps();
    return run;
}

} // namespace kindling
