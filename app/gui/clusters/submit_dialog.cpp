#include "app/gui/clusters/submit_dialog.h"

#include "app/core/classroom/by_hand.h"
#include "app/core/store/cards.h"
#include "app/gui/clusters/by_hand_button.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/editor/code_editor.h"
#include "app/gui/editor/findings_view.h"
#include "base/files.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace kindling::gui {
namespace {

QStringList cardsOf(const Site &site)
{
    QStringList ids;
    for (const std::string &id : site.cards | std::views::keys)
        ids << qt(id);
    for (const Card &card : site.virtualGpus ? allCards().value() : std::vector<Card>())
        ids << qt(card.id);
    ids.removeDuplicates();
    return ids;
}

QString filesIn(const JobPlan &plan)
{
    constexpr qsizetype mostNames = 30;
    QStringList names = plan.bundle.files.keys() + plan.bundle.written.keys();
    names.removeDuplicates();
    names.removeIf([](const QString &name) { return name.startsWith(".kindling/"); });
    return names.size() <= mostNames ? names.join(", ")
                                     : SubmitDialog::tr("%1 and %2 more")
                                           .arg(names.first(mostNames).join(", "))
                                           .arg(names.size() - mostNames);
}

} // namespace

void SubmitDialog::review(BackgroundRuns &runs, const RunSpec &request, const Site &site, QWidget *parent,
                          const std::function<void(const RunSpec &)> &submit)
{
    auto *dialog = new SubmitDialog(runs, request, site, parent);
    connect(dialog, &QDialog::accepted, parent, [=] { submit(dialog->request()); });
    dialog->open();
}

SubmitDialog::SubmitDialog(BackgroundRuns &runs, const RunSpec &request, const Site &site, QWidget *parent)
    : QDialog(parent),
      m_draft(runs, request, site),
      m_card(new QComboBox),
      m_resources(makeResourceForm()),
      m_forecast(makeLabel({}, "quiet")),
      m_advice(makeLabel({}, "quiet")),
      m_takeAdvice(makeButton({}, "takeAdvice", "link")),
      m_size(makeLabel({}, "quiet")),
      m_wholeFolder(new QCheckBox(tr("Send the script's whole folder"))),
      m_editor(new CodeEditor),
      m_findings(new FindingsView(*m_editor)),
      m_discardEdits(makeButton(tr("Discard my edits"), "discardEdits", "link")),
      m_problem(new Banner("submitProblem"))
{
    setObjectName("submitDialog");
    setWindowTitle(tr("Run on cluster"));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(std::min(1000, parent->window()->width() - 20), 620);
    m_forecast->setObjectName("forecast");
    m_advice->setObjectName("cardAdvice");
    m_size->setObjectName("uploadSize");
    m_wholeFolder->setObjectName("wholeFolder");
    m_editor->setObjectName("batchScript");
    m_editor->setAccessibleName(tr("The batch script"));

    auto *form = new QWidget;
    QWidget *options = makeScrolling(form, tr("Resources"));
    options->setFixedWidth(320);
    QBoxLayout *left = makeColumn(form, {0, 0, 10, 0});
    for (QWidget *part : QWidgetList{m_resources, m_forecast, m_advice, m_takeAdvice, makeSeparator(),
                                     makeContinuationForm(), makeSeparator(), m_size, m_wholeFolder})
        left->addWidget(part);
    left->addStretch();
    QBoxLayout *right = makeColumn(nullptr, {}, 6);
    right->addWidget(m_editor, 1);
    right->addWidget(m_findings);
    right->addWidget(m_discardEdits, 0, Qt::AlignLeft);
    QBoxLayout *row = makeRow(nullptr, {}, 18);
    row->addWidget(options);
    row->addLayout(right, 1);
    QBoxLayout *column = makeColumn(this, {20, 18, 20, 18}, 10);
    QBoxLayout *heading = makeRow(nullptr);
    heading->addWidget(makeLabel(tr("A job for %1").arg(site.name), "title"), 1);
    heading->addWidget(makeByHandButton([this] { return std::bind_front(byHand::submit, this->request()); }));
    column->addLayout(heading);
    column->addLayout(row, 1);
    column->addWidget(m_problem);
    m_submit = addDialogButtons(*this, tr("Submit"), "submit");
    m_resources->setVisible(!request.isBatchScript()); // a batch script sets its own resources

    connect(m_card, &QComboBox::currentIndexChanged, this,
            [this] { m_draft.setResource("card", m_card->currentData().toString()); });
    connect(m_takeAdvice, &QPushButton::clicked, this,
            [this] { m_card->setCurrentIndex(m_card->findData(m_takeAdvice->property("card"))); });
    connect(m_wholeFolder, &QCheckBox::toggled, &m_draft, &JobDraft::setSendsWholeFolder);
    connect(m_discardEdits, &QPushButton::clicked, this, [this] { m_editor->replaceText(m_unedited); });
    connect(m_editor, &QPlainTextEdit::textChanged, this, [this] {
        const QString text = m_editor->exactText();
        if (const auto edit = text == m_unedited ? std::nullopt : std::optional(text);
            edit != this->request().editedBatchScript)
            m_draft.editScript(edit);
    });
    connect(&m_draft, &JobDraft::changed, this, &SubmitDialog::showDraft);
    showDraft();
}

