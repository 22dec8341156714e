#include "app/gui/lesson/exercise_view.h"

#include "app/gui/controls/widgets.h"
#include "base/installation.h"

namespace kindling::gui {

QString OpenStep::folder() const
{
    QStringList parts{"work", course.id, step.id.section('/', 0, 0), step.id.section('/', 1)};
    return installation::home(parts.replaceInStrings(QRegularExpression(R"(\A\.|:)"), "_").join('/'));
}

QBoxLayout &ExerciseView::addControls(QBoxLayout &footer)
{
    QBoxLayout *row = makeRow(nullptr);
    row->addStretch();
    footer.addLayout(row);
    return *row;
}

} // namespace kindling::gui
