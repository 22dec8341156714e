#pragma once

#include "app/core/model/run.h"

#include <QDialog>

class QLineEdit;
class QPlainTextEdit;

namespace kindling::gui {

class Banner;

/// Renames a run, and edits the user's note on it.
class LabelDialog final : public QDialog
{
    Q_OBJECT

public:
    LabelDialog(const Run &run, QWidget *parent);

    void accept() override;

private:
    QString m_directory;
    QLineEdit *m_title;
    QPlainTextEdit *m_note;
    Banner *m_problem;
};

} // namespace kindling::gui
