#include "app/gui/terminal/terminal_page.h"

#include "app/core/execution/shells.h"
#include "app/core/store/cluster_list.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/terminal/terminal_pane.h"
#include "remote/practice/tools.h"

#include <QMenu>
#include <QTabBar>
#include <QTabWidget>

namespace kindling::gui {

TerminalPage::TerminalPage(AppContext &context)
    : m_context(context),
      m_tabs(new QTabWidget),
      m_menu(new QMenu(this)),
      m_empty(new QWidget),
      m_places(makeColumn(nullptr))
{
    setRole(this, "page");
    m_tabs->setObjectName("terminalTabs");
    m_tabs->setAccessibleName(tr("Terminals"));
    m_tabs->setMovable(true);
    QPushButton *add = makeButton(tr("New terminal"), "newTerminal", "segment");
    add->setMenu(m_menu);
    m_tabs->setCornerWidget(add);

    QBoxLayout *words = makeColumn(nullptr);
    words->addStretch(2);
    words->addWidget(makeLabel(tr("Open a terminal"), "title"));
    words->addWidget(makeLabel(tr("A cluster's terminal uses the login that Kindling already has. "
                                  "It stays open while you work on other pages."),
                               "quiet"));
    words->addLayout(m_places);
    words->addStretch(3);
    QBoxLayout *centred = makeRow(m_empty);
    centred->addStretch(1);
    centred->addLayout(words, 2);
    centred->addStretch(1);
    QBoxLayout *column = makeColumn(this, {16, 10, 16, 14});
    column->addWidget(m_tabs);
    column->addWidget(m_empty);

    showTabsOrWelcome();
}

void TerminalPage::showEvent(QShowEvent * /*event*/)
{
    listPlaces();
    if (QWidget *current = m_tabs->currentWidget())
        current->setFocus();
}

void TerminalPage::listPlaces()
{
    m_menu->clear();
    clearLayout(*m_places);
    const auto offer = [this](const QString &text, const QString &id, const std::function<void()> &open) {
        QPushButton *button = makeButton(text, "open-" + id, id == m_context.cluster.name() ? "primary" : "");
        m_places->addWidget(button);
        connect(button, &QPushButton::clicked, this, open);
        m_menu->addAction(text, this, open);
    };
    const Result<QStringList> added = clusterList::names();
    if (!added)
        m_places->addWidget(makeLabel(added.error().text()));
    for (const QString &name : added.value_or(QStringList())) {
        if (const bool isPractice = name == Cluster::practice().name; !isPractice || practice::checkHost())
            offer(isPractice ? tr("The practice cluster") : name, name, [this, name] { openOnCluster(name); });
    }
    offer(tr("This computer"), {}, [this] { addTerminal(tr("This computer"), openLaptopShell); });
}

void TerminalPage::openOnCluster(const QString &name)
{
    addTerminal(name, [service = m_context.runs.service(), name](QSize size, const Announce &announce,
                                                                 const std::stop_token &stop) {
        return clusterList::find(name).and_then([&](const Site &site) {
            return openClusterShell(service->clusters(), site, {.size = size}, announce, stop);
        });
    });
}

void TerminalPage::addTerminal(const QString &title, TerminalSession::Opener opener)
{
    auto *session = new TerminalSession(std::move(opener));
    auto *pane = new TerminalPane(*session);
    session->setParent(pane); // the last child, so it is destroyed after the widgets that show it
    pane->setContentsMargins(0, 8, 0, 0);
    m_tabs->setCurrentIndex(m_tabs->addTab(pane, title));
    QPushButton *close = makeIconButton(Icon::Close, tr("Close this terminal"), "closeTerminal");
    close->setIconSize({12, 12});
    m_tabs->tabBar()->setTabButton(m_tabs->currentIndex(), QTabBar::RightSide, close);
    connect(close, &QPushButton::clicked, this, [this, pane] {
        delete pane;
        showTabsOrWelcome();
    });
    showTabsOrWelcome();
    pane->setFocus();
    session->start();
}

void TerminalPage::showTabsOrWelcome()
{
    m_empty->setVisible(m_tabs->count() == 0);
    m_tabs->setVisible(m_tabs->count() > 0);
}

} // namespace kindling::gui
