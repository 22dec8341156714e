#pragma once

#include "remote/slurm/finding.h"

#include <QWidget>

class QBoxLayout;

namespace kindling::gui {

class CodeEditor;

/// What lint found in an editor's text: listed here, and marked there. It takes no room while there is nothing.
class FindingsView final : public QWidget
{
    Q_OBJECT

public:
    explicit FindingsView(CodeEditor &editor);

    void setFindings(const slurm::Findings &findings);

private:
    CodeEditor &m_editor;
    QBoxLayout *m_list;
};

} // namespace kindling::gui
