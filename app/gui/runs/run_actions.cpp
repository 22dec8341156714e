#include "app/gui/runs/run_actions.h"

#include "app/core/classroom/by_hand.h"
#include "app/core/store/run_trash.h"
#include "app/gui/clusters/by_hand_button.h"
#include "app/gui/clusters/submit_dialog.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/desktop.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/runs/label_dialog.h"
#include "app/gui/runs/rerun_dialog.h"
#include "base/units.h"

namespace kindling::gui {

RunActions::RunActions(AppContext &context, Banner &message)
    : m_context(context),
      m_message(message),
      m_row(makeRow(this, {}, 6)),
      m_stopOrResume(makeButton({}, "stopOrResume", "segment")),
      m_byHand(makeByHandButton([this] { return std::bind_front(byHand::manage, m_runs.first()); })),
      m_runAgain(makeButton(tr("Run again…"), "runAgain", "segment")),
      m_label(makeButton(tr("Rename…"), "labelRun", "segment")),
      m_remove(makeButton(tr("Delete"), "deleteRuns", "segment")),
      m_openFolder(makeIconButton(Icon::Folder, tr("Open its folder"), "openFolder")),
      m_undo(makeButton(tr("Undo"), "undoDelete", "link"))
{
    m_label->setToolTip(tr("Change its name, or write a note on it (F2)"));
    m_remove->setToolTip(tr("Move the selected runs to the trash"));
    for (QPushButton *button : {m_runAgain, m_stopOrResume, m_byHand, m_label, m_remove, m_openFolder})
        m_row->addWidget(button);
    message.addButton(m_undo);
    m_undo->hide();

    connect(m_stopOrResume, &QPushButton::clicked, this, &RunActions::stopOrResume);
    connect(m_runAgain, &QPushButton::clicked, this, &RunActions::runAgain);
    connect(m_label, &QPushButton::clicked, this, &RunActions::label);
    connect(m_remove, &QPushButton::clicked, this, &RunActions::remove);
    connect(m_undo, &QPushButton::clicked, this, &RunActions::restore);
    connect(&message, &Banner::messageChanged, m_undo, &QWidget::hide);
    connect(m_openFolder, &QPushButton::clicked, this,
            [this] { openOnDesktop(m_runs.first().directory, *m_openFolder); });
    setRuns({});
}

void RunActions::setRuns(const QList<Run> &runs)
{
    m_runs = runs;
    const Run *only = runs.size() == 1 ? &runs.first() : nullptr;
    m_stopOrResume->setText(only && only->needsCollecting() ? tr("Stop") : tr("Resume"));
    m_stopOrResume->setEnabled(only && only->summary.status != Status::Succeeded);
    m_byHand->setEnabled(only && only->spec.isOnCluster());
    for (QPushButton *button : {m_runAgain, m_label, m_openFolder})
        button->setEnabled(only != nullptr);
    m_remove->setEnabled(!runs.isEmpty() && std::ranges::none_of(runs, &Run::needsCollecting));
}

void RunActions::label()
{
    if (!m_label->isEnabled())
        return;
    auto *dialog = new LabelDialog(m_runs.first(), this);
    connect(dialog, &QDialog::accepted, this, [this, id = m_runs.first().id] { emit changed(id); });
    dialog->open();
}

void RunActions::remove()
{
    if (!m_remove->isEnabled() || m_deleting.isRunning())
        return;
    QStringList ids;
    std::ranges::transform(m_runs, std::back_inserter(ids), &Run::id);
    m_deleting.start(
        [ids, trash = RunTrash(m_context.runs.store())](const std::stop_token &) { return trash.add(ids); },
        [this, ids](const Result<> &deleted) {
            m_context.runs.catalog().reload();
            if (!deleted)
                return report(deleted);
            m_deleted = ids;
            m_message.setMessage(Banner::Tone::Info, tr("Moved %1 to the trash.").arg(formatRuns(ids.size())));
            m_undo->show();
        });
}

void RunActions::restore()
{
    report(RunTrash(m_context.runs.store()).restore(m_deleted));
    emit changed(m_deleted.first());
}

void RunActions::stopOrResume()
{
    const QString id = m_runs.first().id;
    if (m_runs.first().needsCollecting())
        return m_context.runs.cancel(id);
    report(m_context.runs.resume(id));
    emit changed(id);
}

void RunActions::runAgain()
{
    auto *dialog = new RerunDialog(m_runs.first().spec, this);
    connect(dialog, &RerunDialog::requested, this, [this](const RunSpec &spec) {
        const Result<Site> site = spec.isOnCluster() ? findSite(spec.target.clusterName()) : Site();
        if (site && spec.isOnCluster() && !site->isPractice())
            SubmitDialog::review(m_context.runs, spec, *site, this, [this](const RunSpec &job) { start(job); });
        else
            start(spec);
    });
    dialog->open();
}

void RunActions::start(const RunSpec &spec)
{
    report(m_context.runs.start(spec).transform([this](const QString &id) { emit changed(id); }));
}

void RunActions::report(const Result<> &result)
{
    m_message.setMessage(Banner::Tone::Bad, result ? QString() : result.error().text());
}

} // namespace kindling::gui
