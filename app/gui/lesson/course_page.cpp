#include "app/gui/lesson/course_page.h"

#include "app/core/classroom/site_facts.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/lesson/block_view.h"
#include "base/files.h"
#include "base/installation.h"

#include <QBuffer>
#include <QFileDialog>
#include <QPdfWriter>
#include <QTextDocument>

namespace kindling::gui {
namespace {

/// Black on white, and small enough to fit A4 and US Letter alike.
QByteArray toPdf(const QString &html)
{
    QTextDocument document;
    document.setDefaultFont(QFont("Ubuntu", 8));
    document.setDefaultStyleSheet(
        "* { color: black; } h1 { font-size: large; } h2 { font-size: medium; margin: 6px 0 2px 0; }"
        "code, pre { font-family: 'Source Code Pro', monospace; } p, pre { margin: 2px 0; }"
        "pre { white-space: pre-wrap; } th { text-align: left; } td, th { padding-right: 14px; }");
    document.setHtml(html);
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setPageLayout({QPageSize(QPageSize::A4), QPageLayout::Portrait, {}});
    document.print(&writer);
    return buffer.data();
}

} // namespace

void showCoursePage(const QString &path, RenderContext context, QWidget &parent)
{
    static const QRegularExpression frontMatter(R"(\A---\n.*?\n---\n)", QRegularExpression::DotMatchesEverythingOption);
    Result<QString> read = readText(path);
    // `course check` reports a customization that cannot be read.
    const auto site = course::Customization::load(context.source.courseFolder).value_or(course::Customization());
    const QString text = read ? read->remove(frontMatter) : QString();
    context.source.path = path;
    context.references += course::referencesIn(text);
    course::Block whole{.children = course::parseBlocks(text, context.source, 1, site).blocks};
    course::fillIn(whole, site);
    auto *page = new QWidget;
    QBoxLayout *column = makeColumn(page, {12, 0, 12, 0});
    addBlocks(*column, whole.children, context, {});
    column->addStretch();

    QDialog *dialog = makeDialog(QFileInfo(path).fileName(), "coursePage", parent.window());
    dialog->resize(QSize(740, 620).boundedTo(parent.window()->size()));
    auto *notice = new Banner("pageNotice");
    notice->setMessage(Banner::Tone::Bad, read ? QString() : read.error().text());
    QPushButton *save = makeButton(Tr::tr("Save as PDF…"), "savePage");
    auto *layout = qobject_cast<QBoxLayout *>(dialog->layout());
    layout->addWidget(makeScrolling(page, Tr::tr("Page")), 1);
    layout->addWidget(notice);
    layout->addLayout(makeButtonRow({save}));
    QObject::connect(save, &QPushButton::clicked, dialog, [=] {
        const QString file = QFileDialog::getSaveFileName(
            dialog, Tr::tr("Save as PDF"), installation::documents(QFileInfo(path).completeBaseName() + ".pdf"));
        if (file.isEmpty())
            return;
        const QString markdown = withSiteFacts(site.fillIn(text), context.site);
        const Result<> saved = writeFile(file, toPdf(course::render(markdown, {}, context.references).html));
        notice->setMessage(saved ? Banner::Tone::Good : Banner::Tone::Bad,
                           saved ? Tr::tr("Saved %1.").arg(file) : saved.error().text());
    });
    dialog->show();
}

} // namespace kindling::gui
