#pragma once

#include "app/core/store/run_feed.h"
#include "app/viewmodels/background_runs.h"

#include <QFrame>

class QLabel;
class QProgressBar;
class QPushButton;

namespace kindling::gui {

/// The sentence that says what happened to a run, with its progress while it is active.
class RunStatus final : public QFrame
{
    Q_OBJECT

public:
    RunStatus(const QString &objectName, BackgroundRuns &runs);

    /// Hides the widget if `run` is null. `name` distinguishes two similar runs.
    /// An outdated failure is not shown in red.
    void setRun(const RunSnapshot *run, const QString &name = {}, bool isOutdated = false);
    QString text() const;
    bool shows(const QString &runId) const { return isVisible() && m_run.id == runId; }

signals:
    void filesRequested();

private:
    QLabel *m_headline;
    QLabel *m_detail;
    QProgressBar *m_progress;
    QPushButton *m_fetchRest;
    QPushButton *m_refresh;
    QPushButton *m_files;
    QPushButton *m_byHand;
    Run m_run;
};

} // namespace kindling::gui
