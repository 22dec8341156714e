#pragma once

#include "app/viewmodels/terminal/terminal_screen.h"

#include <QAbstractScrollArea>

namespace kindling::gui {

/// Shows a terminal's screen, and passes it the keys. It takes every key that a shell could want, so the window's own
/// shortcuts do not work here, and Ctrl+Tab moves the focus on.
class TerminalWidget final : public QAbstractScrollArea
{
    Q_OBJECT
    Q_PROPERTY(QString plainText READ plainText)

public:
    /// `screen` must outlive the widget.
    explicit TerminalWidget(TerminalScreen &screen);

    QString plainText() const { return m_screen.text(); }
    QVariant inputMethodQuery(Qt::InputMethodQuery query) const override;

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void inputMethodEvent(QInputMethodEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;

private:
    using Position = TerminalScreen::Position;

    void applyFont();
    void fitScreen();
    void followScreen();
    void scrollToEnd();
    bool handleOwnKey(const QKeyEvent &event);

    qint64 firstShownLine() const;
    /// `rounding` is 0.5 for the nearest gap between cells, and 0 for the cell itself.
    Position positionAt(QPointF point, double rounding) const;
    QRectF rectOf(Position position) const;

    QString selectedText() const;
    void copy() const;
    void paste(const QString &text);

    TerminalScreen &m_screen;
    QSizeF m_cell;
    qint64 m_firstLine = 0; ///< the line at the top of the scroll bar's range
    Position m_anchor;
    Position m_selectionEnd;
    int m_wheelRemainder = 0;
};

} // namespace kindling::gui
