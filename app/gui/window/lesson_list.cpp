#include "app/gui/window/lesson_list.h"

#include "app/gui/controls/widgets.h"
#include "app/gui/theme/theme.h"
#include "app/gui/window/navigation_tree.h"

#include <QPainter>
#include <QProgressBar>

namespace kindling::gui {
namespace {

/// A ring that fills as a lesson's steps are done.
QIcon progressIcon(double share, double radius)
{
    QPixmap pixmap(64, 64);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(32, 32);
    painter.scale(radius, radius);
    const Colours &colours = Theme::colours();
    const QRect ring(-23, -23, 46, 46);
    painter.setPen(QPen(colours.strongLine, 6));
    painter.drawEllipse(ring);
    painter.setPen(QPen(colours.good, 8, Qt::SolidLine, Qt::FlatCap));
    painter.drawArc(ring, 90 * 16, -qRound(share * 360 * 16));
    if (share == 1) {
        painter.setBrush(colours.good);
        painter.drawEllipse(ring);
        painter.setPen(QPen(colours.page, 7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(QPolygon({{-11, 1}, {-3, 9}, {12, -8}}));
    }
    painter.end();
    QIcon icon(pixmap);
    icon.addPixmap(pixmap, QIcon::Selected);
    return icon;
}

} // namespace

LessonList::LessonList()
    : m_search(makeField("search", tr("Search the course"))),
      m_summary(makeLabel({}, "quiet")),
      m_progress(new QProgressBar),
      m_nothingFound(makeLabel(tr("No step has those words."), "quiet")),
      m_steps(new NavigationTree("navigation", tr("Lessons")))
{
    m_search->setAccessibleName(m_search->placeholderText());
    m_search->setClearButtonEnabled(true);
    m_summary->setObjectName("courseProgress");
    m_summary->setWordWrap(false);
    m_progress->setTextVisible(false);
    m_progress->setAccessibleName(tr("Progress in the course"));
    m_nothingFound->hide();
    QBoxLayout *progress = makeRow(nullptr, {4, 0, 4, 0});
    progress->addWidget(m_progress, 1);
    progress->addWidget(m_summary);
    QBoxLayout *column = makeColumn(this, {}, 6);
    column->addWidget(m_search);
    column->addLayout(progress);
    column->addWidget(m_nothingFound);
    column->addWidget(m_steps, 1);

    connect(m_search, &QLineEdit::textChanged, this, &LessonList::search);
    connect(m_search, &QLineEdit::returnPressed, this, &LessonList::openBestMatch);
    connect(m_steps, &NavigationTree::chosen, this, &LessonList::chosen);
    connect(m_steps, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem *item) {
        if (item && item->childCount() > 0)
            QMetaObject::invokeMethod(this, [this, item] { openOnly(item); }, Qt::QueuedConnection); // after the click
    });
    connect(&Theme::instance(), &Theme::changed, this, &LessonList::showProgress);
}

void LessonList::setCourse(const CourseSession &session)
{
    const QSignalBlocker blocker(this);
    m_session = &session;
    connect(&session, &CourseSession::doneStepsChanged, this, &LessonList::showProgress);
    m_steps->clear();
    m_search->clear();
    for (const course::Episode &episode : session.course().episodes) {
        QTreeWidgetItem *heading = NavigationTree::makeItem(episode.title, {}, true);
        heading->setText(0, session.course().numberedTitleOf(episode));
        heading->setFlags(Qt::ItemIsEnabled);
        for (const course::Step &step : episode.steps)
            heading->addChild(NavigationTree::makeItem(step.title, step.id, false));
        m_steps->addTopLevelItem(heading);
    }
    showProgress();
}

void LessonList::beginSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

void LessonList::search(const QString &words)
{
    const QSignalBlocker blocker(this);
    bool anyFound = false;
    for (int index = 0; index < m_steps->topLevelItemCount(); ++index) {
        QTreeWidgetItem *episode = m_steps->topLevelItem(index);
        const bool isInTitle = episode->text(0).contains(words.simplified(), Qt::CaseInsensitive);
        bool found = false;
        for (int row = 0; row < episode->childCount(); ++row) {
            const bool shown = isInTitle || m_session->course().episodes[index].steps[row].mentions(words);
            episode->child(row)->setHidden(!shown);
            found |= shown;
        }
        episode->setHidden(!found);
        episode->setExpanded(!words.isEmpty());
        anyFound |= found;
    }
    m_nothingFound->setVisible(!anyFound && !words.isEmpty());
    if (words.isEmpty())
        setCurrent(m_current);
}

/// A step's title comes before a lesson's, and that before the text.
void LessonList::openBestMatch()
{
    const QList<QTreeWidgetItem *> titled =
        m_steps->findItems(m_search->text().simplified(), Qt::MatchContains | Qt::MatchRecursive);
    const auto step =
        std::ranges::find_if(titled, [](const QTreeWidgetItem *item) { return item->parent() != nullptr; });
    const QTreeWidgetItemIterator first(m_steps,
                                        QTreeWidgetItemIterator::NotHidden | QTreeWidgetItemIterator::Selectable);
    m_steps->setCurrentItem(step != titled.end() ? *step : titled.isEmpty() ? *first : titled.first()->child(0));
    m_steps->setFocus();
}

void LessonList::openOnly(const QTreeWidgetItem *episode)
{
    for (int index = 0; m_search->text().isEmpty() && index < m_steps->topLevelItemCount(); ++index)
        m_steps->topLevelItem(index)->setExpanded(m_steps->topLevelItem(index) == episode);
}

void LessonList::setCurrent(const QString &destination)
{
    m_current = destination;
    if (const QTreeWidgetItem *step = m_steps->select(destination)) {
        openOnly(step->parent());
        m_steps->scrollToItem(step);
    }
}

void LessonList::showProgress()
{
    const std::array icons{progressIcon(0, 0.7), progressIcon(1, 0.7)};
    int allDone = 0;
    int all = 0;
    for (int index = 0; index < m_steps->topLevelItemCount(); ++index) {
        QTreeWidgetItem *episode = m_steps->topLevelItem(index);
        int count = 0;
        for (int row = 0; row < episode->childCount(); ++row) {
            QTreeWidgetItem *step = episode->child(row);
            const bool done = m_session->isDone(NavigationTree::destinationOf(step));
            count += done ? 1 : 0;
            step->setIcon(0, icons.at(done ? 1 : 0));
            step->setData(0, Qt::AccessibleDescriptionRole, done ? tr("Done") : tr("Not done"));
        }
        episode->setIcon(0, progressIcon(static_cast<double>(count) / episode->childCount(), 1.1));
        episode->setData(0, Qt::AccessibleDescriptionRole,
                         tr("%1 of %2 steps done").arg(count).arg(episode->childCount()));
        allDone += count;
        all += episode->childCount();
    }
    m_progress->setRange(0, std::max(1, all));
    m_progress->setValue(allDone);
    m_summary->setText(tr("%1 of %2 steps").arg(allDone).arg(all));
    m_steps->fitRows();
}

} // namespace kindling::gui
