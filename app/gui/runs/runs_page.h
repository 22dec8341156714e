#pragma once

#include "app/core/live/background_runs.h"
#include "app/core/live/run_watcher.h"
#include "app/core/runs/run_store.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QTreeWidget;

namespace kindling::gui {

class Banner;
class ResultPanel;

/// Every run, from any place. One is shown; with two selected, the second is laid over the first.
class RunsPage final : public QWidget
{
    Q_OBJECT

public:
    explicit RunsPage(BackgroundRuns &runs);

    /// As soon as it is listed.
    void select(const QString &runId);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void reload();
    void showListing(const runStore::Listing &listing);
    void watchSelection();
    void showSelection();
    void stopOrResume();

    BackgroundRuns &m_runs;
    QLabel *m_help;
    Banner *m_problem;
    QTreeWidget *m_list;
    QPushButton *m_stopOrResume;
    QPushButton *m_openFolder;
    ResultPanel *m_results;
    std::array<RunWatcher, 2> m_watchers;
    LatestTask m_listing;
    QString m_wanted;
};

} // namespace kindling::gui
