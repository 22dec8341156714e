#include "app/gui/lesson/run_exercise_view.h"

#include "app/gui/controls/banner.h"
#include "app/gui/controls/desktop.h"
#include "app/gui/controls/segmented_choice.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/editor/file_editor.h"
#include "app/gui/editor/script_editor.h"
#include "app/gui/experiment/run_buttons.h"
#include "app/gui/experiment/settings_form.h"
#include "app/gui/experiment/target_choice.h"
#include "app/gui/results/result_panel.h"
#include "app/gui/results/scaling_view.h"
#include "app/gui/scripts/script_form.h"
#include "app/viewmodels/script_session.h"

#include <QCheckBox>
#include <QSplitter>
#include <QTabWidget>

namespace kindling::gui {

RunExerciseView::RunExerciseView(StepSession &session)
    : m_session(session),
      m_runs(*session.runSession()),
      m_exercise(*session.step().runExercise()),
      m_results(new ResultPanel(m_runs.runs()))
{
    m_results->follow(m_runs);
    m_results->preferTab(m_exercise.tab);
    if (m_exercise.tab == "scaling")
        m_results->tabs().addTab(new ScalingView([this] { return m_runs.scalingRequest(); }), tr("Scaling"));
    makeColumn(this)->addWidget(makeWorkspace());

    connect(&m_runs, &RunSession::resultsChanged, this, [this] {
        if (m_runs.latest())
            m_results->show();
    });
    connect(&session, &StepSession::recordingChanged, this, [this](const std::optional<RunSnapshot> &recording) {
        m_results->setRecording(recording);
        if (recording)
            m_results->show();
    });
}

QWidget *RunExerciseView::makeWorkspace()
{
    auto *script = qobject_cast<ScriptSession *>(&m_runs);
    if (!script)
        return m_results;
    const QFileInfo file(script->file().path());
    m_editor = new ScriptEditor(*script);
    for (const QString &companion : m_session.step().as<course::ScriptExercise>()->companions) {
        // A file that is not text has no tab.
        if (const Result<FileEditor *> added =
                m_editor->addFile(file.path() + '/' + QFileInfo(companion).fileName(), false))
            (*added)->makeReadOnly(tr("The exercise uses this file. You can read it, but not change it."));
    }
    QPushButton *openFolder = makeIconButton(Icon::Folder, tr("Open its folder"), "openFolder");
    connect(openFolder, &QPushButton::clicked, this, [file, openFolder] { openOnDesktop(file.path(), *openFolder); });
    m_editor->setCornerWidget(openFolder);
    auto *upper = new QWidget;
    setRole(upper, "results");
    makeColumn(upper, {20, 6, 20, 6})->addWidget(m_editor);

    auto *splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(1);
    splitter->addWidget(upper);
    splitter->addWidget(m_results);
    splitter->setSizes({5000, 5000});
    m_results->hide(); // until there are results
    return splitter;
}

QBoxLayout &RunExerciseView::addControls(QBoxLayout &footer)
{
    if (!m_exercise.needs.isEmpty()) {
        auto *needs = new Banner("needs");
        footer.addWidget(needs);
        needs->setMessage(Banner::Tone::Info,
                          m_exercise.needs == "gpu"
                              ? tr("This step needs a real GPU, which the practice cluster does not have. "
                                   "Without one, read it and skip it.")
                              : tr("This step downloads from the internet."));
    }
    const course::Step &step = m_session.step();
    const QList<Target> &targets = m_session.targets();
    if (const auto *experiment = step.as<course::ExperimentExercise>())
        footer.addWidget(new SettingsForm(*qobject_cast<ExperimentSession *>(&m_runs), experiment->controls, targets));
    else if (m_runs.runsLocally() && !step.as<course::ScriptExercise>()->arguments.isEmpty())
        footer.addWidget(makeScriptForm(*qobject_cast<ScriptSession *>(&m_runs), targets, /*offerDryRun=*/false));
    else if (m_runs.runsLocally())
        footer.addWidget(makeTargetChoice(m_runs, targets));
    if (!m_exercise.gpuCounts.isEmpty())
        footer.addWidget(makeGpuChoice());
    if (m_exercise.solutionRun().stopAfter)
        footer.addWidget(makeResumeButton());
    if (m_session.hasRecording())
        footer.addWidget(makeRecordingSwitch());
    footer.addWidget(m_buttons = new RunButtons(m_runs));

    connect(&m_session, &StepSession::changed, m_buttons, [this] { showPrimaryButton(); });
    showPrimaryButton();
    return m_buttons->row();
}

QWidget *RunExerciseView::makeGpuChoice()
{
    QStringList labels;
    for (const qint64 count : m_exercise.gpuCounts)
        labels << (count == 1 ? tr("1 GPU") : tr("%1 GPUs").arg(count));
    auto *choice = new SegmentedChoice(labels);
    connect(choice, &SegmentedChoice::chosen, this,
            [this](int index) { m_runs.setSpread(m_exercise.gpuCounts[index], {}); });
    return choice;
}

QWidget *RunExerciseView::makeResumeButton()
{
    QPushButton *button = makeButton(tr("Resume the stopped run"), "resume");
    connect(button, &QPushButton::clicked, &m_runs, &RunSession::resume);
    const auto offer = [this, button] {
        const Status status = m_runs.local() ? m_runs.local()->record.summary.status : Status::Unknown;
        button->setEnabled(status == Status::Stopped || status == Status::Cancelled);
    };
    connect(&m_runs, &RunSession::resultsChanged, button, offer);
    offer();
    return button;
}

QWidget *RunExerciseView::makeRecordingSwitch()
{
    auto *box = new QCheckBox(tr("Show the recorded run"));
    box->setObjectName("showRecording");
    box->setToolTip(tr("Your instructor's run of the solution, for when the GPUs are full"));
    connect(box, &QCheckBox::toggled, &m_session, &StepSession::showRecording);
    return box;
}

void RunExerciseView::showPrimaryButton()
{
    using enum RunButtons::Primary;
    const bool triedHere = m_editor || !m_runs.state().localRun.isEmpty();
    const bool wantsCluster = !m_runs.runsLocally() || (m_exercise.goal.needsCluster() && triedHere);
    m_buttons->setPrimary(m_session.progress().done ? Neither : wantsCluster ? RunOnCluster : Run);
}

bool RunExerciseView::showLine(const QString &file, int line)
{
    FileEditor *editor = m_editor ? m_editor->editorOf(file) : nullptr;
    if (editor)
        m_editor->showFailingLine(*editor, line);
    return editor != nullptr;
}

} // namespace kindling::gui
