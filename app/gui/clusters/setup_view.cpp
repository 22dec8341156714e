#include "app/gui/clusters/setup_view.h"

#include "app/core/classroom/by_hand.h"
#include "app/gui/clusters/by_hand_button.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/code_view.h"
#include "app/gui/controls/widgets.h"

#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace kindling::gui {
namespace {

constexpr qsizetype shownSetupCharacters = 64 << 10;

/// The entries of the list that are not recipes.
enum class Source : std::uint8_t { Automatic, Image, Existing };

std::optional<Recipe> recipeIn(const QVariant &entry)
{
    return entry.metaType() == QMetaType::fromType<Recipe>() ? std::optional(entry.value<Recipe>()) : std::nullopt;
}

QString textIn(const QLineEdit &field)
{
    return field.isHidden() ? QString() : field.text().trimmed();
}

QStringList wordsIn(const QLineEdit &field)
{
    return splitWords(textIn(field).replace(", ", " "));
}

} // namespace

SetupView::SetupView(ClusterSession &session, const Site &site)
    : m_session(session),
      m_form(makeForm(nullptr)),
      m_recipe(new QComboBox),
      m_existing(makeField("existing", tr("The environment's folder on the cluster"))),
      m_image(makeField("image", tr("The path of a .sif file on the cluster"))),
      m_modules(makeField("modules", tr("Modules to load first. Default: from the profile"))),
      m_packages(makeField("packages", tr("In addition to torch and torchvision"))),
      m_requirements(makeField("requirements", tr("A project's requirements.txt or pyproject.toml"))),
      m_requirementsRow(makeRow(nullptr)),
      m_wheel(makeField("wheel", tr("Such as cu126. Default: one that suits the site's GPUs"))),
      m_storage(makeField("storage", tr("A permanent folder on the cluster. Currently %1").arg(site.storage))),
      m_dataSets(makeField("dataSets", tr("For nodes with no internet, such as cifar10 or MNIST"))),
      m_weights(makeField("weights", tr("Pretrained, such as resnet50"))),
      m_start(makeButton(tr("Set it up"), "setUp", "primary")),
      m_status(new Banner("setupStatus")),
      m_log(new CodeView(CodeView::Content::Log))
{
    m_recipe->setObjectName("recipe");
    for (const auto &[recipe, title] : {std::pair{Recipe::Module, tr("The site's module")},
                                        {Recipe::Venv, tr("A new environment, with venv and pip")},
                                        {Recipe::Conda, tr("A new environment, with conda")},
                                        {Recipe::Uv, tr("A new environment, with uv")}})
        m_recipe->addItem(title, QVariant::fromValue(recipe));
    m_recipe->addItem(tr("An existing environment"), QVariant::fromValue(Source::Existing));
    m_recipe->addItem(tr("An Apptainer image"), QVariant::fromValue(Source::Image));
    m_recipe->addItem(tr("Whatever the site offers"), QVariant::fromValue(Source::Automatic));
    const bool isUndecided = site.recipe == Recipe::Module && site.pytorch.version.isEmpty() && !site.isPractice();
    m_recipe->setCurrentIndex(m_recipe->findData(!site.image.isEmpty() ? QVariant::fromValue(Source::Image)
                                                 : isUndecided         ? QVariant::fromValue(Source::Automatic)
                                                                       : QVariant::fromValue(site.recipe)));
    m_image->setText(site.image);
    QPushButton *browse = makeButton(tr("Choose…"), "chooseRequirements", "segment");
    m_requirements->setAccessibleName(tr("Requirements"));
    m_requirementsRow->addWidget(m_requirements, 1);
    m_requirementsRow->addWidget(browse);
    m_log->setAccessibleName(tr("Setup output"));
    m_log->setPlaceholderText(
        tr("The login node's output appears here. The setup continues even if you close Kindling."));

    m_form->addRow(tr("PyTorch from"), m_recipe);
    m_form->addRow(tr("Folder"), m_existing);
    m_form->addRow(tr("Image"), m_image);
    m_form->addRow(tr("Modules"), m_modules);
    m_form->addRow(tr("Packages"), m_packages);
    m_form->addRow(tr("Requirements"), m_requirementsRow);
    m_form->addRow(tr("Wheel"), m_wheel);
    m_form->addRow(tr("Storage"), m_storage);
    m_form->addRow(tr("Data sets"), m_dataSets);
    m_form->addRow(tr("Weights"), m_weights);
    QBoxLayout *column = makeColumn(this, {0, 12, 0, 0}, 10);
    column->addLayout(m_form);
    column->addLayout(makeButtonRow(
        {m_start, makeByHandButton([this] {
             const byHand::Setup setup{.recipe = recipeIn(m_recipe->currentData()).value_or(Recipe::Module),
                                       .modules = wordsIn(*m_modules),
                                       .existing = textIn(*m_existing),
                                       .image = textIn(*m_image),
                                       .wheel = textIn(*m_wheel),
                                       .packages = wordsIn(*m_packages)};
             return [name = m_session.name(), setup] {
                 return findSite(name).transform([&](const Site &current) { return byHand::setUp(current, setup); });
             };
         })}));
    column->addWidget(m_status);
    column->addWidget(m_log, 1);

    connect(m_recipe, &QComboBox::currentIndexChanged, this, &SetupView::showFields);
    connect(browse, &QPushButton::clicked, this, &SetupView::chooseRequirements);
    connect(m_start, &QPushButton::clicked, this, &SetupView::start);
    connect(&session, &ClusterSession::setUpPrinted, this, &SetupView::print);
    connect(&session, &ClusterSession::setUpEnded, this, &SetupView::showEnd);
    showFields();
}

