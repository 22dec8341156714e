#pragma once

#include "app/core/live/background_runs.h"
#include "lessons/course/course.h"
#include "lessons/course/progress.h"

#include <QWidget>

namespace kindling::gui {

class StepView;

/// The course, a step at a time.
class LessonPage final : public QWidget
{
    Q_OBJECT

public:
    LessonPage(const course::Course &course, course::Progress &progress, BackgroundRuns &runs);

    /// An id that the course does not have opens its first step.
    void open(const QString &stepId);
    QString currentStep() const { return m_current; }

signals:
    /// Another step is shown, or this one's progress has changed.
    void changed();
    void finished();
    void failed(const QString &message);

private:
    void move(qsizetype offset);

    const course::Course &m_course;
    course::Progress &m_progress;
    BackgroundRuns &m_runs;
    QString m_current;
    StepView *m_view = nullptr;
};

} // namespace kindling::gui
