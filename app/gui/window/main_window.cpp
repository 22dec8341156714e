#include "app/gui/window/main_window.h"

#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/lesson/lesson_page.h"
#include "app/gui/playground/playground_page.h"
#include "app/gui/runs/runs_page.h"
#include "app/gui/theme/theme.h"
#include "app/gui/window/sidebar.h"
#include "base/installation.h"

#include <QScreen>
#include <QShortcut>
#include <QStackedWidget>

namespace kindling::gui {

MainWindow::MainWindow() : m_progress(installation::home("progress/gpu-training.json"))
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

    m_sidebar = new Sidebar(m_course, m_progress);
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
    connect(m_lessons, &LessonPage::finished, this, [this] { go(Sidebar::playground); });
    connect(m_lessons, &LessonPage::failed, this, &MainWindow::report);
    connect(&m_runs, &BackgroundRuns::failed, this, &MainWindow::report);
    connect(new QShortcut(tr("Ctrl+Q"), this), &QShortcut::activated, this, &QWidget::close);

    m_lessons->open(m_progress.currentStep());
    m_runs.collectUnfinished();
}

MainWindow::~MainWindow()
{
    // The pages save as they go, and refer to members that would otherwise be destroyed before them.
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

QWidget *MainWindow::pageFor(const QString &destination)
{
    if (destination != Sidebar::playground && destination != Sidebar::runs)
        return m_lessons;
    QWidget *&page = m_otherPages[destination];
    if (page)
        return page;
    if (destination == Sidebar::runs) {
        page = new RunsPage(m_runs);
    } else {
        auto *playground = new PlaygroundPage(m_progress, m_runs);
        connect(playground, &PlaygroundPage::failed, this, &MainWindow::report);
        page = playground;
    }
    m_pages->addWidget(page);
    return page;
}

void MainWindow::report(const QString &problem)
{
    m_problem->say(Banner::Tone::Bad, problem);
}

} // namespace kindling::gui
