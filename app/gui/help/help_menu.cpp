#include "app/gui/help/help_menu.h"

#include "app/core/classroom/site_facts.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/help/manual_window.h"
#include "app/gui/help/report_dialog.h"
#include "app/gui/lesson/course_page.h"
#include "base/installation.h"

#include <QMenu>

namespace kindling::gui {
namespace {

void showManual(QWidget &window, const QString &page)
{
    auto *manual = window.findChild<ManualWindow *>();
    if (!manual)
        manual = new ManualWindow(&window);
    manual->show();
    manual->raise();
    manual->showPage(QUrl(page));
}

void showAbout(QWidget &window)
{
    QDialog *dialog = makeDialog(Tr::tr("About Kindling"), "about", &window);
    dialog->layout()->addWidget(makeLabel("Kindling " KINDLING_VERSION, "title"));
    dialog->layout()->addWidget(makeMessageLabel(
        Tr::tr("Kindling is free software, under the GNU General Public License, version 3 or later. Its engine is "
               "under the MIT licence, and its course under CC BY 4.0.\nYour runs and your progress are in %1.")
            .arg(installation::home())));
    addCloseButton(*dialog);
    dialog->open();
}

} // namespace

QMenu *makeHelpMenu(QWidget &window, AppContext &context)
{
    auto *menu = new QMenu(Tr::tr("Help"), &window);
    const auto page = [&window](const QString &name) { return [&window, name] { showManual(window, name); }; };
    menu->addAction(Tr::tr("Manual"), Qt::Key_F1, &window, page("window.md"));
    menu->addAction(Tr::tr("Glossary"), &window, page("glossary.md"));
    menu->addAction(Tr::tr("Cheat sheet"), &window, [&window, &context] {
        const QString folder = installation::builtInCourse();
        const QString file = folder + "/learners/cheat-sheet.md";
        showCoursePage(file, {.source = {file, folder}, .site = siteFor({}, context.cluster)}, window);
    });
    menu->addAction(Tr::tr("Keyboard shortcuts"), &window, page("window.md#keys"));
    menu->addSeparator();
    menu->addAction(Tr::tr("Report a problem…"), &window,
                    [&window, service = context.runs.service()] { (new ReportDialog(service, &window))->open(); });
    menu->addAction(Tr::tr("About Kindling"), &window, [&window] { showAbout(window); });
    window.addActions(menu->actions());
    return menu;
}

} // namespace kindling::gui
