#include "app/gui/window/main_window.h"

#include "app/gui/clusters/clusters_page.h"
#include "app/gui/clusters/login_dialogs.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/links.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/help/help_menu.h"
#include "app/gui/instructor/instructor_page.h"
#include "app/gui/instructor/notes_window.h"
#include "app/gui/lesson/lesson_page.h"
#include "app/gui/logs/logs_page.h"
#include "app/gui/playground/playground_page.h"
#include "app/gui/runs/runs_page.h"
#include "app/gui/scripts/scripts_page.h"
#include "app/gui/terminal/terminal_page.h"
#include "app/gui/theme/theme.h"
#include "app/gui/window/activity.h"
#include "app/gui/window/appearance.h"
#include "app/gui/window/backup_dialog.h"
#include "app/gui/window/lesson_list.h"
#include "app/gui/window/quit_dialog.h"
#include "app/gui/window/sidebar.h"
#include "app/gui/window/welcome_page.h"
#include "app/gui/workshop/workshop_page.h"
#include "base/installation.h"

#include <QCloseEvent>
#include <QDesktopServices>
#include <QDropEvent>
#include <QFileDialog>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>
#include <QStatusBar>

namespace kindling::gui {
namespace {

Result<course::Course> ownCourse()
{
    return course::Course::load(installation::builtInCourse());
}

} // namespace

MainWindow::MainWindow() : m_context(makeLoginDialogs(this)), m_progress("gpu-training")
{
    const Result<> settingsLoaded = m_context.settings.reload();
    applyAppearance(m_context.settings); // sets the style, before any widget takes the old one
    constexpr QSize frame(16, 48);       // an allowance, since its size is not known until the window is shown
    resize(QSize(1366, 768).boundedTo(screen()->availableSize() - frame));
    setMinimumSize(760, 520);

    m_problem = new Banner("windowProblem");
    m_sidebar = new Sidebar({{"welcome", tr("Home"), Icon::Home},
                             {"playground", tr("Playground"), Icon::Playground},
                             {"scripts", tr("My scripts"), Icon::Script},
                             {"runs", tr("Runs"), Icon::Runs},
                             {"clusters", tr("Clusters"), Icon::Cluster},
                             {"terminal", tr("Terminal"), Icon::Terminal},
                             {"logs", tr("Diagnose a log"), Icon::Diagnose},
                             {"workshop", tr("Workshop"), Icon::Workshop},
                             {"instructor", tr("Instructor"), Icon::Instructor}},
                            new ActivityButton(m_context.runs.catalog()), makeMenu(), makeHelpMenu(*this, m_context));
    m_pages = new QStackedWidget;
    m_pages->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored); // no page may make the window grow
    QPushButton *dismiss = makeIconButton(Icon::Close, tr("Dismiss"), "dismissProblem");
    m_problem->addButton(dismiss);
    new RunNotifier(m_context.runs.catalog(), *this);

    setCentralWidget(new QWidget);
    QBoxLayout *right = makeColumn(nullptr, {}, 0);
    right->addWidget(m_problem);
    right->addWidget(m_pages, 1);
    QBoxLayout *row = makeRow(centralWidget(), {}, 0);
    row->addWidget(m_sidebar);
    row->addLayout(right, 1);

    connect(dismiss, &QPushButton::clicked, m_problem, &Banner::clear);
    connect(m_sidebar, &Sidebar::chosen, this, [this](const QString &destination) {
        go(destination);
        if (isNarrow())
            m_sidebar->setFolded(true);
    });
    connect(m_sidebar, &Sidebar::foldRequested, this, &MainWindow::toggleSidebar);
    connect(m_sidebar, &Sidebar::themeChosen, this,
            [this](bool dark) { reportFailure(chooseTheme(m_context.settings, dark)); });
    connect(&m_context.settings, &Settings::changed, this, [this] { applyAppearance(m_context.settings); });
    connect(&m_context.cluster, &ChosenCluster::changed, this, &MainWindow::checkCluster);
    connect(&m_context.runs, &BackgroundRuns::failed, this, &MainWindow::report);
    connect(&m_context.runs, &BackgroundRuns::runsChanged, this, [this] {
        if (m_context.runs.localRuns().isEmpty())
            m_keepAlive.reset();
    });
    connect(&m_progress, &ProgressStore::failed, this, &MainWindow::report);
    QDesktopServices::setUrlHandler(links::scheme, this, "followLink");
    setAcceptDrops(true);

    reportFailure(settingsLoaded);
    checkCluster();
    reportFailure(m_progress.load());
    reportFailure(m_participation.reload());
    if (!openCourse(currentCourse()) && !openCourse(ownCourse()))
        go("playground");
    else if (!m_participation.membership() && m_lessons->session().isUntouched())
        go("welcome");
    m_pages->setFocus();
    m_context.runs.collectUnfinished();
}

MainWindow::~MainWindow()
{
    // The pages refer to members that would otherwise be destroyed before them.
    QDesktopServices::unsetUrlHandler(links::scheme);
    delete m_pages;
    delete m_sidebar;
    Theme::instance().setLargeType(false);
}

