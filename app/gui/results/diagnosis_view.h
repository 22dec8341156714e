#pragma once

#include "app/core/analysis/diagnosis/diagnosis.h"
#include "app/viewmodels/latest_task.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace kindling::gui {

class CodeView;

/// Shows a diagnosis without its summary: the evidence, the fix, and links to the line and the lesson.
class DiagnosisView final : public QWidget
{
    Q_OBJECT

public:
    DiagnosisView();

    /// `file` is the local path of the file that the diagnosis names, or empty if there is none.
    void setDiagnosis(const Diagnosis &diagnosis, const QString &file);

    /// For a lesson that shows the log itself.
    void hideLogAndLesson() { m_inLesson = true; }

private:
    bool m_inLesson = false;
    Diagnosis m_diagnosis;
    QString m_file;
    bool m_fileExists = false;
    LatestTask m_findingFile;
    CodeView *m_evidence;
    QLabel *m_fixHeading;
    QLabel *m_fix;
    QPushButton *m_toLine;
    QPushButton *m_toLesson;
    QPushButton *m_install;
};

} // namespace kindling::gui
