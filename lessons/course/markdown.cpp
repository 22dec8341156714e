#include "lessons/course/markdown.h"

#include "lessons/course/attributes.h"
#include "lessons/course/limits.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QUrl>
#include <QXmlStreamReader>

#include <cmark-gfm-extension_api.h>
#include <cmark-gfm.h>

#include <memory>
#include <mutex>

// Its header, in cmark-gfm 0.29.0.gfm.8, includes a config.h that is not installed.
extern "C" void cmark_gfm_core_extensions_ensure_registered();

namespace kindling::course {
namespace {

template<typename T>
using Owned = std::unique_ptr<T, void (*)(T *)>;

QString addressOf(QLatin1StringView scheme, const QString &text)
{
    return scheme + ':' + QString::fromLatin1(QUrl::toPercentEncoding(text, "/"));
}

/// Qt would read the files that an SVG names, wherever they are.
bool namesOtherFiles(const QString &svg)
{
    QFile file(svg);
    if (!file.open(QIODevice::ReadOnly))
        return true;
    QXmlStreamReader xml(&file);
    while (!xml.atEnd()) {
        if (xml.readNext() != QXmlStreamReader::StartElement || !xml.name().endsWith(u"image", Qt::CaseInsensitive))
            continue;
        for (const QXmlStreamAttribute &attribute : xml.attributes()) {
            if (attribute.name() == u"href" && !attribute.value().startsWith(u"data:image/png")
                && !attribute.value().startsWith(u"data:image/jp"))
                return true;
        }
    }
    return xml.hasError();
}

/// Qt's layout of nested elements takes far more than linear time.
bool isNestedTooDeeply(const QString &html)
{
    static const QRegularExpression tag(R"(<(/?)(?!(?:br|hr|img|p|li|dt|dd|tr|td|th|thead|tbody)\b)(\w+))");
    QStringList open;
    for (const QRegularExpressionMatch &match : tag.globalMatch(html)) {
        if (match.capturedLength(1) == 0)
            open << match.captured(2);
        else if (const qsizetype index = open.lastIndexOf(match.captured(2)); index >= 0)
            open.removeAt(index);
        if (open.size() > limits::nesting || open.count("table") > limits::tableNesting)
            return true;
    }
    return false;
}

/// Rewrites a document so that its content and its links are safe.
class Sanitiser
{
public:
    explicit Sanitiser(Source source) : m_source(std::move(source)) {}

    QStringList clean(cmark_node *document)
    {
        QList<cmark_node *> nodes;
        const Owned<cmark_iter> walk(cmark_iter_new(document), cmark_iter_free);
        for (cmark_event_type event{}; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
            if (event == CMARK_EVENT_ENTER)
                nodes.prepend(cmark_iter_get_node(walk.get())); // children before their parents
        }
        for (cmark_node *node : std::as_const(nodes)) {
            const cmark_node_type type = cmark_node_get_type(node);
            if (type == CMARK_NODE_HTML_INLINE || type == CMARK_NODE_HTML_BLOCK)
                cleanHtml(node);
            else if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE)
                redirect(node);
        }
        return m_brokenLinks;
    }

private:
    static bool isOnTheWeb(const QUrl &url) { return QStringList{"https", "http", "mailto"}.contains(url.scheme()); }

    /// Empty if the link is broken.
    QString linkTo(const QString &target)
    {
        const QUrl url(target);
        if (isOnTheWeb(url))
            return url.toString(QUrl::FullyEncoded);
        if (url.path().isEmpty() && url.scheme().isEmpty())
            return addressOf(stepScheme, episodeIdOf(m_source.path) + '/' + url.fragment());
        static const QRegularExpression ending(R"((\.html|\.R?md|/)\z)", QRegularExpression::CaseInsensitiveOption);
        const QString page = url.path().remove(ending);
        for (const QString &name :
             url.scheme().isEmpty() ? QStringList{url.path(), page + ".md", page + ".Rmd"} : QStringList()) {
            const QString file = m_source.findFile(name);
            if (file.endsWith("md", Qt::CaseInsensitive) && QFileInfo(file).path().endsWith("/episodes"))
                return addressOf(stepScheme, episodeIdOf(file) + '/' + url.fragment());
            if (!file.isEmpty())
                return addressOf(fileScheme, file);
        }
        m_brokenLinks << target;
        return {};
    }

    QString imageAt(const QString &target)
    {
        const QUrl url(target);
        const QString file = url.scheme().isEmpty() ? m_source.findFile(url.path()) : QString();
        const QString suffix = QFileInfo(file).suffix().toLower();
        if (suffix == "svg" && !m_safeSvgFiles.contains(file))
            m_safeSvgFiles[file] = !namesOtherFiles(file);
        if (QStringList{"png", "jpg", "jpeg", "gif", "webp"}.contains(suffix) || m_safeSvgFiles.value(file))
            return addressOf(imageScheme, file);
        if (!isOnTheWeb(url))
            m_brokenLinks << target;
        return {};
    }

    void redirect(cmark_node *node)
    {
        const QString target = QString::fromUtf8(cmark_node_get_url(node));
        const bool isImage = cmark_node_get_type(node) == CMARK_NODE_IMAGE;
        if (const QString address = isImage ? imageAt(target) : linkTo(target); !address.isEmpty()) {
            cmark_node_set_url(node, qUtf8Printable(address));
        } else if (isImage && isOnTheWeb(QUrl(target))) { // nothing is fetched, so it becomes a link
            const QString label = Tr::tr("A picture on the web").toHtmlEscaped()
                                  + (cmark_node_first_child(node) ? QString(": ") : QString());
            unwrap(node, "<a href=\"" + linkTo(target).toHtmlEscaped() + "\">" + label, "</a>");
        } else {
            unwrap(node, {}, {});
        }
    }

