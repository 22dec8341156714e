#pragma once

#include "app/viewmodels/script_session.h"

#include <QWidget>

class QBoxLayout;
class QComboBox;
class QPushButton;

namespace kindling::gui {

class Banner;
class ScriptEditor;

/// The student's own files: a script to run, the files of its folder, and its runs.
class ScriptsPage final : public QWidget
{
    Q_OBJECT

public:
    ScriptsPage(AppContext &context, ProgressStore &progress);
    ~ScriptsPage() override;

    /// A nonzero `line` is marked as the failing line, in a tab if the file is in the open script's folder.
    void open(const QString &path, int line = 0);

private:
    QWidget *makeToolbar();
    /// `source` has the text, and differs from `path` for a notebook.
    void showFile(const QString &path, const QString &source, int line);
    void openInTab(const QString &path, int line);
    QWidget *makeEditors();
    QWidget *makeWorkspace();
    void create(const QString &starter);
    void remember(const QString &path);

    AppContext &m_context;
    ProgressStore &m_progress;
    QComboBox *m_recent;
    QPushButton *m_showFiles;
    Banner *m_problem;
    QBoxLayout *m_column;
    QWidget *m_workspace;
    ScriptEditor *m_editor = nullptr;
    std::unique_ptr<ScriptSession> m_session;
    QString m_folder;
    LatestTask m_converting;
};

} // namespace kindling::gui
