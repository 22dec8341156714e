#pragma once

#include "app/core/fit/fit.h"
#include "app/core/live/experiment_session.h"

#include <QWidget>

class QBoxLayout;

namespace kindling::gui {

class Banner;

/// The five out-of-memory fixes for the session's experiment, worked out while this is in view.
class FixesView final : public QWidget
{
    Q_OBJECT

public:
    explicit FixesView(ExperimentSession &session);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void refresh();
    void showReport(const FitReport &report);
    QWidget *makeFixRow(const Fix &fix);
    void clearRows();

    ExperimentSession &m_session;
    Banner *m_verdict;
    QBoxLayout *m_rows;
    std::optional<std::pair<Experiment, std::string>> m_workedOutFor; ///< and the card's id
    QTimer m_settling;
    LatestTask m_fitting;
};

} // namespace kindling::gui
