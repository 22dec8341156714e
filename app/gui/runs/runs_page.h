#pragma once

#include "app/viewmodels/app_context.h"
#include "app/viewmodels/run_list_model.h"
#include "app/viewmodels/run_watcher.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QPushButton;

namespace kindling::gui {

class Banner;
class ResultPanel;
class RunActions;
class RunTable;

/// Every run, on any target. The selected ones are drawn over each other.
class RunsPage final : public QWidget
{
    Q_OBJECT

public:
    explicit RunsPage(AppContext &context);
    ~RunsPage() override;

    /// Selects the run as soon as it is listed.
    void select(const QString &runId);

    /// A .csv has the steps of the selected runs. Anything else is a picture of the tab that is open.
    void exportTo(const QString &path);

protected:
    void showEvent(QShowEvent *event) override;

private:
    QPushButton *makeExportButton();
    void showListing();
    void watchSelection();
    void showSelection();
    void showCode(const RunSnapshot *run);

    AppContext &m_context;
    RunListModel m_model;
    QLabel *m_help;
    Banner *m_listProblem;
    Banner *m_message;
    QLineEdit *m_filter;
    RunTable *m_list;
    RunActions *m_actions;
    QPushButton *m_export;
    QLabel *m_note;
    ResultPanel *m_results;
    std::vector<std::unique_ptr<RunWatcher>> m_watchers;
    QString m_wanted;
    QString m_codeOf; ///< the id of the run whose code is shown
    LatestTask m_rendering;
    LatestTask m_exporting;
};

} // namespace kindling::gui
