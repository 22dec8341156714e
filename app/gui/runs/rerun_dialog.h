#pragma once

#include "app/core/execution/rerun.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace kindling::gui {

class Banner;
class CodeEditor;

/// Makes a new run from an earlier one, with changes.
class RerunDialog final : public QDialog
{
    Q_OBJECT

public:
    RerunDialog(const RunSpec &earlier, QWidget *parent);

    void accept() override;

signals:
    void requested(const kindling::RunSpec &spec);

private:
    RunSpec m_earlier;
    QLineEdit *m_title;
    QComboBox *m_target;
    QCheckBox *m_dry;
    QLineEdit *m_arguments;
    CodeEditor *m_settings;
    QLineEdit *m_sweep;
    Banner *m_problem;
};

} // namespace kindling::gui
