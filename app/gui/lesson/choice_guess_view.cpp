#include "app/gui/lesson/choice_guess_view.h"

#include "app/gui/controls/widgets.h"

#include <QComboBox>

namespace kindling::gui {

QWidget *makeChoiceGuessView(StepSession &session, const course::GuessPrompt &prediction)
{
    auto *choices = new QComboBox;
    choices->setObjectName("guessChoice");
    choices->setAccessibleName(prediction.question);
    choices->setPlaceholderText(Tr::tr("Guess"));
    choices->addItems(prediction.choices);
    choices->setCurrentIndex(qRound(std::clamp(session.progress().guess.value_or(-1), -1.0, 100.0)));
    QLabel *outcome = makeLabel({}, "heading");
    outcome->setObjectName("guessResult");

    auto *view = new QWidget;
    QBoxLayout *row = makeRow(nullptr);
    row->addWidget(makeMessageLabel(prediction.question), 1);
    row->addWidget(choices);
    QBoxLayout *column = makeColumn(view, {}, 4);
    column->addWidget(outcome);
    column->addLayout(row);

    const auto showOutcome = [&session, prediction, choices, outcome] {
        const bool isDone = session.progress().done;
        choices->setEnabled(!isDone);
        outcome->setVisible(isDone);
        outcome->setText(choices->currentIndex() == prediction.rightChoice
                             ? Tr::tr("You guessed right.")
                             : Tr::tr("The answer: %1").arg(prediction.choices[prediction.rightChoice]));
    };
    QObject::connect(choices, &QComboBox::currentIndexChanged, &session,
                     [&session](int index) { session.guess(index); });
    QObject::connect(&session, &StepSession::changed, view, showOutcome);
    showOutcome();
    return view;
}

} // namespace kindling::gui
