#include "app/gui/terminal/terminal_pane.h"

#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/terminal/terminal_widget.h"

namespace kindling::gui {

TerminalPane::TerminalPane(TerminalSession &session)
    : m_session(session),
      m_offer(new QWidget),
      m_message(new Banner("terminalState")),
      m_connect(makeButton({}, "connectTerminal", "primary"))
{
    auto *terminal = new TerminalWidget(session.screen());
    auto *frame = new QWidget;
    setRole(frame, "terminal");
    makeColumn(frame, {3, 3, 3, 3})->addWidget(terminal);
    setFocusProxy(terminal);

    QBoxLayout *row = makeRow(m_offer);
    row->addWidget(m_message, 1);
    row->addWidget(m_connect);
    QBoxLayout *column = makeColumn(this);
    column->addWidget(m_offer);
    column->addWidget(frame, 1);

    connect(m_connect, &QPushButton::clicked, this, [this] {
        setFocus();
        m_session.start();
    });
    connect(&session.screen(), &TerminalScreen::inputReady, this, [this](const QByteArray &typed) {
        // Only Enter reconnects, since keys that were meant for the old shell may still come.
        if (m_session.state() == TerminalSession::State::NotStarted || typed == "\r")
            m_session.start();
    });
    connect(&session, &TerminalSession::stateChanged, this, &TerminalPane::showState);
    showState();
}

void TerminalPane::setPrimary(bool isPrimary)
{
    setRole(m_connect, isPrimary ? "primary" : "");
}

void TerminalPane::showState()
{
    using enum TerminalSession::State;
    const bool isNew = m_session.state() == NotStarted;
    m_offer->setVisible(isNew || m_session.state() == Ended);
    m_connect->setText(isNew ? tr("Connect") : tr("Connect again"));
    if (const std::optional<Error> &failure = m_session.failure())
        m_message->setMessage(Banner::Tone::Bad, failure->text());
    else
        m_message->setMessage(Banner::Tone::Info,
                              isNew ? tr("Connect, and then type your commands below.") : tr("The shell has ended."));
}

} // namespace kindling::gui