QWidget *SubmitDialog::makeResourceForm()
{
    const Site &site = m_draft.site();
    m_card->setObjectName("card");
    m_card->addItem(site.defaults.card ? tr("Default, %1").arg(*site.defaults.card) : tr("Any"), QString());
    for (const QString &id : cardsOf(site))
        m_card->addItem(id, id);
    m_card->setCurrentIndex(std::max(0, m_card->findData(request().resources.card.value_or(""))));

    auto *widget = new QWidget;
    QFormLayout *form = makeForm(widget);
    form->addRow(tr("GPU model"), m_card);
    form->setRowVisible(m_card, !site.cardRequest.isEmpty());
    form->addRow(tr("GPUs on a node"), makeResourceField("gpus", QString::number(site.defaults.gpus.value_or(1))));
    form->addRow(tr("Nodes"), makeResourceField("nodes", "1"));
    if (request().script())
        form->addRow(tr("Launcher"), makeResourceField("launcher", tr("auto, none, torchrun or srun")));
    form->addRow(tr("CPU cores"), makeResourceField("cpus", QString::number(site.defaults.cpus.value_or(1))));
    form->addRow(tr("RAM"), makeResourceField("mem", site.defaults.memory.value_or("")));
    form->addRow(tr("Time limit"), makeResourceField("time", site.defaults.time.value_or("")));
    return widget;
}

QWidget *SubmitDialog::makeContinuationForm()
{
    auto *widget = new QWidget;
    QFormLayout *form = makeForm(widget);
    form->addRow(tr("Jobs at most"), makeResourceField("max-jobs", "1"));
    form->addRow(
        makeLabel(tr("With more than one, the run resumes from its newest checkpoint when time runs out."), "quiet"));
    return widget;
}

QLineEdit *SubmitDialog::makeResourceField(const QString &name, const QString &placeholder)
{
    QLineEdit *field = makeField(name, placeholder);
    field->setText(m_draft.resource(name));
    connect(field, &QLineEdit::textChanged, this,
            [this, name](const QString &text) { m_draft.setResource(name, text); });
    connect(&m_draft, &JobDraft::changed, field, [this, name, field] {
        const QSignalBlocker notTyped(field);
        if (!m_draft.wasTyped(name))
            field->setText(m_draft.resource(name));
    });
    return field;
}

void SubmitDialog::showDraft()
{
    const std::optional<JobPlan> &plan = m_draft.plan();
    const bool edited = request().editedBatchScript.has_value();
    if (plan && !edited && decodeText(plan->batchScript) != m_unedited) {
        m_unedited = decodeText(plan->batchScript);
        m_editor->setPlainText(m_unedited);
    }
    m_editor->setReadOnly(!plan);
    m_resources->setEnabled(!edited);
    m_forecast->setText(m_draft.forecastText());
    m_forecast->setVisible(!edited && !m_draft.forecastText().isEmpty());
    m_discardEdits->setVisible(edited);
    m_findings->setFindings(m_draft.findings());
    m_size->setText(plan ? (QStringList{plan->describeSize(), filesIn(*plan)} + plan->leftBehind.describe()).join('\n')
                         : tr("Counting the files…"));
    m_wholeFolder->setVisible((plan && plan->leftBehind.names.contains(LeftBehind::Reason::NotNeeded))
                              || m_wholeFolder->isChecked());
    const std::optional<Error> problem = m_draft.problem();
    m_problem->setMessage(Banner::Tone::Bad, problem ? problem->text() : QString());
    m_submit->setEnabled(plan && !problem);
    showAdvice();
}

void SubmitDialog::showAdvice()
{
    const std::optional<Result<CardAdvice>> &advice = m_draft.advice();
    const CardAdvice found = advice.value_or(CardAdvice()).value_or(CardAdvice());
    m_advice->setVisible(advice || m_draft.isAdvising());
    m_advice->setText(!advice   ? tr("Looking for the GPU with the shortest wait…")
                      : *advice ? found.describe()
                                : advice->error().text());
    for (const slurm::GpuSupply &gpus : found.supply) {
        if (const int index = m_card->findData(gpus.card.value_or(gpus.type.toLower())); index > 0)
            m_card->setItemText(
                index, tr("%1: %2 of %3 free").arg(m_card->itemData(index).toString()).arg(gpus.free).arg(gpus.total));
    }
    const QString card = found.card.value_or("");
    m_takeAdvice->setProperty("card", card);
    m_takeAdvice->setText(tr("Ask for the %1").arg(card));
    m_takeAdvice->setVisible(m_card->findData(card) > 0 && m_card->currentData() != card && m_resources->isEnabled());
}

} // namespace kindling::gui
