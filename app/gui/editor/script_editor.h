#pragma once

#include "app/viewmodels/script_session.h"

#include <QTabWidget>

namespace kindling::gui {

class FileEditor;

/// A session's script in the first tab, and other files of its project in more. It marks the line at which the
/// script's latest run failed.
class ScriptEditor final : public QTabWidget
{
    Q_OBJECT

public:
    explicit ScriptEditor(ScriptSession &session);

    FileEditor &mainEditor() const { return *m_main; }

    /// Adds a tab, unless the file has one. The tab is not shown.
    Result<FileEditor *> addFile(const QString &path, bool isClosable);

    /// Null unless that file has a tab.
    FileEditor *editorOf(const QString &path) const;
    void showFailingLine(FileEditor &editor, int line);

private:
    void showFailure();

    ScriptSession &m_session;
    FileEditor *m_main;
    QString m_markedRun;
};

} // namespace kindling::gui
