#pragma once

#include "lessons/course/customization.h"

#include <QList>

namespace kindling::course {

/// A piece of an episode: Markdown, fenced code, or one of Pandoc's fenced divs with the pieces inside it.
struct Block
{
    enum class Type : std::uint8_t { Markdown, Code, Div };

    Type type = Type::Markdown;
    QString kind; ///< a div's class, or the code's language
    QString text;
    QList<Block> children;
    int line = 0; ///< where it begins in the file, from 1

    bool isDiv(const QString &divKind) const { return type == Type::Div && kind == divKind; }
};

struct Document
{
    QList<Block> blocks;
    QList<Error> mistakes;
};

/// A heading always begins a Markdown block. Fences may be of any length, and fences inside code are plain text. As in
/// Pandoc, an unclosed block ends where the text ends. An R chunk that includes a snippet is replaced by that.
Document parseBlocks(const QString &text, const Source &source, int firstLine = 1, const Customization &site = {});

/// Fills in the site's details, in the block and in those inside it.
void fillIn(Block &block, const Customization &site);

} // namespace kindling::course
