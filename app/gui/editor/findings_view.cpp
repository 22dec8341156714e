#include "app/gui/editor/findings_view.h"

#include "app/gui/controls/widgets.h"
#include "app/gui/editor/code_editor.h"

#include <QLabel>
#include <QPushButton>

namespace kindling::gui {

FindingsView::FindingsView(CodeEditor &editor) : m_editor(editor), m_list(makeColumn(new QWidget, {}, 4))
{
    setObjectName("findings");
    makeColumn(this)->addWidget(makeScrolling(m_list->parentWidget(), tr("Findings")));
    hide();
}

void FindingsView::setFindings(const slurm::Findings &findings)
{
    clearLayout(*m_list);
    QList<CodeEditor::Mark> marks;
    for (const slurm::Finding &finding : findings.mid(0, 30)) {
        using enum slurm::Severity;
        if (finding.severity != Note)
            marks << CodeEditor::Mark{finding.line, finding.severity == Error};
        auto *frame = new QFrame;
        setRole(frame, finding.severity == Error ? "bad" : finding.severity == Warning ? "caution" : "info");
        QPushButton *jump = makeButton(tr("Line %1").arg(finding.line), finding.rule, "link");
        connect(jump, &QPushButton::clicked, this, [this, line = finding.line] { m_editor.goToLine(line); });
        QBoxLayout *row = makeRow(frame, {10, 3, 10, 3}, 12);
        row->addWidget(jump, 0, Qt::AlignTop);
        row->addWidget(makeMessageLabel(finding.message + ' ' + finding.fix), 1);
        m_list->addWidget(frame);
    }
    m_list->addStretch();
    m_editor.setMarks(marks);
    setVisible(!findings.isEmpty());
    setFixedHeight(fontMetrics().height() * (findings.size() > 1 ? 8 : findings.value(0).fix.isEmpty() ? 3 : 4));
}

} // namespace kindling::gui
