#include "app/gui/lesson/prose.h"

#include "app/core/classroom/site_facts.h"
#include "app/gui/controls/desktop.h"
#include "app/gui/controls/links.h"
#include "app/gui/controls/unbroken_code.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/lesson/course_page.h"
#include "app/gui/lesson/figure_image.h"
#include "app/gui/theme/theme.h"

#include <QDesktopServices>
#include <QFileInfo>

namespace kindling::gui {
namespace {

QString styleOfProse()
{
    const Colours &colours = Theme::colours();
    return QString("<style>p, li { line-height: 118%; } p { margin: 0 0 8px 0; } li { margin-bottom: 3px; }"
                   "ul, ol { -qt-list-indent: 0; margin: 0 0 6px 22px; } a { color: %1; }"
                   "code, kbd { font-family: 'Source Code Pro', monospace; font-size: %4pt; color: %2; }"
                   "pre { white-space: pre-wrap; } h1, h2, h3, h4 { font-size: large; font-weight: 600; margin: 8px 0 "
                   "6px 0; }"
                   "p.figure { line-height: 100%; } table { border-collapse: collapse; margin: 6px 0 12px 0; } th { "
                   "text-align: left; }"
                   "th, td { border-bottom: 1px solid %3; padding: 4px 12px 4px 0; }</style>")
        .arg(colours.accent.name(), colours.literal.name(), colours.line.name(),
             QString::number(10 * Theme::instance().zoom()));
}

/// Any file but a page might be a program, so only its folder opens.
void openFile(const QString &path, const RenderContext &context, QWidget &parent)
{
    if (path.endsWith(".md", Qt::CaseInsensitive) || path.endsWith(".Rmd", Qt::CaseInsensitive))
        showCoursePage(path, context, parent);
    else
        openOnDesktop(QFileInfo(path).path(), parent);
}

class Prose final : public QLabel
{
public:
    Prose(const QString &markdown, const RenderContext &context)
        : m_html(course::render(withSiteFacts(markdown, context.site), context.source, context.references).html)
    {
        setRole(this, "prose");
        setTextFormat(Qt::RichText);
        setWordWrap(true);
        setMinimumWidth(1); // or a wide table or a long word would widen the whole page
        setTextInteractionFlags(m_html.contains("<a ") ? Qt::TextBrowserInteraction : Qt::TextSelectableByMouse);
        setResourceProvider([this](const QUrl &url) -> QVariant {
            if (url.scheme() == course::imageScheme && !m_figures.contains(url)) // Qt asks at every layout and repaint
                m_figures[url] = readFigure(url.path(), m_figureWidth, devicePixelRatio());
            return m_figures.value(url);
        });
        m_html = withUnbrokenCode(m_html);
        m_html.replace("<p><img ", "<p class='figure'><img ");
        setAccessibleDescription(QRegularExpression(R"re(<img [^>]*alt="([^"]*)")re").match(m_html).captured(1));
        restyle();
        connect(&Theme::instance(), &Theme::changed, this, &Prose::restyle);
        connect(this, &QLabel::linkActivated, this, [this, context](const QString &link) {
            const QUrl url(link);
            if (url.scheme() == course::stepScheme)
                links::follow(links::to(url.path()));
            else if (url.scheme() == course::fileScheme)
                openFile(url.path(), context, *this);
            else if (!url.scheme().isEmpty())
                QDesktopServices::openUrl(url);
        });
    }

protected:
    void resizeEvent(QResizeEvent *event) override
    {
        QLabel::resizeEvent(event);
        const int wanted =
            std::max(120, (width() - 24) / 40 * 40); // rounded, so that a scroll bar cannot make it oscillate
        if (m_html.contains("<img ") && std::exchange(m_figureWidth, wanted) != wanted)
            QMetaObject::invokeMethod(this, &Prose::restyle, Qt::QueuedConnection);
    }

private:
    void restyle()
    {
        m_figures.clear();
        // The width is in the URL, because Qt caches images by URL.
        static const QRegularExpression address(R"((<img src="[^"]*))");
        setText(styleOfProse() + QString(m_html).replace(address, "\\1?w" + QString::number(m_figureWidth)));
    }

    QString m_html;
    QHash<QUrl, QVariant> m_figures;
    int m_figureWidth = 360;
};

} // namespace

QWidget *makeProse(const QString &markdown, const RenderContext &context)
{
    return new Prose(markdown, context);
}

} // namespace kindling::gui
