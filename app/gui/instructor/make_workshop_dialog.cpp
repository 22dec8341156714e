#include "app/gui/instructor/make_workshop_dialog.h"

#include "app/core/classroom/presenting.h"
#include "app/core/store/targets.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"
#include "base/installation.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>

namespace kindling::gui {

MakeWorkshopDialog::MakeWorkshopDialog(AppContext &context, const course::Course &course, const Workshop &earlier,
                                       const QString &path, QWidget *parent)
    : QDialog(parent),
      m_service(context.runs.service()),
      m_course(course),
      m_title(makeField("title", tr("As students will see it"))),
      m_file(makeField("file", {})),
      m_route(new QComboBox),
      m_lessons(new QListWidget),
      m_minutes(makeLabel({}, "quiet")),
      m_cluster(new QComboBox),
      m_jobs(makeField("jobs", {})),
      m_time(makeField("time", tr("Minutes, or HOURS:MINUTES:SECONDS"))),
      m_notice(new Banner("makeNotice"))
{
    setObjectName("makeWorkshopDialog");
    setWindowTitle(tr("Make a workshop file"));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(QSize(980, 620).boundedTo(parent->window()->size()));
    m_title->setText(earlier.title);
    m_file->setText(path.isEmpty() ? installation::documents("workshop.yaml") : path);
    m_file->setAccessibleName(tr("File"));
    m_lessons->setObjectName("lessons");
    m_lessons->setAccessibleName(tr("Lessons"));
    m_minutes->setObjectName("minutes");
    m_route->setObjectName("route");
    m_route->setAccessibleName(tr("Route"));
    m_route->addItem(tr("My own choice of lessons"), QString());
    for (const course::Route &route : course.routes)
        m_route->addItem(route.title, route.id);
    m_route->setCurrentIndex(std::max(0, m_route->findData(earlier.route)));
    showLessons(earlier.lessons);

    QPushButton *browse = makeButton(tr("Choose…"), "chooseFile", "segment");
    QBoxLayout *fileRow = makeRow(nullptr);
    fileRow->addWidget(m_file, 1);
    fileRow->addWidget(browse);
    QFormLayout *form = makeForm(nullptr);
    form->addRow(tr("Title"), m_title);
    form->addRow(tr("File"), fileRow);
    form->addRow(tr("Route"), m_route);
    form->setRowVisible(m_route, !course.routes.isEmpty());
    QBoxLayout *left = makeColumn(nullptr);
    left->addLayout(form);
    left->addWidget(m_lessons, 1);
    left->addWidget(m_minutes);
    QBoxLayout *halves = makeRow(nullptr, {}, 24);
    halves->addLayout(left, 4);
    halves->addWidget(makeClusterFields(earlier, context.cluster.name()), 5);

    QBoxLayout *column = makeColumn(this, {20, 18, 20, 18}, 12);
    column->addWidget(makeLabel(windowTitle(), "title"));
    column->addLayout(halves, 1);
    column->addWidget(m_notice);
    m_make = addDialogButtons(*this, tr("Make it"), "confirmMake");

    connect(m_lessons, &QListWidget::itemChanged, this, &MakeWorkshopDialog::showMinutes);
    connect(m_route, &QComboBox::currentIndexChanged, this,
            [this](int index) { showLessons(index == 0 ? checkedLessons() : QStringList()); });
    connect(browse, &QPushButton::clicked, this, [this] {
        if (const QString file = QFileDialog::getSaveFileName(this, windowTitle(), m_file->text()); !file.isEmpty())
            m_file->setText(file);
    });
}

QWidget *MakeWorkshopDialog::makeClusterFields(const Workshop &earlier, const QString &chosenCluster)
{
    m_cluster->setObjectName("cluster");
    m_cluster->setAccessibleName(tr("Cluster"));
    m_cluster->addItem(tr("None: each student's practice cluster"), QString());
    // If the profiles cannot be listed, making the workshop with the chosen one shows why.
    for (const QString &id : addedClusterIds().value_or(QStringList{chosenCluster})) {
        if (!id.startsWith(workshopClusterPrefix)) // those are generated from the instructor's own profiles
            m_cluster->addItem(id, id);
    }
    const int chosen = m_cluster->findData(chosenCluster);
    const bool wantsOne = earlier.title.isEmpty() || earlier.cluster;
    m_cluster->setCurrentIndex(!wantsOne ? 0 : chosen > 0 ? chosen : m_cluster->count() - 1);

    auto *fields = new QWidget;
    QFormLayout *form = makeForm(fields);
    form->addRow(tr("Cluster"), m_cluster);
    const auto addText = [&](const QString &label, QString Workshop::*member, QLineEdit *field) {
        field->setText(earlier.*member);
        form->addRow(label, field);
        m_texts.emplace_back(member, field);
    };
    addText(tr("Account"), &Workshop::account, makeField("account", tr("Default: from the profile")));
    addText(tr("Reservation"), &Workshop::reservation, makeField("reservation", tr("Used only while it is active")));
    addText(tr("Environment"), &Workshop::environment,
            makeField("environment", tr("A shared folder. Default: from the profile")));
    addText(tr("Data folder"), &Workshop::dataFolder, makeField("dataFolder", tr("A folder that everyone can read")));
    addText(tr("Hand-ins"), &Workshop::handIns,
            makeField("handIns", tr("A new folder. Without one, students send a file")));
    m_jobs->setText(QString::number(earlier.limits.jobs.value_or(1)));
    m_time->setText(earlier.limits.time.value_or(""));
    form->addRow(tr("Jobs at a time"), m_jobs);
    form->addRow(tr("Time per job"), m_time);
    form->addRow(
        makeLabel(tr("The folders are on the cluster, where students must be able to reach them. Making the file logs "
                     "in, to note the hosts' fingerprints. Your user name and your key stay out of it."),
                  "quiet"));

    const auto enable = [this, fields] {
        for (QLineEdit *field : fields->findChildren<QLineEdit *>())
            field->setEnabled(m_cluster->currentIndex() > 0);
    };
    connect(m_cluster, &QComboBox::currentIndexChanged, this, enable);
    enable();
    return fields;
}

/// With none chosen, it checks all of them, or those of the route.
void MakeWorkshopDialog::showLessons(const QStringList &chosen)
{
    const QString route = m_route->currentData().toString();
    const QList<course::Episode> checked = m_course.along(route, chosen).value_or(m_course).episodes;
    const QSignalBlocker blocker(m_lessons);
    m_lessons->clear();
    for (const course::Episode &episode : std::as_const(m_course.episodes)) {
        const auto planned = std::ranges::find(checked, episode.id, &course::Episode::id);
        const int minutes = (planned == checked.end() ? episode : *planned).minutes;
        auto *item =
            new QListWidgetItem(tr("%1 (%2 min)").arg(m_course.numberedTitleOf(episode)).arg(minutes), m_lessons);
        item->setData(Qt::UserRole, episode.id);
        item->setCheckState(planned == checked.end() ? Qt::Unchecked : Qt::Checked);
    }
    showMinutes();
}

/// In the route's order, if they are just the route's.
QStringList MakeWorkshopDialog::checkedLessons() const
{
    QStringList ids;
    for (int row = 0; row < m_lessons->count(); ++row) {
        if (const QListWidgetItem *item = m_lessons->item(row); item->checkState() == Qt::Checked)
            ids << item->data(Qt::UserRole).toString();
    }
    const QStringList planned = m_course.routes.value(m_route->currentIndex() - 1).lessonIds();
    return std::ranges::is_permutation(ids, planned) ? planned : ids;
}

void MakeWorkshopDialog::showMinutes()
{
    const QStringList ids = checkedLessons();
    const QString route = m_route->currentData().toString();
    const Result<course::Course> chosen = m_course.along(route, ids);
    const QString total = presenting::formatClock(
        ids.isEmpty() || !chosen ? std::chrono::minutes() : presenting::timetableOf(*chosen).last().ends);
    m_minutes->setText((route.isEmpty() ? tr("These take %1 hours, without breaks.")
                                        : tr("These take %1 hours, with the route's breaks."))
                           .arg(total));
}

Result<WorkshopRequest> MakeWorkshopDialog::request() const
{
    WorkshopRequest request{
        .draft = {.title = m_title->text(), .lessons = checkedLessons(), .route = m_route->currentData().toString()},
        .courseFolder = m_course.folder,
        .cluster = m_cluster->currentData().toString()};
    if (request.draft.lessons.isEmpty())
        return fail(Error::Kind::Input, tr("Choose at least one lesson."));
    if (m_file->text().trimmed().isEmpty())
        return fail(Error::Kind::Input, tr("Choose where to save the file."));
    for (const auto &[member, field] : m_texts)
        request.draft.*member = field->isEnabled() ? field->text().trimmed() : QString();
    KINDLING_TRY(request.draft.limits.set(m_jobs->text(), m_time->text()));
    return request;
}

void MakeWorkshopDialog::accept()
{
    if (m_making.isRunning())
        return;
    const QString path = QDir::home().absoluteFilePath(m_file->text().trimmed().remove(QRegularExpression("^~/")));
    const auto announce = [this](const QString &activity) { m_notice->setMessage(Banner::Tone::Info, activity); };
    m_make->setEnabled(false);
    m_making.start(
        [path, announce, service = m_service, asked = request()](const std::stop_token &stop) {
            return asked.and_then([&](const WorkshopRequest &request) {
                return makeWorkshop(service->clusters(), request, path, LatestTask::relay(announce, stop), stop);
            });
        },
        [this, path](const Result<MadeWorkshop> &result) {
            m_make->setEnabled(true);
            if (!result) {
                m_notice->setMessage(Banner::Tone::Bad, result.error().text());
                return;
            }
            emit made(path, result->warnings);
            QDialog::accept();
        });
}

} // namespace kindling::gui
