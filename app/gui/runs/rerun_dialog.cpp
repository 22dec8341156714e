#include "app/gui/runs/rerun_dialog.h"

#include "app/core/store/cluster_list.h"
#include "app/core/store/targets.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/editor/code_editor.h"
#include "app/gui/experiment/target_choice.h"

#include <QCheckBox>
#include <QComboBox>

namespace kindling::gui {

RerunDialog::RerunDialog(const RunSpec &earlier, QWidget *parent)
    : QDialog(parent),
      m_earlier(earlier),
      m_title(makeField("runTitle", {})),
      m_target(new QComboBox),
      m_dry(new QCheckBox(tr("Dry run: no arithmetic"))),
      m_arguments(makeField("rerunArguments", {})),
      m_settings(new CodeEditor),
      m_sweep(makeField("rerunSweep", tr("NAME=A,B runs once for each value"))),
      m_problem(new Banner("rerunProblem"))
{
    QBoxLayout *column = setUpDialog(*this, tr("Run again"), "rerunDialog");
    const RerunForm given = RerunForm::of(earlier);
    m_title->setText(given.title);
    m_target->setObjectName("rerunTarget");
    for (const QString &name : clusterList::names().value_or(QStringList())) // the Clusters page reports a failure
        m_target->addItem(labelOf(Cluster{name}), Target(Cluster{name}).id());
    for (const Target &target :
         earlier.isBatchScript() || earlier.runsInRemoteFolder() ? QList<Target>() : allLocalTargets())
        m_target->addItem(labelOf(target), target.id());
    if (m_target->findData(given.target) < 0)
        m_target->addItem(labelOf(earlier.target), given.target);
    m_target->setCurrentIndex(m_target->findData(given.target));
    m_dry->setChecked(given.dry);
    setRole(m_arguments, "code");
    m_arguments->setText(given.settings);
    m_settings->setObjectName("rerunSettings");
    m_settings->setPlainText(given.settings);
    m_settings->setMinimumHeight(260);
    setRole(m_sweep, "code");
    m_sweep->setText(given.sweep);

    QFormLayout *form = makeForm(nullptr);
    column->addLayout(form, 1);
    form->addRow(tr("Name"), m_title);
    form->addRow(tr("Run on"), m_target);
    form->addRow(QString(), m_dry);
    form->addRow(tr("Arguments"), m_arguments);
    form->addRow(tr("Settings"), m_settings);
    form->addRow(tr("Sweep"), m_sweep);
    form->setRowVisible(earlier.experiment() ? static_cast<QWidget *>(m_arguments) : m_settings, false);
    if (const Script *script = earlier.script())
        column->addWidget(makeLabel(tr("It runs %1 as it is now.").arg(script->path), "quiet"));
    column->addWidget(m_problem);
    addDialogButtons(*this, tr("Run"), "confirmRerun");
}

void RerunDialog::accept()
{
    const RerunForm form{.title = m_title->text(),
                         .target = m_target->currentData().toString(),
                         .dry = m_dry->isChecked(),
                         .settings = m_earlier.experiment() ? m_settings->exactText() : m_arguments->text(),
                         .sweep = m_sweep->text()};
    const Result<RunSpec> spec = form.applyTo(m_earlier);
    if (!spec)
        return m_problem->setMessage(Banner::Tone::Bad, spec.error().text());
    QDialog::accept();
    emit requested(*spec);
}

} // namespace kindling::gui
