#include "app/gui/runs/label_dialog.h"

#include "app/core/store/run_folder.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"

#include <QPlainTextEdit>

namespace kindling::gui {

LabelDialog::LabelDialog(const Run &run, QWidget *parent)
    : QDialog(parent),
      m_directory(run.directory),
      m_title(makeField("runTitle", {})),
      m_note(new QPlainTextEdit(run.annotation.value_or(""))),
      m_problem(new Banner("labelProblem"))
{
    QBoxLayout *column = setUpDialog(*this, tr("Name and note"), "labelDialog");
    m_title->setText(run.spec.title);
    m_title->selectAll();
    m_note->setObjectName("runNote");
    m_note->setPlaceholderText(tr("What you tried, and what you learned"));
    m_note->setTabChangesFocus(true);
    QFormLayout *form = makeForm(nullptr);
    form->addRow(tr("Name"), m_title);
    form->addRow(tr("Note"), m_note);
    column->addLayout(form);
    column->addWidget(m_problem);
    addDialogButtons(*this, tr("Save"), "saveLabels");
}

void LabelDialog::accept()
{
    const Result<> saved =
        RunFolder(m_directory).label({.title = m_title->text(), .annotation = m_note->toPlainText()});
    saved ? QDialog::accept() : m_problem->setMessage(Banner::Tone::Bad, saved.error().text());
}

} // namespace kindling::gui
