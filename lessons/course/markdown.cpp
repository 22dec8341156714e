#include "lessons/course/markdown.h"

#include <QList>

#include <cmark-gfm-extension_api.h>
#include <cmark-gfm.h>

#include <memory>

// Its header, in cmark-gfm 0.29.0.gfm.8, includes a config.h that is not installed.
extern "C" void cmark_gfm_core_extensions_ensure_registered();

namespace kindling::course {
namespace {

template<typename T>
using Owned = std::unique_ptr<T, void (*)(T *)>;

QList<cmark_node *> rawHtmlIn(cmark_node *document)
{
    QList<cmark_node *> found;
    const Owned<cmark_iter> walk(cmark_iter_new(document), cmark_iter_free);
    while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
        cmark_node *node = cmark_iter_get_node(walk.get());
        const cmark_node_type type = cmark_node_get_type(node);
        if (type == CMARK_NODE_HTML_INLINE || type == CMARK_NODE_HTML_BLOCK)
            found << node;
    }
    return found;
}

void turnIntoText(cmark_node *html)
{
    if (const char *literal = cmark_node_get_literal(html); !QByteArrayView(literal).trimmed().startsWith("<!--")) {
        cmark_node *replacement = cmark_node_new(CMARK_NODE_TEXT);
        cmark_node_set_literal(replacement, literal);
        if (cmark_node_get_type(html) == CMARK_NODE_HTML_BLOCK) {
            cmark_node *paragraph = cmark_node_new(CMARK_NODE_PARAGRAPH);
            cmark_node_append_child(paragraph, replacement);
            replacement = paragraph;
        }
        cmark_node_insert_before(html, replacement);
    }
    cmark_node_free(html);
}

} // namespace

QString markdownToHtml(const QString &markdown)
{
    cmark_gfm_core_extensions_ensure_registered();
    const Owned<cmark_parser> parser(cmark_parser_new(CMARK_OPT_DEFAULT), cmark_parser_free);
    for (const char *name : {"table", "strikethrough", "autolink"})
        cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
    const QByteArray bytes = markdown.toUtf8();
    cmark_parser_feed(parser.get(), bytes.constData(), bytes.size());

    const Owned<cmark_node> document(cmark_parser_finish(parser.get()), cmark_node_free);
    for (cmark_node *html : rawHtmlIn(document.get()))
        turnIntoText(html);
    const std::unique_ptr<char, void (*)(void *)> html(
        cmark_render_html(document.get(), CMARK_OPT_DEFAULT, cmark_parser_get_syntax_extensions(parser.get())),
        std::free);
    return QString::fromUtf8(html.get());
}

} // namespace kindling::course
