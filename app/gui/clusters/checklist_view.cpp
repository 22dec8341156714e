#include "app/gui/clusters/checklist_view.h"

#include "app/core/classroom/by_hand.h"
#include "app/gui/clusters/by_hand_button.h"
#include "app/gui/clusters/check_lines.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>

namespace kindling::gui {

ChecklistView::ChecklistView(ClusterSession &session)
    : m_session(session),
      m_start(makeButton(tr("Test the connection"), "testConnection", "primary")),
      m_verdict(new Banner("testVerdict")),
      m_lines(makeColumn(nullptr, {}, 4)),
      m_choiceRow(new QWidget),
      m_question(makeLabel({}, "heading")),
      m_choices(new QComboBox)
{
    m_choices->setObjectName("siteChoices");
    m_choices->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_question->setBuddy(m_choices);
    m_question->setWordWrap(false);
    QPushButton *answer = makeButton(tr("Use it and test again"), "answerChoice", "primary");
    QBoxLayout *choiceRow = makeRow(m_choiceRow, {}, 12);
    choiceRow->addWidget(m_question);
    choiceRow->addWidget(m_choices);
    choiceRow->addWidget(answer);
    choiceRow->addStretch();

    QBoxLayout *row = makeRow(nullptr, {}, 12);
    row->addWidget(m_start);
    row->addWidget(makeByHandButton(
        [name = session.name()] { return [name] { return findSite(name).transform(byHand::test); }; }));
    row->addWidget(
        makeLabel(tr("The test updates the profile with what it finds, then runs a job of five minutes at most."),
                  "quiet"),
        1);
    QBoxLayout *column = makeColumn(this, {0, 12, 0, 0}, 10);
    column->addLayout(row);
    column->addWidget(m_choiceRow);
    column->addLayout(m_lines);
    column->addWidget(m_verdict);
    column->addStretch();

    connect(m_start, &QPushButton::clicked, &session, &ClusterSession::test);
    connect(answer, &QPushButton::clicked, this, [this] { m_session.answer(m_choices->currentText()); });
    connect(&session, &ClusterSession::checklistChanged, this, &ChecklistView::showChecks);
    showChecks();
}

void ChecklistView::showChecks()
{
    const std::optional<SiteChoice> choice = m_session.isTesting() ? std::nullopt : choiceIn(m_session.checklist());
    Checklist checks = m_session.checklist();
    for (Check &check : checks) {
        if (!check.choices.isEmpty())
            check.fix.clear(); // it is for the command line
    }
    showCheckLines(*m_lines, checks);
    m_choiceRow->setVisible(choice.has_value());
    m_choices->clear();
    if (choice) {
        m_question->setText(questionFor(choice->setting));
        m_choices->setAccessibleName(m_question->text());
        m_choices->addItems(choice->values);
    }
    setRole(m_start, choice ? "" : "primary");
    m_start->setEnabled(!m_session.isTesting());
    m_verdict->setMessage(Banner::Tone::Good,
                          allPassed(m_session.checklist()) ? tr("The cluster is ready for your jobs.") : QString());
}

} // namespace kindling::gui
