#include "app/gui/experiment/run_buttons.h"

#include "app/core/classroom/by_hand.h"
#include "app/gui/clusters/by_hand_button.h"
#include "app/gui/clusters/submit_dialog.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/experiment/data_offer.h"

#include <QShortcut>

namespace kindling::gui {

RunButtons::RunButtons(RunSession &session)
    : m_session(session),
      m_problem(new Banner("problem")),
      m_dataOffer(new DataOffer),
      m_runDry(makeButton(tr("Too large for this computer. Do a dry run"), "runDry")),
      m_sendData(makeButton(tr("Send its data once, and submit it"), "sendData")),
      m_submitAnyway(makeButton(tr("Preflight may be wrong. Submit it anyway"), "submitAnyway")),
      m_run(makeButton({}, "run", "primary")),
      m_runOnCluster(makeButton({}, "runOnCluster")),
      m_review(makeButton(tr("Job…"), "reviewJob")),
      m_row(makeRow(nullptr))
{
    m_run->setMinimumWidth(72);
    m_run->setToolTip(tr("Ctrl+R"));
    m_runOnCluster->setToolTip(tr("Ctrl+Shift+R"));
    m_review->setAccessibleName(tr("See and change the job before it is sent"));
    m_review->setToolTip(m_review->accessibleName());
    m_row->addWidget(m_run);
    m_row->addWidget(m_runOnCluster);
    m_row->addWidget(m_review);
    m_row->addWidget(makeByHandButton(
        [this] { return [request = m_session.clusterRequest()] { return request.and_then(byHand::submit); }; }));
    m_row->addStretch();
    QBoxLayout *column = makeColumn(this);
    column->addWidget(m_problem);
    column->addWidget(m_dataOffer);
    column->addWidget(m_runDry);
    column->addWidget(m_sendData);
    column->addWidget(m_submitAnyway);
    column->addLayout(m_row);
    m_run->setVisible(session.runsLocally());
    setPrimary(session.runsLocally() ? Primary::Run : Primary::RunOnCluster);

    // A number that is being typed counts only once its box has lost the focus.
    const auto finishTyping = [this] {
        if (QWidget *typing = window()->focusWidget(); typing && !isAncestorOf(typing))
            typing->clearFocus();
    };
    connect(m_run, &QPushButton::clicked, this, [=, this] {
        finishTyping();
        m_session.isRunning() ? m_session.stop() : m_session.run();
    });
    connect(m_runOnCluster, &QPushButton::clicked, this, [=, this] {
        finishTyping();
        m_session.isRunningOnCluster() ? m_session.stopOnCluster() : submit(false);
    });
    connect(m_review, &QPushButton::clicked, this, [=, this] {
        finishTyping();
        submit(true);
    });
    connect(new QShortcut(tr("Ctrl+R"), this), &QShortcut::activated, m_run, &QPushButton::click);
    connect(new QShortcut(tr("Ctrl+Shift+R"), this), &QShortcut::activated, m_runOnCluster, &QPushButton::click);
    connect(m_submitAnyway, &QPushButton::clicked, &session, [this] { m_session.submitHeldBack(false); });
    connect(m_sendData, &QPushButton::clicked, &session, [this] { m_session.submitHeldBack(true); });
    connect(m_runDry, &QPushButton::clicked, &session, &RunSession::runDry);
    connect(m_dataOffer, &DataOffer::arrived, &session, &RunSession::revalidate);
    connect(&session, &RunSession::stateChanged, this, &RunButtons::showState);
    connect(&session, &RunSession::resultsChanged, this, &RunButtons::showState);
    connect(&session, &RunSession::problemChanged, this, &RunButtons::showState);
    showState();
}

void RunButtons::setPrimary(Primary primary)
{
    setRole(m_run, primary == Primary::Run ? "primary" : "");
    setRole(m_runOnCluster, primary == Primary::RunOnCluster ? "primary" : "");
}

void RunButtons::submit(bool askedToReview)
{
    const Result<RunSpec> request = m_session.clusterRequest();
    const Result<Site> site = request.and_then([](const RunSpec &made) { return findSite(made.target.clusterName()); });
    const auto send = [this](const RunSpec &job) { m_session.runOnCluster(job); };
    if (!site)
        m_problem->setMessage(Banner::Tone::Bad, site.error().text());
    else if (site->isPractice() && !askedToReview)
        send(*request);
    else
        SubmitDialog::review(m_session.runs(), *request, *site, this, send);
}

void RunButtons::showState()
{
    const std::optional<Error> problem = m_session.problem();
    const bool lacksData = problem && problem->kind == Error::Kind::MissingData;
    const bool canStart = m_session.canStart();
    m_dataOffer->offer(lacksData ? plainText(m_session.state().settings.value("data", Json())) : QString());
    m_sendData->setVisible(m_session.cluster() && m_session.cluster()->record.awaitsData());
    m_submitAnyway->setVisible(m_session.cluster() && m_session.cluster()->record.wasHeldBack());
    m_problem->setMessage(Banner::Tone::Bad, problem && !lacksData ? problem->text() : QString());

    const RunSnapshot *local = m_session.local();
    m_runDry->setVisible(local && local->record.summary.cause == causes::hostOom && !m_session.state().dry);
    m_run->setText(m_session.isRunning() ? tr("Stop") : tr("Run"));
    m_run->setEnabled(canStart || m_session.isRunning());
    m_runOnCluster->setText(m_session.isRunningOnCluster() ? tr("Cancel the job") : tr("Run on cluster"));
    m_review->setEnabled(canStart && !m_session.isRunningOnCluster());
    m_runOnCluster->setEnabled(canStart || m_session.isRunningOnCluster());
}

} // namespace kindling::gui
