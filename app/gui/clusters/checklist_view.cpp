#include "app/gui/clusters/checklist_view.h"

#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"

#include <QLabel>
#include <QPushButton>

namespace kindling::gui {
namespace {

QWidget *makeLine(const Check &check)
{
    const std::array roles{"info", "caution", "good", "bad", "info"};
    const QStringList states{{}, Tr::tr("Now"), Tr::tr("Passed"), Tr::tr("Failed"), Tr::tr("Skipped")};
    auto *frame = new QFrame;
    frame->setObjectName("check-" + check.id);
    setRole(frame, roles.at(std::to_underlying(check.state)));
    QLabel *title = makeLabel(check.title, "heading");
    title->setFixedWidth(title->fontMetrics().averageCharWidth() * 24);
    QBoxLayout *row = makeRow(frame, {12, 8, 12, 8}, 12);
    row->addWidget(title, 0, Qt::AlignTop);
    row->addWidget(makeSentences((check.detail + '\n' + check.fix).trimmed()), 1);
    row->addWidget(makeLabel(states[std::to_underlying(check.state)], "quiet"), 0, Qt::AlignTop);
    return frame;
}

} // namespace

ChecklistView::ChecklistView(ClusterSession &session)
    : m_session(session),
      m_start(makeButton(tr("Test the connection"), "testConnection", "primary")),
      m_verdict(new Banner("testVerdict")),
      m_lines(makeColumn(nullptr, {}, 4))
{
    QBoxLayout *row = makeRow(nullptr, {}, 12);
    row->addWidget(m_start);
    row->addWidget(
        makeLabel(tr("It corrects the profile from what it finds, and ends with a job of five minutes at most."),
                  "quiet"),
        1);
    QBoxLayout *column = makeColumn(this, {0, 12, 0, 0}, 10);
    column->addLayout(row);
    column->addLayout(m_lines);
    column->addWidget(m_verdict);
    column->addStretch();

    connect(m_start, &QPushButton::clicked, &session, &ClusterSession::test);
    connect(&session, &ClusterSession::checklistChanged, this, &ChecklistView::showChecks);
    showChecks();
}

void ChecklistView::showChecks()
{
    clearLayout(*m_lines);
    for (const Check &check : m_session.checklist())
        m_lines->addWidget(makeLine(check));
    m_start->setEnabled(!m_session.isTesting());
    m_verdict->say(Banner::Tone::Good, allPassed(m_session.checklist()) ? tr("It is ready for your jobs.") : QString());
}

} // namespace kindling::gui
