#pragma once

#include "app/core/live/experiment_session.h"
#include "lessons/course/progress.h"

#include <QWidget>

namespace kindling::gui {

/// Any experiment on any card. Its knobs and its latest runs are kept with the student's progress.
class PlaygroundPage final : public QWidget
{
    Q_OBJECT

public:
    PlaygroundPage(course::Progress &progress, BackgroundRuns &runs);
    ~PlaygroundPage() override;

signals:
    void failed(const QString &message);

private:
    void save();

    course::Progress &m_progress;
    ExperimentSession *m_session;
    QTimer m_unsaved;
};

} // namespace kindling::gui
