#include "app/gui/lesson/requirements_view.h"

#include "app/gui/controls/widgets.h"

namespace kindling::gui {

QWidget *makeRequirementsView(StepSession &session)
{
    const course::RunExercise *exercise = session.step().runExercise();
    if (!exercise)
        return nullptr;
    QStringList requirements;
    std::ranges::transform(exercise->requiredRuns, std::back_inserter(requirements), &course::RequiredRun::request);
    if (const QStringList ofGoal = exercise->goal.requirements(); ofGoal.size() >= 3)
        requirements << ofGoal;
    if (requirements.isEmpty())
        return nullptr;
    auto *frame = new QFrame;
    frame->setObjectName("requirementList");
    setRole(frame, "callout");
    QBoxLayout *column = makeColumn(frame, {14, 10, 14, 10}, 4);
    column->addWidget(makeLabel(Tr::tr("To pass"), "heading"));
    QList<QLabel *> marks;
    for (const QString &requirement : requirements) {
        QLabel *mark = marks.emplace_back(makeLabel());
        mark->setFixedWidth(mark->fontMetrics().height() + 4);
        QBoxLayout *row = makeRow(nullptr, {}, 4);
        row->addWidget(mark, 0, Qt::AlignTop);
        row->addWidget(makeMessageLabel(requirement), 1);
        column->addLayout(row);
    }
    const auto showVerdict = [&session, marks, runs = exercise->requiredRuns.size()] {
        const QList<bool> met = session.verdict().value_or(course::GoalResult()).met;
        for (const auto &[index, mark] : std::views::enumerate(marks)) {
            const bool isJudged = index < met.size() && (index >= runs || met[index]); // a run to come is no failure
            mark->setText(QChar(!isJudged ? 0x25CB : met[index] ? 0x2713 : 0x2717));
            mark->setAccessibleName(!isJudged ? Tr::tr("Not tried") : met[index] ? Tr::tr("Met") : Tr::tr("Not met"));
            setRole(mark, !isJudged ? "quiet" : met[index] ? "met" : "unmet");
        }
    };
    QObject::connect(&session, &StepSession::changed, frame, showVerdict);
    showVerdict();
    return frame;
}

} // namespace kindling::gui
