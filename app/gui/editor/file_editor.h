#pragma once

#include "app/viewmodels/script_file.h"
#include "remote/slurm/lint.h"

#include <QWidget>

class QPushButton;

namespace kindling::gui {

class Banner;
class CodeEditor;
class FindingsView;

/// Edits one file. As the user types, it shows a Python file's syntax error, or what `lint` finds.
class FileEditor final : public QWidget
{
    Q_OBJECT

public:
    using Lint = std::function<slurm::Findings()>;

    /// `file` must outlive the editor.
    explicit FileEditor(ScriptFile &file, Lint lint = {});

    ScriptFile &file() const { return m_file; }
    CodeEditor &editor() const { return *m_editor; }

    void makeReadOnly(const QString &reason);
    /// Looks for mistakes again. Typing does this too.
    void check();

private:
    void showFileState(const QString &problem);

    ScriptFile &m_file;
    Lint m_lint;
    CodeEditor *m_editor;
    Banner *m_notice;
    QWidget *m_versionChoice;
    QPushButton *m_makePlain;
    FindingsView *m_findings;
    QTimer m_typing;
    LatestTask m_checking;
};

} // namespace kindling::gui
