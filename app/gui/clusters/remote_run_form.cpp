#include "app/gui/clusters/remote_run_form.h"

#include "app/core/classroom/by_hand.h"
#include "app/gui/clusters/by_hand_button.h"
#include "app/gui/clusters/submit_dialog.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/links.h"
#include "app/gui/controls/widgets.h"

#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace kindling::gui {

QWidget *makeRemoteRunForm(ClusterSession &session)
{
    QLineEdit *folder = makeField("remoteFolder", "~/my-project");
    QLineEdit *script = makeField("remoteScript", Tr::tr("job.sh, or train.py"));
    QLineEdit *arguments = makeField("remoteArguments", {});
    setRole(arguments, "code");
    QPushButton *run = makeButton(Tr::tr("Run it there"), "runThere", "primary");
    auto *problem = new Banner("remoteProblem");

    QFormLayout *form = makeForm(nullptr);
    form->addRow(Tr::tr("Folder"), folder);
    form->addRow(Tr::tr("Script"), script);
    form->addRow(Tr::tr("Arguments"), arguments);
    auto *widget = new QWidget;
    QBoxLayout *column = makeColumn(widget, {0, 12, 0, 0}, 10);
    column->addWidget(
        makeLabel(Tr::tr("For a project that is on the cluster already. A batch script is submitted as it "
                         "is, and whatever the job writes in the folder is collected."),
                  "quiet"));
    column->addLayout(form);
    column->addWidget(problem);
    const auto makeRequest = [=, &session] {
        Result<RunSpec> request =
            specFromRemoteFolder(folder->text().trimmed(), script->text().trimmed(), splitWords(arguments->text()));
        if (request)
            request->target = Cluster{session.name()};
        return request;
    };
    column->addLayout(makeButtonRow({run, makeByHandButton([=] {
                                         return [request = makeRequest()] { return request.and_then(byHand::submit); };
                                     })}));
    column->addStretch();

    const auto start = [&session, problem](const RunSpec &request) {
        if (const Result<QString> id = session.runs().start(request))
            links::follow(links::toRun(*id));
        else
            problem->setMessage(Banner::Tone::Bad, id.error().text());
    };
    const auto begin = [=, &session]() -> Result<> {
        KINDLING_ASSIGN(const RunSpec request, makeRequest());
        KINDLING_ASSIGN(const Site site, findSite(session.name()));
        if (request.isBatchScript())
            start(request);
        else
            SubmitDialog::review(session.runs(), request, site, widget, start);
        return {};
    };
    QObject::connect(run, &QPushButton::clicked, widget, [=] {
        const Result<> started = begin();
        problem->setMessage(Banner::Tone::Bad, started ? QString() : started.error().text());
    });
    return widget;
}

} // namespace kindling::gui
