#include "app/gui/window/main_window.h"

#include "app/gui/clusters/clusters_page.h"
#include "app/gui/clusters/login_dialogs.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/links.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/lesson/lesson_page.h"
#include "app/gui/logs/logs_page.h"
#include "app/gui/playground/playground_page.h"
#include "app/gui/runs/runs_page.h"
#include "app/gui/scripts/scripts_page.h"
#include "app/gui/theme/theme.h"
#include "app/gui/window/sidebar.h"
#include "base/installation.h"

#include <QDesktopServices>
#include <QDropEvent>
#include <QMimeData>
#include <QScreen>
#include <QShortcut>
#include <QStackedWidget>

namespace kindling::gui {

MainWindow::MainWindow() : m_progress(installation::home("progress/gpu-training.json")), m_runs(makeLoginDialogs(this))
{
    Theme::instance(); // sets the style, before any widget takes the old one
    setWindowTitle("Kindling");
    resize(QSize(1366, 768).boundedTo(screen()->availableSize()));

    m_problem = new Banner("windowProblem");
    if (auto loaded = course::Course::load(installation::builtInCourse()))
        m_course = *std::move(loaded);
    else
        report(loaded.error().text());
    if (const Result<> loaded = m_progress.load(); !loaded)
        report(loaded.error().text());

    m_sidebar = new Sidebar(m_course, m_progress,
                            {{"playground", tr("Playground")},
                             {"scripts", tr("My scripts")},
                             {"runs", tr("Runs")},
                             {"clusters", tr("Clusters")},
                             {"logs", tr("Diagnose a log")}});
    m_lessons = new LessonPage(m_course, m_progress, m_runs);
    m_pages = new QStackedWidget;
    m_pages->addWidget(m_lessons);
    setCentralWidget(new QWidget);
    QBoxLayout *right = makeColumn(nullptr, {}, 0);
    right->addWidget(m_problem);
    right->addWidget(m_pages, 1);
    QBoxLayout *row = makeRow(centralWidget(), {}, 0);
    row->addWidget(m_sidebar);
    row->addLayout(right, 1);

    connect(m_sidebar, &Sidebar::chosen, this, &MainWindow::go);
    connect(m_lessons, &LessonPage::changed, this, [this] {
        m_sidebar->showProgress();
        if (m_pages->currentWidget() == m_lessons)
            m_sidebar->setCurrent(m_lessons->currentStep());
    });
    connect(m_lessons, &LessonPage::finished, this, [this] { go("playground"); });
    connect(m_lessons, &LessonPage::failed, this, &MainWindow::report);
    connect(&m_runs, &BackgroundRuns::failed, this, &MainWindow::report);
    connect(new QShortcut(tr("Ctrl+Q"), this), &QShortcut::activated, this, &QWidget::close);

    QDesktopServices::setUrlHandler(links::scheme, this, "followLink");
    setAcceptDrops(true);

    m_lessons->open(m_progress.currentStep());
    m_runs.collectUnfinished();
}

MainWindow::~MainWindow()
{
    // The pages save as they go, and refer to members that would otherwise be destroyed before them.
    QDesktopServices::unsetUrlHandler(links::scheme);
    m_lessons->disconnect(this);
    delete m_pages;
}

void MainWindow::go(const QString &destination)
{
    QWidget *page = pageFor(destination);
    m_pages->setCurrentWidget(page);
    m_sidebar->setCurrent(destination);
    if (page == m_lessons)
        m_lessons->open(destination);
}

template<typename Page>
Page &MainWindow::visit(const QString &destination)
{
    go(destination);
    return *qobject_cast<Page *>(m_pages->currentWidget());
}

void MainWindow::openFile(const QString &path)
{
    if (kindOfFile(path) == FileKind::Script || kindOfFile(path) == FileKind::BatchScript)
        visit<ScriptsPage>("scripts").open(path);
    else
        visit<LogsPage>("logs").diagnoseFile(path);
}

void MainWindow::followLink(const QUrl &link)
{
    // Queued, because leaving a step deletes the button that was pressed.
    QMetaObject::invokeMethod(
        this,
        [this, link] {
            if (link.hasQuery())
                visit<RunsPage>("runs").select(link.query());
            else if (!link.hasFragment())
                go(link.path());
            else
                visit<ScriptsPage>("scripts").open(link.path(), link.fragment().toInt());
        },
        Qt::QueuedConnection);
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event)
{
    if (event->mimeData()->urls().value(0).isLocalFile())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent *event)
{
    openFile(event->mimeData()->urls().value(0).toLocalFile());
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

QWidget *MainWindow::makePage(const QString &destination)
{
    const auto reporting = [this]<typename Page>(Page *page) {
        connect(page, &Page::failed, this, &MainWindow::report);
        return page;
    };
    if (destination == "playground")
        return reporting(new PlaygroundPage(m_progress, m_runs));
    if (destination == "scripts")
        return reporting(new ScriptsPage(m_progress, m_runs));
    if (destination == "runs")
        return new RunsPage(m_runs);
    if (destination == "clusters") {
        auto *page = new ClustersPage(m_runs);
        connect(page, &ClustersPage::logFetched, this,
                [this](const QString &log, const QString &title, const QString &cluster) {
                    visit<LogsPage>("logs").diagnoseText(log, title, cluster);
                });
        return page;
    }
    return destination == "logs" ? new LogsPage : nullptr;
}

QWidget *MainWindow::pageFor(const QString &destination)
{
    if (!m_otherPages.contains(destination)) {
        QWidget *page = makePage(destination);
        if (!page)
            return m_lessons;
        m_pages->addWidget(m_otherPages[destination] = page);
    }
    return m_otherPages[destination];
}

void MainWindow::report(const QString &problem)
{
    m_problem->say(Banner::Tone::Bad, problem);
}

} // namespace kindling::gui
