#include "app/gui/help/manual_window.h"

#include "app/gui/controls/widgets.h"
#include "app/gui/theme/theme.h"
#include "base/files.h"
#include "base/installation.h"

#include <QDesktopServices>
#include <QDir>
#include <QListWidget>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace kindling::gui {
namespace {

/// As GitHub makes it.
QString anchorOf(const QString &heading)
{
    static const QRegularExpression dropped(R"([^\w -])");
    return heading.toLower().remove(dropped).replace(' ', '-');
}

void fitPictures(const QTextBlock &block)
{
    for (const QTextLayout::FormatRange &range : block.textFormats()) {
        if (!range.format.isImageFormat())
            continue;
        QTextImageFormat format = range.format.toImageFormat();
        format.setMaximumWidth(QTextLength(QTextLength::PercentageLength, 100));
        QTextCursor cursor(block);
        cursor.setPosition(block.position() + range.start);
        cursor.setPosition(cursor.position() + range.length, QTextCursor::KeepAnchor);
        cursor.setCharFormat(format);
    }
}

} // namespace

ManualWindow::ManualWindow(QWidget *parent) : QDialog(parent), m_contents(new QListWidget), m_text(new QTextBrowser)
{
    setObjectName("manual");
    setWindowTitle(tr("Kindling's manual"));
    resize(std::min(1000, parent->width()), std::min(680, parent->height()));
    m_contents->setObjectName("manualContents");
    m_contents->setAccessibleName(tr("Contents"));
    m_contents->setFixedWidth(210);
    m_contents->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_text->setObjectName("manualText");
    m_text->setAccessibleName(tr("Page"));
    m_text->setFrameShape(QFrame::NoFrame);
    m_text->setOpenLinks(false);
    const QDir folder(installation::manual());
    m_text->setSearchPaths({folder.path()});
    for (const QString &name : folder.entryList({"*.md"})) {
        const QString title = readText(folder.filePath(name)).value_or(name).section('\n', 0, 0).remove("# ");
        (new QListWidgetItem(title, m_contents))->setData(Qt::UserRole, name);
    }
    m_contents->sortItems();
    if (const int tutorial = rowOf("tutorial.md"); tutorial > 0)
        m_contents->insertItem(0, m_contents->takeItem(tutorial));
    QLineEdit *search = makeField("manualSearch", tr("Find on this page"));
    search->setAccessibleName(search->placeholderText());

    QBoxLayout *side = makeColumn(nullptr);
    side->addWidget(m_contents, 1);
    side->addWidget(search);
    search->setFixedWidth(m_contents->width());
    QBoxLayout *row = makeRow(this, {12, 12, 4, 12}, 14);
    row->addLayout(side);
    row->addWidget(m_text, 1);

    connect(m_contents, &QListWidget::currentItemChanged, this,
            [this](const QListWidgetItem *item) { showPage(item->data(Qt::UserRole).toUrl()); });
    connect(m_text, &QTextBrowser::anchorClicked, this,
            [this](const QUrl &link) { link.isRelative() ? showPage(link) : void(QDesktopServices::openUrl(link)); });
    connect(search, &QLineEdit::returnPressed, this, [this, search] {
        if (!m_text->find(search->text())) {
            m_text->moveCursor(QTextCursor::Start);
            m_text->find(search->text());
        }
    });
    connect(&Theme::instance(), &Theme::changed, this, [this] { showPage(QUrl(m_file)); });
}

void ManualWindow::showPage(const QUrl &page)
{
    m_file = page.path().isEmpty() ? m_file : page.path();
    const Result<QString> text = readText(installation::manual() + '/' + m_file);
    text ? m_text->setMarkdown(*text) : m_text->setPlainText(text.error().text());
    restyle();
    scrollToHeading(page.fragment());
    const QSignalBlocker notChosen(m_contents);
    if (const int row = rowOf(m_file); row >= 0)
        m_contents->setCurrentRow(row);
}

int ManualWindow::rowOf(const QString &file) const
{
    for (int row = 0; row < m_contents->count(); ++row) {
        if (m_contents->item(row)->data(Qt::UserRole) == file)
            return row;
    }
    return -1;
}

/// Qt sets Markdown without space around headings, and with heavy tables.
void ManualWindow::restyle()
{
    QTextDocument &document = *m_text->document();
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat format = block.blockFormat();
        if (format.headingLevel() > 0) {
            format.setTopMargin(18);
            format.setBottomMargin(6);
        }
        if (format.hasProperty(QTextFormat::BlockCodeFence))
            format.setBackground(Theme::colours().window);
        format.setNonBreakableLines(false);
        QTextCursor(block).setBlockFormat(format);
        fitPictures(block);
    }
    for (QTextFrame *frame : document.rootFrame()->childFrames()) {
        if (auto *table = qobject_cast<QTextTable *>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorderBrush(Theme::colours().line);
            format.setBorderCollapse(true);
            format.setCellPadding(5);
            format.setTopMargin(8);
            format.setBottomMargin(8);
            table->setFormat(format);
        }
    }
}

void ManualWindow::scrollToHeading(const QString &anchor)
{
    for (QTextBlock block = m_text->document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == anchor) {
            m_text->moveCursor(QTextCursor::End); // so that the heading ends up at the top
            return m_text->setTextCursor(QTextCursor(block));
        }
    }
}

} // namespace kindling::gui
