#include "app/gui/lesson/lesson_page.h"

#include "app/gui/controls/widgets.h"
#include "app/gui/lesson/step_view.h"

#include <QApplication>

namespace kindling::gui {

LessonPage::LessonPage(const course::Course &course, course::Progress &progress, BackgroundRuns &runs)
    : m_course(course), m_progress(progress), m_runs(runs)
{
    setObjectName("lessonPage");
    makeColumn(this);
}

void LessonPage::open(const QString &stepId)
{
    const QList<const course::Step *> steps = m_course.steps();
    if (steps.isEmpty() || (m_view && stepId == m_current))
        return;
    const auto found = std::ranges::find(steps, stepId, &course::Step::id);
    const course::Step &step = found == steps.end() ? *steps.first() : **found;
    m_current = step.id;

    const bool hadFocus = isAncestorOf(QApplication::focusWidget());
    delete m_view;
    m_view = new StepView(m_course, step, m_progress, m_runs);
    layout()->addWidget(m_view);
    if (hadFocus)
        m_view->nextInFocusChain()->setFocus();

    // Queued, because moving deletes the button that asked.
    connect(m_view, &StepView::backRequested, this, [this] { move(-1); }, Qt::QueuedConnection);
    connect(m_view, &StepView::nextRequested, this, [this] { move(+1); }, Qt::QueuedConnection);
    connect(m_view, &StepView::progressChanged, this, &LessonPage::changed);
    connect(m_view, &StepView::failed, this, &LessonPage::failed);
    if (const Result<> saved = m_progress.setCurrentStep(m_current); !saved)
        emit failed(saved.error().text());
    emit changed();
}

void LessonPage::move(qsizetype offset)
{
    const QList<const course::Step *> steps = m_course.steps();
    const qsizetype index = std::ranges::find(steps, m_current, &course::Step::id) - steps.begin() + offset;
    if (index >= steps.size())
        emit finished();
    else if (index >= 0)
        open(steps[index]->id);
}

} // namespace kindling::gui
