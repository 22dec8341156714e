#include "app/gui/editor/script_editor.h"

#include "app/gui/controls/widgets.h"
#include "app/gui/editor/code_editor.h"
#include "app/gui/editor/file_editor.h"

#include <QDateTime>
#include <QFileInfo>
#include <QTabBar>

namespace kindling::gui {
namespace {

QString tabTitleOf(const QString &path)
{
    return QFileInfo(path).fileName().replace('&', "&&");
}

} // namespace

ScriptEditor::ScriptEditor(ScriptSession &session)
    : m_session(session), m_main(new FileEditor(session.file(), [&session] { return session.findings(); }))
{
    setObjectName("editorTabs");
    setAccessibleName(tr("Open files"));
    addTab(m_main, tabTitleOf(session.file().path()));
    connect(&session, &RunSession::resultsChanged, this, &ScriptEditor::showFailure);
    if (!session.file().isPython())
        connect(&session, &RunSession::stateChanged, m_main, &FileEditor::check);
}

Result<FileEditor *> ScriptEditor::addFile(const QString &path, bool isClosable)
{
    if (FileEditor *open = editorOf(path))
        return open;
    KINDLING_ASSIGN(ScriptFile *const file, m_session.openOtherFile(path));
    auto *editor = new FileEditor(*file);
    const int index = addTab(editor, tabTitleOf(path));
    setTabToolTip(index, "<nobr>" + path.toHtmlEscaped());
    if (!isClosable)
        return editor;
    QPushButton *close = makeIconButton(Icon::Close, tr("Close %1").arg(QFileInfo(path).fileName()), "closeFile");
    close->setIconSize({12, 12});
    tabBar()->setTabButton(index, QTabBar::RightSide, close);
    connect(close, &QPushButton::clicked, editor, [this, editor, file] {
        if (!file->synchronise()) // its tab says why
            return setCurrentWidget(editor);
        delete editor;
        m_session.closeOtherFile(*file);
    });
    return editor;
}

FileEditor *ScriptEditor::editorOf(const QString &path) const
{
    const QList<FileEditor *> editors = findChildren<FileEditor *>();
    const auto found = std::ranges::find(editors, path, [](const FileEditor *each) { return each->file().path(); });
    return found == editors.end() ? nullptr : *found;
}

void ScriptEditor::showFailingLine(FileEditor &editor, int line)
{
    setCurrentWidget(&editor);
    if (editor.file().isPython())
        editor.editor().setFailingLine(line);
    editor.editor().goToLine(line);
}

void ScriptEditor::showFailure()
{
    const RunSnapshot *run = m_session.latest();
    if (!run)
        return;
    const Run &record = run->record;
    if (record.summary.isActive()) {
        m_markedRun.clear();
        for (const FileEditor *editor : findChildren<FileEditor *>())
            editor->editor().setFailingLine(0);
        return;
    }
    const Diagnosis diagnosis = record.diagnosis.value_or(Diagnosis());
    FileEditor *editor = diagnosis.cell ? m_main : editorOf(record.failingFile());
    if (!editor || !editor->file().isPython() || !diagnosis.line)
        return;
    const bool ranCurrentText =
        editor->file().lastModified() <= QDateTime::fromString(record.created, Qt::ISODateWithMs);
    if (ranCurrentText && std::exchange(m_markedRun, record.id) != record.id)
        showFailingLine(*editor, diagnosis.scriptLine.value_or(*diagnosis.line));
}

} // namespace kindling::gui