QMenu *MainWindow::makeMenu()
{
    auto *menu = new QMenu(this);
    menu->addAction(tr("Search the course"), QKeySequence::Find, this, [this] {
        m_sidebar->setFolded(false);
        m_sidebar->lessons().beginSearch();
    });
    menu->addAction(tr("Open a course…"), this, [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, tr("A course's folder")); !folder.isEmpty())
            openFile(folder);
    });
    menu->addAction(tr("Open Kindling's own course"), this, [this] { openFile(installation::builtInCourse()); });
    menu->addAction(tr("Back up or restore…"), this, &MainWindow::showBackup);
    menu->addSeparator();
    menu->addAction(tr("Fold or unfold the sidebar"), tr("Ctrl+B"), this, &MainWindow::toggleSidebar);
    addAppearanceActions(*menu, m_context.settings, std::bind_front(&MainWindow::reportFailure, this));
    menu->addSeparator();
    addPresenting(*menu);
    menu->addSeparator();
    menu->addAction(tr("Quit"), tr("Ctrl+Q"), this, &QWidget::close);
    addActions(menu->actions());
    return menu;
}

void MainWindow::addPresenting(QMenu &menu)
{
    menu.addAction(tr("Instructor's notes"), Qt::Key_F6, this, &MainWindow::showNotes);
    m_largeType = menu.addAction(tr("Large type, for a projector"), Qt::Key_F5);
    m_largeType->setCheckable(true);
    QPushButton *leave = makeButton(tr("Leave large type (F5)"), "leaveLargeType", "link");
    statusBar()->addPermanentWidget(leave);
    statusBar()->hide();
    connect(leave, &QPushButton::clicked, m_largeType, &QAction::toggle);
    connect(m_largeType, &QAction::toggled, this, [this](bool large) {
        m_sidebar->setVisible(!large);
        statusBar()->setVisible(large);
        Theme::instance().setLargeType(large);
    });
}

void MainWindow::showNotes()
{
    if (!m_lessons || !m_lessons->session().step())
        return;
    if (!m_notes) {
        m_notes = new NotesWindow(*m_largeType, this);
        connect(m_notes, &NotesWindow::moveRequested, this, [this](qsizetype offset) {
            m_pages->setCurrentWidget(m_lessons);
            m_lessons->session().move(offset);
        });
    }
    m_notes->showStep(*m_lessons->session().step());
    m_notes->show();
    m_notes->raise();
}

bool MainWindow::openCourse(Result<course::Course> loaded)
{
    if (!loaded) {
        report(loaded.error().text());
        return false;
    }
    if (const QList<Error> mistakes = loaded->mistakes(); !mistakes.isEmpty())
        m_problem->setMessage(Banner::Tone::Caution,
                              tr("This course has mistakes, which `kindling course check` lists. The first: %1")
                                  .arg(mistakes.first().text()));
    if (m_lessons)
        reportFailure(m_lessons->session().progress().flush());
    delete m_lessons;
    m_pages->addWidget(m_lessons = new LessonPage(*std::move(loaded), m_context));
    m_pages->setCurrentWidget(m_lessons);
    CourseSession &session = m_lessons->session();
    m_sidebar->lessons().setCourse(session);
    setWindowTitle(session.course().title + " – Kindling");
    connect(&session, &CourseSession::stepOpened, this, [this, &session] {
        if (m_notes)
            m_notes->showStep(*session.step());
        if (m_pages->currentWidget() == m_lessons)
            m_sidebar->setCurrent(session.stepId());
    });
    connect(&session.progress(), &ProgressStore::changed, &m_participation, &Participation::scheduleShare);
    connect(&session, &CourseSession::finished, this, [this] { go("playground"); });
    connect(&session, &CourseSession::failed, this, &MainWindow::report);
    session.begin();
    return true;
}

void MainWindow::go(const QString &destination)
{
    if (destination == Sidebar::course)
        return go(m_lessons ? m_lessons->session().stepId() : QString());
    reportFailure(m_context.reload());
    QWidget *page = pageFor(destination);
    if (page == m_lessons) {
        // A diagnosis links to a step of Kindling's own course, even while another course is open.
        const QString episode = destination.section('/', 0, 0);
        if ((!m_lessons
             || !std::ranges::contains(m_lessons->session().course().episodes, episode, &course::Episode::id))
            && !openCourse(ownCourse()))
            return;
        page = m_lessons;
        m_lessons->session().open(destination);
    }
    m_pages->setCurrentWidget(page);
    m_sidebar->setCurrent(page == m_lessons ? m_lessons->session().stepId() : destination);
}

template<typename Page>
Page &MainWindow::visit(const QString &destination)
{
    go(destination);
    return *qobject_cast<Page *>(m_pages->currentWidget());
}

