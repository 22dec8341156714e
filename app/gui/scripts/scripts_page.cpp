#include "app/gui/scripts/scripts_page.h"

#include "app/core/store/notebook.h"
#include "app/core/store/targets.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/split_view.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/editor/file_editor.h"
#include "app/gui/editor/script_editor.h"
#include "app/gui/experiment/run_buttons.h"
#include "app/gui/experiment/spread_form.h"
#include "app/gui/experiment/target_choice.h"
#include "app/gui/results/packages_dialog.h"
#include "app/gui/results/result_panel.h"
#include "app/gui/results/scaling_view.h"
#include "app/gui/scripts/preflight_view.h"
#include "app/gui/scripts/project_files.h"
#include "app/gui/scripts/script_form.h"
#include "base/files.h"
#include "base/installation.h"

#include <QComboBox>
#include <QFileDialog>
#include <QMenu>
#include <QTabWidget>

namespace kindling::gui {
namespace {

constexpr qsizetype maxRecentFiles = 12;

QStringList recentFiles(const Settings &settings)
{
    QStringList paths;
    for (const Json &path : settings.value("recent_scripts"))
        paths << plainText(path);
    paths.removeIf([](const QString &path) { return !QFile::exists(path); });
    return paths;
}

} // namespace

ScriptsPage::ScriptsPage(AppContext &context, ProgressStore &progress)
    : m_context(context),
      m_progress(progress),
      m_recent(new QComboBox),
      m_showFiles(makeButton(tr("Project files"), "showProjectFiles", "segment")),
      m_problem(new Banner("scriptsProblem")),
      m_column(makeColumn(this, {}, 0)),
      m_workspace(makeEmptyState(
          tr("Your own scripts"),
          tr("Open a Python script, a notebook or a batch script, or drop one on the window. It stays an "
             "ordinary file in your folder, and what you change in another editor appears here.")))
{
    setObjectName("scriptsPage");
    setRole(this, "page");
    m_column->addWidget(makeToolbar());
    m_column->addWidget(m_problem);
    m_column->addWidget(m_workspace, 1);
    m_recent->setEnabled(false);
    m_showFiles->setCheckable(true);
    m_showFiles->setEnabled(false);
    m_showFiles->setChecked(m_context.settings.value("project_files") != false);
    connect(m_showFiles, &QPushButton::toggled, this, [this](bool shown) {
        if (const Result<> saved = m_context.settings.set("project_files", shown); !saved)
            m_problem->setMessage(Banner::Tone::Caution, saved.error().text());
    });
    if (const QStringList recent = recentFiles(m_context.settings); !recent.isEmpty())
        open(recent.first());
}

ScriptsPage::~ScriptsPage()
{
    delete m_workspace; // it refers to the session
}

QWidget *ScriptsPage::makeToolbar()
{
    m_recent->setObjectName("recentScripts");
    m_recent->setAccessibleName(tr("The script to run"));
    m_recent->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    QPushButton *browse = makeButton(tr("Open…"), "openScript", "segment");
    QPushButton *newScript = makeButton(tr("New"), "newScript", "segment");
    QPushButton *packages = makeButton(tr("Packages…"), "packages", "segment");
    browse->setShortcut(QKeySequence::Open);
    auto *kinds = new QMenu(newScript);
    kinds->addAction(tr("Python script…"), this, [this] { create("train.py"); });
    kinds->addAction(tr("Batch script…"), this, [this] { create("job.sh"); });
    newScript->setMenu(kinds);

    auto *bar = new QWidget;
    setRole(bar, "header");
    QBoxLayout *row = makeRow(bar, {18, 10, 18, 10}, 6);
    row->addWidget(m_showFiles);
    row->addWidget(m_recent, 1);
    for (QPushButton *button : {browse, newScript, packages})
        row->addWidget(button);

    connect(m_recent, &QComboBox::activated, this, [this] { open(m_recent->currentData().toString()); });
    connect(browse, &QPushButton::clicked, this, [this] {
        open(QFileDialog::getOpenFileName(this, tr("Open a script"), m_recent->currentData().toString(),
                                          tr("Scripts (*.py *.ipynb *.sh *.sbatch *.slurm *.job);;All files (*)")));
    });
    connect(packages, &QPushButton::clicked, this, [this] { (new PackagesDialog(this))->open(); });
    return bar;
}

void ScriptsPage::create(const QString &starter)
{
    const QString path =
        QFileDialog::getSaveFileName(this, tr("Save the new script"), installation::documents(starter));
    if (path.isEmpty())
        return;
    const Result<> written =
        readFile(installation::resource("starters/" + starter)).and_then([&](const QByteArray &text) {
            return writeFile(path, text);
        });
    if (written)
        open(path);
    else
        m_problem->setMessage(Banner::Tone::Bad, written.error().text());
}

void ScriptsPage::open(const QString &path, int line)
{
    const QString absolute = QFileInfo(path).absoluteFilePath();
    if (path.isEmpty())
        return;
    if (m_session && line > 0 && !notebook::isOne(path) && absolute.startsWith(m_folder + '/'))
        return openInTab(absolute, line);
    if (!notebook::isOne(path))
        return showFile(absolute, absolute, line);
    m_converting.start([absolute](const std::stop_token &) { return notebook::convert(absolute); },
                       [this, absolute, line](const Result<QString> &script) {
                           if (script)
                               showFile(absolute, *script, line);
                           else
                               m_problem->setMessage(Banner::Tone::Bad, script.error().text());
                       });
}

void ScriptsPage::showFile(const QString &path, const QString &source, int line)
{
    if (!m_session || m_session->file().path() != source) {
        auto file = ScriptFile::open(source);
        m_problem->setMessage(Banner::Tone::Bad, file ? QString() : file.error().text());
        if (!file)
            return;
        delete m_workspace;

        const QString id = "script:" + path;
        RunSession::State state{.title = QFileInfo(path).fileName(), .target = VirtualGpu{"l40s"}};
        state.restore(m_progress.step(id));
        m_session = std::make_unique<ScriptSession>(m_context, state, *std::move(file), path);
        m_session->saveChangesTo(m_progress, id);
        m_folder = QFileInfo(path).path();
        m_workspace = makeWorkspace();
        m_editor->setTabText(0, QFileInfo(path).fileName().replace('&', "&&"));
        if (source != path)
            m_editor->mainEditor().makeReadOnly(
                tr("This is the notebook's code, as Kindling runs it. Edit the notebook "
                   "in Jupyter: each run reads it again."));
        m_column->addWidget(m_workspace, 1);
        remember(path);
    }
    if (line > 0)
        m_editor->showFailingLine(m_editor->mainEditor(), line);
}

void ScriptsPage::openInTab(const QString &path, int line)
{
    const Result<FileEditor *> editor = m_editor->addFile(path, /*isClosable=*/true);
    m_problem->setMessage(Banner::Tone::Caution, editor ? QString() : editor.error().text());
    if (editor && line > 0)
        m_editor->showFailingLine(**editor, line);
    else if (editor)
        m_editor->setCurrentWidget(*editor);
}

QWidget *ScriptsPage::makeEditors()
{
    m_editor = new ScriptEditor(*m_session);
    QPushButton *runThis = makeButton(tr("Run this file instead"), "runThisFile", "link");
    m_editor->setCornerWidget(runThis);
    runThis->hide();
    const auto shownFile = [this] { return qobject_cast<FileEditor *>(m_editor->currentWidget())->file().path(); };
    connect(m_editor, &QTabWidget::currentChanged, runThis, [=](int index) {
        const FileKind kind = index > 0 ? kindOfFile(shownFile()) : FileKind::Other;
        runThis->setVisible(kind == FileKind::Script || kind == FileKind::BatchScript);
    });
    connect(
        runThis, &QPushButton::clicked, this, [=, this] { open(shownFile()); },
        Qt::QueuedConnection); // it deletes the button

    auto *files = new ProjectFiles(m_folder);
    files->setFixedWidth(140);
    files->setVisible(m_showFiles->isChecked());
    m_showFiles->setEnabled(true);
    connect(m_showFiles, &QPushButton::toggled, files, &QWidget::setVisible);
    connect(files, &ProjectFiles::chosen, this,
            [this](const QString &path) { notebook::isOne(path) ? open(path) : openInTab(path, 0); });

    auto *both = new QWidget;
    QBoxLayout *row = makeRow(both);
    row->addWidget(files);
    row->addWidget(m_editor, 1);
    return both;
}

QWidget *ScriptsPage::makeWorkspace()
{
    auto *buttons = new RunButtons(*m_session);
    auto *results = new ResultPanel(m_session->runs());
    results->follow(*m_session);

    auto *editing = new QWidget;
    QBoxLayout *left = makeColumn(editing, {14, 6, 14, 12});
    left->addWidget(makeEditors(), 1);
    auto *preflight = new PreflightView(*m_session);
    results->tabs().addTab(preflight, tr("Preflight"));
    QPushButton *check = makeButton(tr("Preflight"), "preflight");
    check->setToolTip(tr("See whether it will run, without changing any file"));
    connect(check, &QPushButton::clicked, preflight, [=] {
        results->tabs().setCurrentWidget(preflight);
        preflight->check();
    });
    buttons->row().addWidget(check);
    if (m_session->file().isPython()) {
        left->addWidget(makeScriptForm(*m_session, allLocalTargets(), /*offerDryRun=*/true));
        left->addWidget(makeSpreadForm(*m_session, "--lr=0.1,0.01"));
        results->tabs().addTab(new ScalingView([this] { return m_session->preflightRequest(); }), tr("Scaling"));
    }
    left->addWidget(buttons);

    return new SplitView(editing, results, 55);
}

void ScriptsPage::remember(const QString &path)
{
    QStringList recent = QStringList{path} + recentFiles(m_context.settings);
    recent.removeDuplicates();
    recent = recent.mid(0, maxRecentFiles);
    if (const Result<> saved = m_context.settings.set("recent_scripts", recent); !saved)
        m_problem->setMessage(Banner::Tone::Caution, saved.error().text());
    m_recent->clear();
    for (const QString &each : std::as_const(recent))
        m_recent->addItem(tr("%1  in  %2").arg(QFileInfo(each).fileName(), QFileInfo(each).path()), each);
    m_recent->setEnabled(true);
}

} // namespace kindling::gui
