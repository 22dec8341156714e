#include "app/gui/results/diagnosis_view.h"

#include "app/gui/controls/code_view.h"
#include "app/gui/controls/links.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/results/packages_dialog.h"

#include <QFileInfo>

namespace kindling::gui {

DiagnosisView::DiagnosisView()
    : m_evidence(new CodeView(CodeView::Content::Log)),
      m_fixHeading(makeLabel(tr("What to do"), "heading")),
      m_fix(makeMessageLabel({})),
      m_toLine(makeButton({}, "goToLine", "link")),
      m_toLesson(makeButton(tr("Open the related lesson"), "goToLesson", "link")),
      m_install(makeButton({}, "installPackage"))
{
    setObjectName("diagnosis");
    m_evidence->setObjectName("evidence");
    m_evidence->setAccessibleName(tr("Evidence from the log"));
    m_evidence->fitHeightToText();

    QBoxLayout *row = makeRow(nullptr, {}, 20);
    m_install->setToolTip(tr("For runs on this computer and on the practice cluster"));
    row->addWidget(m_toLine);
    row->addWidget(m_toLesson);
    row->addStretch();
    QBoxLayout *column = makeColumn(this, {}, 6);
    column->addWidget(m_fixHeading);
    column->addWidget(m_fix);
    column->addWidget(m_install, 0, Qt::AlignLeft);
    column->addLayout(row);
    column->addWidget(m_evidence);
    column->addStretch();

    connect(m_toLine, &QPushButton::clicked, this, [this] {
        links::follow(links::toLine(m_file, m_diagnosis.scriptLine.value_or(m_diagnosis.line.value_or(1))));
    });
    connect(m_toLesson, &QPushButton::clicked, this,
            [this] { links::follow(links::to(m_diagnosis.lesson.value_or(""))); });
    connect(m_install, &QPushButton::clicked, this,
            [this] { (new PackagesDialog(window(), m_diagnosis.package.value_or("")))->open(); });
    setDiagnosis({}, {});
}

void DiagnosisView::setDiagnosis(const Diagnosis &diagnosis, const QString &file)
{
    m_diagnosis = diagnosis;
    if (std::exchange(m_file, file) != file) {
        m_fileExists = false;
        m_findingFile.start([file](const std::stop_token &) { return QFileInfo(file).isFile(); },
                            [this](bool exists) {
                                m_fileExists = exists;
                                m_toLine->setVisible(m_diagnosis.line && exists);
                            });
    }
    QStringList lines;
    for (const auto &[number, text] : std::views::zip(diagnosis.evidenceLines, diagnosis.evidence))
        lines << tr("Line %1 of the log: %2").arg(QString::number(number), text);
    m_evidence->setText(lines.join('\n'));
    m_evidence->setVisible(!lines.isEmpty() && !m_inLesson);
    setMessageText(*m_fix, diagnosis.fix.value_or(""));
    m_fix->setVisible(diagnosis.fix.has_value());
    m_fixHeading->setVisible(diagnosis.fix.has_value());
    m_toLine->setText(
        tr("Go to line %1 of %2")
            .arg(diagnosis.line.value_or(0))
            .arg(diagnosis.cell ? tr("cell %1").arg(*diagnosis.cell) : QFileInfo(file).fileName().replace('&', "&&")));
    m_toLine->setVisible(diagnosis.line && m_fileExists);
    m_install->setText(tr("Install %1 on this computer…").arg(diagnosis.package.value_or("")));
    m_install->setVisible(diagnosis.package && !m_inLesson);
    m_toLesson->setVisible(diagnosis.lesson && !m_inLesson);
}

} // namespace kindling::gui
