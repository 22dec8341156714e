#include "app/gui/lesson/terminal_exercise_view.h"

#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/terminal/terminal_pane.h"
#include "remote/practice/tools.h"

namespace kindling::gui {

TerminalExerciseView::TerminalExerciseView(StepSession &step)
{
    StepTerminal &terminal = *step.terminal();
    const Site &site = step.site();
    auto *note = new Banner("terminalNote");
    if (const Result<> hosted = practice::checkHost(); !hosted)
        note->setMessage(Banner::Tone::Caution, site.isPractice() ? hosted.error().text()
                                                                  : hosted.error().message + ' '
                                                                        + tr("These commands run on the real cluster.")
                                                                        + '\n' + terminal.step().task().note);
    auto *pane = new TerminalPane(terminal.session());
    QPushButton *check = makeButton({}, "checkTerminal", "link");
    check->setToolTip(tr("Kindling checks after each command. Check again when a batch job has ended."));

    setRole(this, "results");
    setFocusProxy(pane);
    QBoxLayout *heading = makeRow(nullptr);
    heading->addWidget(
        makeLabel(terminal.step().task().laptop ? tr("Your own computer") : tr("The login node of %1").arg(site.name),
                  "heading"),
        1);
    heading->addWidget(check);
    QBoxLayout *column = makeColumn(this, {14, 14, 14, 14});
    column->addLayout(heading);
    column->addWidget(note);
    column->addWidget(pane, 1);

    const auto showState = [&step, &terminal, pane, check] {
        pane->setPrimary(!step.progress().done);
        check->setText(terminal.isChecking() ? tr("Checking…") : tr("Check now"));
        check->setEnabled(!terminal.isChecking() && terminal.session().state() == TerminalSession::State::Open);
    };
    connect(check, &QPushButton::clicked, &terminal, &StepTerminal::check);
    connect(&step, &StepSession::changed, this, showState);
    connect(&terminal, &StepTerminal::checkingChanged, this, showState);
    connect(&terminal.session(), &TerminalSession::stateChanged, this, showState);
    showState();
}

} // namespace kindling::gui
