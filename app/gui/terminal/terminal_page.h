#pragma once

#include "app/viewmodels/app_context.h"
#include "app/viewmodels/terminal/terminal_session.h"

#include <QWidget>

class QBoxLayout;
class QMenu;
class QTabWidget;

namespace kindling::gui {

/// Terminals on any cluster and on this computer, each in a tab.
class TerminalPage final : public QWidget
{
    Q_OBJECT

public:
    explicit TerminalPage(AppContext &context);

    void openOnCluster(const QString &name);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void listPlaces();
    void addTerminal(const QString &title, TerminalSession::Opener opener);
    void showTabsOrWelcome();

    AppContext &m_context;
    QTabWidget *m_tabs;
    QMenu *m_menu;
    QWidget *m_empty;
    QBoxLayout *m_places;
};

} // namespace kindling::gui