void SetupView::showFields()
{
    const QVariant chosen = m_recipe->currentData();
    const bool exists = chosen == QVariant::fromValue(Source::Existing);
    m_form->setRowVisible(m_existing, exists);
    m_form->setRowVisible(m_image, chosen == QVariant::fromValue(Source::Image));
    m_form->setRowVisible(m_modules, chosen != QVariant::fromValue(Source::Automatic));
    m_form->setRowVisible(m_packages, !exists);
    m_form->setRowVisible(m_requirementsRow, !exists);
    m_form->setRowVisible(m_wheel, recipeIn(chosen).value_or(Recipe::Module) != Recipe::Module);
}

void SetupView::chooseRequirements()
{
    const QString path = QFileDialog::getOpenFileName(this, tr("Choose the requirements"), {},
                                                      tr("Requirements (*.txt *.in *.toml);;All files (*)"));
    if (!path.isEmpty())
        m_requirements->setText(path);
}

void SetupView::start()
{
    for (const auto &[field, message] : {std::pair{m_existing, tr("Enter the folder of the environment.")},
                                         {m_image, tr("Enter the path of the image.")}}) {
        if (!field->isHidden() && textIn(*field).isEmpty()) {
            m_status->setMessage(Banner::Tone::Bad, message);
            return;
        }
    }
    const QString requirements = textIn(*m_requirements);
    m_start->setEnabled(false);
    m_printed.clear();
    m_log->setText({});
    m_status->setMessage(Banner::Tone::Info, tr("Starting…"));
    m_session.setUp({.recipe = recipeIn(m_recipe->currentData()),
                     .isAutomatic = m_recipe->currentData() == QVariant::fromValue(Source::Automatic),
                     .existing = textIn(*m_existing),
                     .image = textIn(*m_image),
                     .modules = wordsIn(*m_modules),
                     .wheel = textIn(*m_wheel),
                     .packages = wordsIn(*m_packages),
                     .requirementFiles = requirements.isEmpty() ? QStringList() : QStringList{requirements},
                     .storage = m_storage->text().trimmed(),
                     .dataSets = wordsIn(*m_dataSets),
                     .weights = wordsIn(*m_weights)});
}

void SetupView::print(const QString &text)
{
    m_printed = (m_printed + text).right(shownSetupCharacters);
    m_log->setText(m_printed);
    if (const QString stage = ('\n' + m_printed).section("\n== ", -1); m_printed.contains("== "))
        m_status->setMessage(Banner::Tone::Info, stage.section('\n', 0, 0));
}

void SetupView::showEnd(bool succeeded, const QString &message)
{
    m_start->setEnabled(true);
    m_status->setMessage(succeeded ? Banner::Tone::Good : Banner::Tone::Bad, message);
}

} // namespace kindling::gui
