#pragma once

#include <QString>

namespace kindling::gui {

/// Keeps each short `<code>` element of the HTML on one line. Qt would break a flag such as --mem after its hyphens,
/// whatever the style says, so they get invisible word joiners. These are removed from text that the user copies.
QString withUnbrokenCode(const QString &html);

} // namespace kindling::gui
