#include "app/gui/editor/file_editor.h"

#include "app/core/analysis/python_syntax.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/editor/code_editor.h"
#include "app/gui/editor/find_bar.h"
#include "app/gui/editor/findings_view.h"

#include <QFileInfo>

namespace kindling::gui {

FileEditor::FileEditor(ScriptFile &file, Lint lint)
    : m_file(file),
      m_lint(std::move(lint)),
      m_editor(new CodeEditor),
      m_notice(new Banner("editorNotice")),
      m_versionChoice(new QWidget),
      m_makePlain(makeButton(tr("Convert it to plain text with Unix line endings"), "makePlain", "link")),
      m_findings(new FindingsView(*m_editor))
{
    m_editor->setObjectName("editor");
    m_editor->setAccessibleName(QFileInfo(file.path()).fileName());
    m_editor->setPlainText(file.text());
    setFocusProxy(m_editor);
    m_notice->layout()->addWidget(m_versionChoice);
    QBoxLayout *choices = makeRow(m_versionChoice);
    const auto addChoice = [&](QPushButton *button, ScriptFile::Version version) {
        choices->addWidget(button);
        connect(button, &QPushButton::clicked, this,
                [this, &file, version] { showFileState(file.keep(version).error_or(Error()).text()); });
    };
    addChoice(makeButton(tr("Keep my version"), "keepEditorVersion"), ScriptFile::Version::Editor);
    addChoice(makeButton(tr("Load the other version"), "keepDiskVersion"), ScriptFile::Version::Disk);
    choices->addStretch();

    QBoxLayout *column = makeColumn(this, {0, 6, 0, 0}, 6);
    column->addWidget(m_notice);
    column->addWidget(new FindBar(*m_editor));
    column->addWidget(m_editor, 1);
    column->addWidget(m_findings);
    column->addWidget(m_makePlain, 0, Qt::AlignLeft);
    m_makePlain->hide();

    m_typing.setSingleShot(true);
    m_typing.setInterval(std::chrono::milliseconds(file.isPython() ? 700 : 250)); // half a line is no mistake
    m_typing.callOnTimeout(this, &FileEditor::check);
    connect(m_editor, &QPlainTextEdit::textChanged, &file, [this, &file] { file.edit(m_editor->exactText()); });
    connect(&file, &ScriptFile::replaced, this, [this, &file] { m_editor->replaceText(file.text()); });
    connect(&file, &ScriptFile::textChanged, &m_typing, qOverload<>(&QTimer::start));
    connect(&file, &ScriptFile::synchronised, this, &FileEditor::showFileState);
    connect(m_makePlain, &QPushButton::clicked, &file, &ScriptFile::makePlain);
    file.isPython() ? m_typing.start() : check();
}

void FileEditor::makeReadOnly(const QString &reason)
{
    m_editor->setReadOnly(true);
    m_editor->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    auto *notice = new Banner("readOnlyNotice");
    notice->setMessage(Banner::Tone::Info, reason);
    qobject_cast<QBoxLayout *>(layout())->insertWidget(0, notice);
}

void FileEditor::check()
{
    if (m_file.isPython()) {
        m_checking.start(
            [text = m_file.text()](const std::stop_token &stop) { return checkPythonSyntax(text, stop); },
            [this](const Result<slurm::Findings> &found) {
                if (found)
                    m_findings->setFindings(*found);
                else
                    m_findings->setFindings(
                        {{.severity = slurm::Severity::Note,
                          .message = tr("The syntax could not be checked. %1").arg(found.error().text())}});
            });
    } else if (m_lint) {
        m_findings->setFindings(m_lint());
        m_makePlain->setVisible(!m_file.isPlain());
    }
}

void FileEditor::showFileState(const QString &problem)
{
    m_versionChoice->setVisible(m_file.hasConflict());
    if (problem.isEmpty() && !m_file.lastCopy().isEmpty())
        m_notice->setMessage(Banner::Tone::Info,
                             tr("Another program changed this file. The version that was replaced is kept as %1.")
                                 .arg(m_file.lastCopy()));
    else
        m_notice->setMessage(m_file.hasConflict() ? Banner::Tone::Caution : Banner::Tone::Bad, problem);
}

} // namespace kindling::gui
