#pragma once

#include "app/core/runs/run_feed.h"

#include <QFrame>

class QLabel;
class QProgressBar;

namespace kindling::gui {

/// The sentence that says what happened to a run, with its progress while it is active.
class RunStatus final : public QFrame
{
    Q_OBJECT

public:
    explicit RunStatus(const QString &objectName);

    /// Hides itself for no run.
    void setRun(const RunSnapshot *run);
    QString text() const;

private:
    QLabel *m_headline;
    QLabel *m_detail;
    QProgressBar *m_progress;
};

} // namespace kindling::gui
