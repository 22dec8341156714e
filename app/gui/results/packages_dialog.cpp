#include "app/gui/results/packages_dialog.h"

#include "app/core/store/python_environment.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"

#include <QLineEdit>

namespace kindling::gui {

PackagesDialog::PackagesDialog(QWidget *parent, const QString &wanted)
    : QDialog(parent),
      m_names(new QLineEdit),
      m_form(new QWidget),
      m_status(new Banner("packagesStatus")),
      m_added(makeLabel({}, "quiet"))
{
    setWindowTitle(tr("Python packages"));
    setAttribute(Qt::WA_DeleteOnClose);
    setObjectName("packagesDialog");
    setMinimumWidth(560);
    resize(560, 0);
    m_names->setObjectName("packageNames");
    m_names->setAccessibleName(tr("Names of packages"));
    m_names->setPlaceholderText("timm transformers lightning");
    m_added->setObjectName("addedPackages");
    QPushButton *add = makeButton(tr("Install"), "addPackages", "primary");
    QPushButton *remove = makeButton(tr("Remove"), "removePackages");

    QBoxLayout *row = makeRow(m_form);
    row->addWidget(m_names, 1);
    row->addWidget(add);
    row->addWidget(remove);
    QBoxLayout *column = makeColumn(this, {20, 18, 20, 18}, 10);
    column->addWidget(
        makeLabel(tr("Scripts on this computer and on the practice cluster have PyTorch, torchvision and "
                     "NumPy. Other packages are fetched with pip. For a requirements file, type -r and its path.")));
    column->addWidget(m_form);
    column->addWidget(m_status);
    column->addWidget(m_added);
    column->addStretch();
    addCloseButton(*this);
    add->setDefault(true);
    m_names->setText(wanted);
    if (!wanted.isEmpty())
        m_status->setMessage(Banner::Tone::Caution, tr("Check the name in the package's own documentation. Anyone can "
                                                       "publish a package under a name that is not yet taken."));

    connect(add, &QPushButton::clicked, this, [this] { change(true); });
    connect(remove, &QPushButton::clicked, this, [this] { change(false); });
    showPackages();
}

void PackagesDialog::change(bool add)
{
    const QStringList names = splitWords(m_names->text().replace(", ", " "));
    if (names.isEmpty())
        return;
    m_form->setEnabled(false);
    m_status->setMessage(Banner::Tone::Info, add ? tr("Fetching and installing…") : tr("Removing…"));
    m_pip.start(
        [=](const std::stop_token &stop) {
            if (add && names.size() == 2 && names.first() == "-r")
                return packages::addFromFile(names.last(), {}, stop).transform([](const QStringList &) {});
            return add ? packages::add(names, {}, stop) : packages::remove(names, {}, stop);
        },
        [this](const Result<> &result) {
            m_form->setEnabled(true);
            m_status->setMessage(result ? Banner::Tone::Good : Banner::Tone::Bad,
                                 result ? tr("Done.") : result.error().text());
            showPackages();
        });
}

void PackagesDialog::showPackages()
{
    QStringList names;
    for (const Package &package : packages::list())
        names << package.name + ' ' + package.version;
    m_added->setText(names.isEmpty() ? tr("No packages have been added yet.") : tr("Added: %1.").arg(names.join(", ")));
    layout()->activate();
    resize(width(), std::max(height(), heightForWidth(std::max(width(), minimumWidth()))));
}

} // namespace kindling::gui
