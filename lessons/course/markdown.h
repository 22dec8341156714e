#pragma once

#include <QString>

namespace kindling::course {

/// GitHub's Markdown, with tables. Raw HTML is shown as the text that it is, so <placeholders> survive.
QString markdownToHtml(const QString &markdown);

} // namespace kindling::course
