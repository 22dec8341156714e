#pragma once

#include "app/viewmodels/terminal/terminal_session.h"

#include <QWidget>

class QPushButton;

namespace kindling::gui {

class Banner;

/// A terminal. While it has no shell, it says why, and offers to connect.
class TerminalPane final : public QWidget
{
    Q_OBJECT

public:
    /// `session` must outlive the pane.
    explicit TerminalPane(TerminalSession &session);

    void setPrimary(bool isPrimary);

private:
    void showState();

    TerminalSession &m_session;
    QWidget *m_offer;
    Banner *m_message;
    QPushButton *m_connect;
};

} // namespace kindling::gui
