#pragma once

#include <QImage>

namespace kindling::gui {

/// A course's picture, no wider than `maxWidth`. It is drawn on white, since pictures are made for white pages. An SVG
/// of class "themed" is drawn on the page itself, with the theme's text colour as its `currentColor`.
QImage readFigure(const QString &path, int maxWidth, qreal pixelRatio);

} // namespace kindling::gui
