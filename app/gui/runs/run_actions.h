#pragma once

#include "app/viewmodels/app_context.h"

#include <QWidget>

class QBoxLayout;
class QPushButton;

namespace kindling::gui {

class Banner;

/// The buttons that act on the selected runs.
class RunActions final : public QWidget
{
    Q_OBJECT

public:
    /// `message` shows how each action went, and offers to undo a deletion.
    RunActions(AppContext &context, Banner &message);

    void setRuns(const QList<Run> &runs);
    QBoxLayout &row() const { return *m_row; }

    void label();
    void remove();

signals:
    /// The run is new, or has changed in a way that a watcher of an ended run does not see.
    void changed(const QString &runId);

private:
    void stopOrResume();
    void runAgain();
    void start(const RunSpec &spec);
    void restore();
    void report(const Result<> &result);

    AppContext &m_context;
    Banner &m_message;
    QList<Run> m_runs;
    QStringList m_deleted;
    QBoxLayout *m_row;
    QPushButton *m_stopOrResume;
    QPushButton *m_byHand;
    QPushButton *m_runAgain;
    QPushButton *m_label;
    QPushButton *m_remove;
    QPushButton *m_openFolder;
    QPushButton *m_undo;
    LatestTask m_deleting;
};

} // namespace kindling::gui