void MainWindow::openFile(const QString &path)
{
    if (QFileInfo(path).isDir()) {
        m_problem->clear();
        if (openCourse(course::Course::load(path)))
            reportFailure(m_context.settings.set(
                "course",
                path == installation::builtInCourse() && !m_participation.membership() ? Json() : Json(path)));
    } else if (kindOfFile(path) == FileKind::Script || kindOfFile(path) == FileKind::BatchScript)
        visit<ScriptsPage>("scripts").open(path);
    else if (Workshop::isOne(path))
        visit<WorkshopPage>("workshop").offerToJoin(path);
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
            else if (!m_lessons || !m_lessons->showLine(link.path(), link.fragment().toInt()))
                visit<ScriptsPage>("scripts").open(link.path(), link.fragment().toInt());
        },
        Qt::QueuedConnection);
}

void MainWindow::changeEvent(QEvent *event)
{
    // The user may be back from an editor, a terminal or another window.
    if (event->type() == QEvent::ActivationChange && isActiveWindow())
        reportFailure(m_context.reload());
    QMainWindow::changeEvent(event);
}

void MainWindow::resizeEvent(QResizeEvent * /*event*/)
{
    if (const bool narrow = isNarrow(); std::exchange(m_wasNarrow, narrow) != narrow)
        m_sidebar->setFolded(narrow || m_context.settings.value("sidebar_folded") == true);
}

bool MainWindow::isNarrow() const
{
    return width() < 1120;
}

void MainWindow::toggleSidebar()
{
    m_sidebar->setFolded(!m_sidebar->isFolded());
    if (!isNarrow()) // there it unfolds only until something is chosen
        reportFailure(m_context.settings.set("sidebar_folded", m_sidebar->isFolded()));
}

Result<> MainWindow::saveProgress()
{
    return m_progress.flush().and_then(
        [this] { return m_lessons ? m_lessons->session().progress().flush() : Result<>(); });
}

void MainWindow::showBackup()
{
    auto *dialog = new BackupDialog(this);
    connect(dialog, &BackupDialog::starting, this, [this] { reportFailure(saveProgress()); });
    connect(dialog, &BackupDialog::restored, this, [this] {
        reportFailure(m_context.settings.reload());
        reportFailure(m_progress.load());
        reportFailure(m_participation.reload());
        m_context.cluster.reload();
        openCourse(currentCourse());
    });
    dialog->open();
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    if (!m_quitIsConfirmed) {
        const Result<> saved = saveProgress();
        if (const QStringList runs = m_context.runs.localRuns(); !saved || !runs.isEmpty()) {
            auto *dialog = new QuitDialog(runs, saved ? QString() : saved.error().text(), this);
            connect(dialog, &QuitDialog::confirmed, this, &MainWindow::quit);
            dialog->open();
            return event->ignore();
        }
    }
    if (m_notes)
        m_notes->close();
}

void MainWindow::quit(bool letRunsFinish)
{
    m_quitIsConfirmed = true;
    if (letRunsFinish && !m_context.runs.localRuns().isEmpty())
        m_keepAlive.emplace();
    close();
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
    if (destination == "welcome") {
        auto *page = new WelcomePage;
        connect(page, &WelcomePage::chosen, this, &MainWindow::go);
        return page;
    }
    if (destination == "playground")
        return new PlaygroundPage(m_context, m_progress);
    if (destination == "scripts")
        return new ScriptsPage(m_context, m_progress);
    if (destination == "runs")
        return new RunsPage(m_context);
    if (destination == "clusters") {
        auto *page = new ClustersPage(m_context);
        connect(page, &ClustersPage::logFetched, this,
                [this](const QString &log, const QString &title, const QString &cluster) {
                    visit<LogsPage>("logs").diagnoseText(log, title, cluster);
                });
        return page;
    }
    if (destination == "terminal")
        return new TerminalPage(m_context);
    if (destination == "workshop")
        return makeWorkshopPage();
    if (destination == "instructor")
        return makeInstructorPage();
    return destination == "logs" ? new LogsPage(m_context.cluster) : nullptr;
}

QWidget *MainWindow::makeWorkshopPage()
{
    auto *page = new WorkshopPage(m_participation);
    connect(page, &WorkshopPage::courseChanged, this, [this] {
        reportFailure(m_context.reload());
        openCourse(currentCourse());
        go("workshop");
    });
    connect(page, &WorkshopPage::lessonsRequested, this, [this] {
        reportFailure(m_context.settings.set("course", {}));
        openCourse(currentCourse());
    });
    return page;
}

QWidget *MainWindow::makeInstructorPage()
{
    auto *page = new InstructorPage(m_context);
    connect(page, &InstructorPage::presentingRequested, this, [this, page] {
        const std::optional<Workshop> &workshop = page->session().workshop();
        if (openCourse(workshop ? workshop->loadCourse() : currentCourse()))
            showNotes();
    });
    return page;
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

void MainWindow::checkCluster()
{
    if (const Result<Site> &site = m_context.cluster.site(); !site)
        report(site.error().text());
}

void MainWindow::reportFailure(const Result<> &result)
{
    if (!result)
        report(result.error().text());
}

void MainWindow::report(const QString &problem)
{
    m_problem->setMessage(Banner::Tone::Bad, problem);
}

} // namespace kindling::gui
