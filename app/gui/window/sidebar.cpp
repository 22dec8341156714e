#include "app/gui/window/sidebar.h"

#include "app/gui/controls/widgets.h"
#include "app/gui/theme/theme.h"
#include "base/installation.h"

#include <QPainter>
#include <QTreeWidget>

namespace kindling::gui {
namespace {

QString destinationOf(const QTreeWidgetItem *item)
{
    return item ? item->data(0, Qt::UserRole).toString() : QString();
}

QTreeWidgetItem *makeItem(const QString &text, const QString &destination, bool bold)
{
    auto *item = new QTreeWidgetItem({text});
    QFont font;
    font.setWeight(bold ? QFont::DemiBold : QFont::Normal);
    item->setFont(0, font);
    item->setSizeHint(0, {1, QFontMetrics(font).height() + 12});
    item->setData(0, Qt::UserRole, destination);
    item->setToolTip(0, "<nobr>" + text.toHtmlEscaped());
    return item;
}

QIcon progressIcon(bool done)
{
    QPixmap pixmap(64, 64);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    const Colours &colours = Theme::colours();
    painter.setPen(QPen(done ? colours.good : colours.strongLine, 6));
    painter.setBrush(done ? QBrush(colours.good) : Qt::NoBrush);
    painter.drawEllipse(QPoint(32, 32), 23, 23);
    if (done) {
        painter.setPen(QPen(colours.page, 7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(QPolygon({{21, 33}, {29, 41}, {44, 24}}));
    }
    painter.end();
    QIcon icon(pixmap);
    icon.addPixmap(pixmap, QIcon::Selected);
    return icon;
}

} // namespace

Sidebar::Sidebar(const course::Course &course, const course::Progress &progress)
    : m_progress(progress), m_tree(new QTreeWidget)
{
    setObjectName("sidebar");
    setAttribute(Qt::WA_StyledBackground);
    setFixedWidth(232);
    m_tree->setObjectName("navigation");
    m_tree->setAccessibleName(tr("Lessons and pages"));
    m_tree->setHeaderHidden(true);
    m_tree->setRootIsDecorated(false);
    m_tree->setItemsExpandable(false);
    m_tree->setIndentation(0);
    for (const course::Episode &episode : course.episodes) {
        QTreeWidgetItem *heading = makeItem(episode.title, {}, true);
        heading->setFlags(Qt::ItemIsEnabled);
        for (const course::Step &step : episode.steps)
            heading->addChild(makeItem(step.title, step.id, false));
        m_tree->addTopLevelItem(heading);
    }
    auto *gap = new QTreeWidgetItem(m_tree);
    gap->setFlags(Qt::NoItemFlags);
    gap->setSizeHint(0, {1, 12});
    m_tree->addTopLevelItems({makeItem(tr("Playground"), playground, true), makeItem(tr("Runs"), runs, true)});
    m_tree->expandAll();

    auto *logo = new QLabel;
    logo->setPixmap(QIcon(installation::resource("icons/kindling.svg")).pixmap(26));
    QBoxLayout *brand = makeRow(nullptr, {4, 0, 0, 0});
    brand->addWidget(logo);
    brand->addWidget(makeLabel("Kindling", "title"), 1);
    QPushButton *theme = makeButton({}, "theme", "link");
    QBoxLayout *column = makeColumn(this, {10, 16, 10, 10}, 10);
    column->addLayout(brand);
    column->addWidget(m_tree, 1);
    column->addWidget(theme, 0, Qt::AlignHCenter);

    const auto showTheme = [this, theme] {
        theme->setText(Theme::instance().isDark() ? tr("Light theme") : tr("Dark theme"));
        showProgress();
    };
    connect(theme, &QPushButton::clicked, this, [] { Theme::instance().choose(!Theme::instance().isDark()); });
    connect(&Theme::instance(), &Theme::changed, this, showTheme);
    connect(m_tree, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem *item) {
        if (!destinationOf(item).isEmpty())
            emit chosen(destinationOf(item));
    });
    showTheme();
}

void Sidebar::setCurrent(const QString &destination)
{
    const QSignalBlocker notTheUser(this);
    for (QTreeWidgetItemIterator item(m_tree); *item; ++item) {
        if (destinationOf(*item) == destination)
            m_tree->setCurrentItem(*item);
    }
}

void Sidebar::showProgress()
{
    const std::array icons{progressIcon(false), progressIcon(true)};
    for (QTreeWidgetItemIterator item(m_tree); *item; ++item) {
        if (!(*item)->parent())
            continue;
        const bool done = m_progress.step(destinationOf(*item)).done;
        (*item)->setIcon(0, icons.at(done ? 1 : 0));
        (*item)->setData(0, Qt::AccessibleDescriptionRole, done ? tr("Done") : tr("Not done"));
    }
}

} // namespace kindling::gui
