#include "app/gui/clusters/by_hand_button.h"

#include "app/gui/controls/banner.h"
#include "app/gui/controls/code_view.h"
#include "app/gui/controls/widgets.h"
#include "app/viewmodels/latest_task.h"

namespace kindling::gui {
namespace {

void showCommands(const CommandWriter &write, QWidget &origin)
{
    QDialog *dialog = makeDialog(Tr::tr("The same by hand"), "byHandDialog", &origin);
    auto *problem = new Banner("byHandProblem");
    auto *commands = new CodeView(CodeView::Content::Code);
    commands->setObjectName("byHandCommands");
    commands->setAccessibleName(Tr::tr("Commands"));
    commands->offerCopying();
    dialog->layout()->addWidget(
        makeLabel(Tr::tr("You can do the same in a terminal, without Kindling. Type one command at a time."), "quiet"));
    dialog->layout()->addWidget(problem);
    dialog->layout()->addWidget(commands);
    addCloseButton(*dialog);
    dialog->resize(760, 520);
    dialog->open();

    auto *writing = new LatestTask;
    writing->setParent(dialog);
    writing->start([write](const std::stop_token &) { return write(); },
                   [problem, commands](const Result<QString> &text) {
                       text ? commands->setText(*text) : problem->setMessage(Banner::Tone::Bad, text.error().text());
                   });
}

} // namespace

QPushButton *makeByHandButton(std::function<CommandWriter()> prepare)
{
    QPushButton *button = makeIconButton(Icon::Terminal, Tr::tr("Show the commands that do this by hand"), "byHand");
    QObject::connect(button, &QPushButton::clicked, button,
                     [button, prepare = std::move(prepare)] { showCommands(prepare(), *button); });
    return button;
}

} // namespace kindling::gui
