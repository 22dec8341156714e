#include "app/gui/window/activity.h"

#include "app/core/analysis/summary.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/links.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/results/run_status.h"

#include <QApplication>
#include <QSystemTrayIcon>

namespace kindling::gui {

ActivityButton::ActivityButton(const RunCatalog &catalog) : m_catalog(catalog)
{
    setObjectName("activity");
    setRole(this, "activity");
    setIcon(iconOf(Icon::Running, /*isAccented=*/true));
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(&catalog, &RunCatalog::changed, this, &ActivityButton::showRuns);
    connect(this, &QPushButton::clicked, this,
            [this] { links::follow(links::toRun(m_catalog.activeRuns().first()->id)); });
    hide();
}

void ActivityButton::resizeEvent(QResizeEvent * /*event*/)
{
    showRuns();
}

void ActivityButton::showRuns()
{
    const RunCatalog::Runs &runs = m_catalog.activeRuns();
    setVisible(!runs.isEmpty());
    if (runs.isEmpty())
        return;
    QStringList all;
    for (const std::shared_ptr<const Run> &run : runs.mid(0, 10))
        all << run->spec.title.simplified() + ": " + summary::headline(*run);
    setAccessibleName(all.join(' '));
    setToolTip("<p style='white-space: pre'>" + all.join('\n').toHtmlEscaped());

    const int room = width() - 44;
    const QString title =
        runs.size() == 1 ? runs.first()->spec.title.simplified() : tr("%1 runs are active").arg(runs.size());
    const auto fitted = [&](const QString &line) {
        return fontMetrics().elidedText(line, Qt::ElideRight, room).replace('&', "&&");
    };
    setText(room < 40 ? QString() : fitted(title) + '\n' + fitted(summary::headline(*runs.first())));
}

RunNotifier::RunNotifier(const RunCatalog &catalog, QWidget &window)
    : QObject(&window), m_window(window), m_toast(new QWidget(&window)), m_message(new Banner("notification"))
{
    setRole(m_toast, "toast");
    makeColumn(m_toast, {1, 1, 1, 1})->addWidget(m_message);
    m_toast->hide();
    QPushButton *show = makeButton(tr("Show"), "showEndedRun", "link");
    QPushButton *dismiss = makeIconButton(Icon::Close, tr("Dismiss"), "dismissNotification");
    m_message->addButton(show);
    m_message->addButton(dismiss);
    m_hiding.setSingleShot(true);
    m_hiding.setInterval(std::chrono::seconds(15));
    m_hiding.callOnTimeout(m_toast, &QWidget::hide);
    window.installEventFilter(this);
    connect(show, &QPushButton::clicked, this, &RunNotifier::showRun);
    connect(dismiss, &QPushButton::clicked, m_toast, &QWidget::hide);
    connect(&catalog, &RunCatalog::ended, this, &RunNotifier::announce);
}

void RunNotifier::announce(const Run &run)
{
    constexpr double longSeconds = 20;
    const Status status = run.summary.status;
    if (status == Status::Cancelled || (!run.spec.isOnCluster() && run.localSeconds < longSeconds))
        return;
    if (m_window.isActiveWindow()
        && std::ranges::any_of(m_window.findChildren<RunStatus *>(),
                               [&](const RunStatus *shown) { return shown->shows(run.id); }))
        return; // the notice would only cover its charts
    const QString title = run.spec.title.simplified().left(80);
    const QString headline = summary::headline(run).left(200);
    m_runId = run.id;
    m_message->setMessage(status == Status::Succeeded ? Banner::Tone::Good
                          : status == Status::Failed  ? Banner::Tone::Bad
                                                      : Banner::Tone::Caution,
                          title + '\n' + headline);
    m_toast->show();
    place();
    m_hiding.stop();
    if (m_window.isActiveWindow())
        return m_hiding.start();

    QApplication::alert(&m_window);
    if (!m_tray && QSystemTrayIcon::isSystemTrayAvailable()) {
        m_tray = new QSystemTrayIcon(QApplication::windowIcon(), this);
        connect(m_tray, &QSystemTrayIcon::messageClicked, this, &RunNotifier::showRun);
    }
    if (m_tray) {
        m_tray->show();
        m_tray->showMessage(title, QString(headline).remove('<'),
                            QApplication::windowIcon()); // some desktops read markup
    }
}

bool RunNotifier::eventFilter(QObject * /*watched*/, QEvent *event)
{
    if (event->type() == QEvent::Resize && m_toast->isVisible())
        place();
    if (event->type() == QEvent::WindowActivate && m_toast->isVisible()) {
        m_hiding.start();
        if (m_tray)
            m_tray->hide();
    }
    return false;
}

void RunNotifier::place()
{
    constexpr int width = 400;
    constexpr int gap = 14;
    const int height = m_toast->heightForWidth(width);
    m_toast->setGeometry(m_window.width() - width - gap, m_window.height() - height - gap, width, height);
    m_toast->raise();
}

void RunNotifier::showRun()
{
    m_toast->hide();
    m_window.activateWindow();
    links::follow(links::toRun(m_runId));
}

} // namespace kindling::gui