    void cleanHtml(cmark_node *node)
    {
        static const QRegularExpression hidden(R"(<!--.*?(?:-->|\z)|<(script|style)\b(?:.*?</\1>|.*+(*SKIP)(*FAIL)))",
                                               QRegularExpression::DotMatchesEverythingOption
                                                   | QRegularExpression::CaseInsensitiveOption);
        static const QRegularExpression piece(
            R"re(<(/?)([A-Za-z][\w-]*)((?:\s(?:"[^"]*"|[^<>"])*)?/?)>|&#?\w+;|[<&]|[^<&]+)re");
        QString html;
        for (const QRegularExpressionMatch &match :
             piece.globalMatch(QString::fromUtf8(cmark_node_get_literal(node)).remove(hidden))) {
            const bool isEntity = match.capturedLength() > 1 && match.capturedView().startsWith('&');
            const std::optional<QString> tag =
                cleanTag(match.captured(2).toLower(), match.capturedLength(1) > 0, match.captured(3));
            html += isEntity ? match.captured() : tag.value_or(match.captured().toHtmlEscaped());
        }
        cmark_node_set_literal(node, qUtf8Printable(html));
    }

    /// std::nullopt for an unknown tag, which is then shown as text.
    std::optional<QString> cleanTag(const QString &name, bool closes, const QString &attributes)
    {
        static const QStringList plain =
            QString("b i u s em strong sub sup kbd code tt br hr p div span center pre blockquote table thead "
                    "tbody tr th td ul ol li dl dt dd h1 h2 h3 h4 h5 h6")
                .split(' ');
        static const QStringList droppedTags{"details", "summary", "figure", "figcaption",
                                             "font",    "iframe",  "video",  "small"};
        const QMap<QString, QString> given = parseAttributes(attributes);
        if (name == "img")
            return imageAt(given["src"]).isEmpty() ? given["alt"].toHtmlEscaped()
                                                   : "<img src=\"" + imageAt(given["src"]) + "\" />";
        if (name == "a" && !closes)
            return given.contains("href") ? "<a href=\"" + linkTo(given["href"]).toHtmlEscaped() + "\">"
                                          : QString("<a>");
        if (name == "a" || plain.contains(name))
            return (closes ? QString("</") : QString("<")) + name + '>';
        return droppedTags.contains(name) ? std::optional(QString()) : std::nullopt;
    }

    /// Puts the node's children in its place, between two pieces of HTML.
    static void unwrap(cmark_node *node, const QString &before, const QString &after)
    {
        const auto addHtml = [node](const QString &html) {
            cmark_node *piece = cmark_node_new(CMARK_NODE_HTML_INLINE);
            cmark_node_set_literal(piece, qUtf8Printable(html));
            if (cmark_node_insert_before(node, piece) == 0)
                cmark_node_free(piece);
        };
        addHtml(before);
        while (cmark_node *child = cmark_node_first_child(node)) {
            if (cmark_node_insert_before(node, child) == 0)
                cmark_node_free(child);
        }
        addHtml(after);
        cmark_node_free(node);
    }

    Source m_source;
    QStringList m_brokenLinks;
    QHash<QString, bool> m_safeSvgFiles; ///< so that an SVG file is read once, however often it is shown
};

} // namespace

Rendering render(const QString &markdown, const Source &source, const QString &references)
{
    static std::once_flag registered; // cmark's own guard is not thread-safe
    std::call_once(registered, cmark_gfm_core_extensions_ensure_registered);
    const Owned<cmark_parser> parser(cmark_parser_new(CMARK_OPT_DEFAULT), cmark_parser_free);
    for (const char *name : {"table", "strikethrough", "autolink"})
        cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
    const QByteArray bytes =
        ((markdown.contains('[') ? references : QString()) + '\n' + withoutAttributes(markdown)).toUtf8();
    cmark_parser_feed(parser.get(), bytes.constData(), bytes.size());
    const Owned<cmark_node> document(cmark_parser_finish(parser.get()), cmark_node_free);

    QStringList brokenLinks = Sanitiser(source).clean(document.get());
    brokenLinks.removeDuplicates();
    // CMARK_OPT_UNSAFE is safe here, because the sanitiser wrote all the remaining raw HTML and every address.
    const std::unique_ptr<char, void (*)(void *)> html(
        cmark_render_html(document.get(), CMARK_OPT_UNSAFE, cmark_parser_get_syntax_extensions(parser.get())),
        std::free);
    const QString text = QString::fromUtf8(html.get());
    if (isNestedTooDeeply(text))
        return {Tr::tr("This passage is nested too deeply to show.").toHtmlEscaped(), brokenLinks, true};
    return {text, brokenLinks};
}

QString referencesIn(const QString &text)
{
    static const QRegularExpression definition(R"re(^\[[^\[\]^]+\]:[ \t]*[^\s<>()]+(?:[ \t]+"[^"\n]*")?[ \t]*$)re");
    return text.split('\n').filter(definition).join('\n') + '\n';
}

} // namespace kindling::course
