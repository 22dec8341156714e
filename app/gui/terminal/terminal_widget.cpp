#include "app/gui/terminal/terminal_widget.h"

#include "app/gui/terminal/line_painter.h"
#include "app/gui/theme/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QKeyEvent>
#include <QMenu>
#include <QScrollBar>

namespace kindling::gui {
namespace {

constexpr double screenMargin = 6;
constexpr QKeyCombination copyKeys = Qt::CTRL | Qt::SHIFT | Qt::Key_C;
constexpr QKeyCombination pasteKeys = Qt::CTRL | Qt::SHIFT | Qt::Key_V;

bool zoomsText(const QKeyEvent &event)
{
    return event.modifiers().testFlag(Qt::ControlModifier)
           && std::ranges::contains(std::array{Qt::Key_Plus, Qt::Key_Equal, Qt::Key_Minus, Qt::Key_0}, event.key());
}

} // namespace

TerminalWidget::TerminalWidget(TerminalScreen &screen) : m_screen(screen), m_firstLine(screen.firstLine())
{
    setObjectName("terminal");
    setAccessibleName(tr("Terminal"));
    setAccessibleDescription(tr("Press Ctrl+Tab to leave it."));
    setAttribute(Qt::WA_InputMethodEnabled);
    setFocusPolicy(Qt::StrongFocus);
    setFrameShape(NoFrame);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn); // or the number of columns would change with the output
    viewport()->setCursor(Qt::IBeamCursor);
    connect(&screen, &TerminalScreen::changed, this, &TerminalWidget::followScreen);
    connect(&Theme::instance(), &Theme::changed, this, &TerminalWidget::applyFont);
    applyFont();
    followScreen();
}

void TerminalWidget::applyFont()
{
    const QFontMetricsF metrics(Theme::instance().codeFont());
    m_cell = {metrics.horizontalAdvance('m'), std::ceil(metrics.height())};
    if (isVisible())
        fitScreen();
    viewport()->update();
}

void TerminalWidget::fitScreen()
{
    const QSizeF room = QSizeF(viewport()->size()) - QSizeF(2 * screenMargin, 2 * screenMargin);
    m_screen.resize({qFloor(room.width() / m_cell.width()), qFloor(room.height() / m_cell.height())});
}

void TerminalWidget::followScreen()
{
    QScrollBar *bar = verticalScrollBar();
    const bool isAtEnd = bar->value() == bar->maximum();
    const qint64 shown = firstShownLine();
    m_firstLine = m_screen.firstLine();
    bar->setRange(0, static_cast<int>(m_screen.topLine() - m_firstLine));
    bar->setPageStep(m_screen.size().height());
    bar->setValue(isAtEnd ? bar->maximum() : static_cast<int>(std::max<qint64>(0, shown - m_firstLine)));
    viewport()->update();
}

void TerminalWidget::scrollToEnd()
{
    m_selectionEnd = m_anchor;
    verticalScrollBar()->triggerAction(QAbstractSlider::SliderToMaximum);
    viewport()->update();
}

qint64 TerminalWidget::firstShownLine() const
{
    return m_firstLine + verticalScrollBar()->value();
}

TerminalWidget::Position TerminalWidget::positionAt(QPointF point, double rounding) const
{
    return {firstShownLine() + qFloor((point.y() - screenMargin) / m_cell.height()),
            std::max(0, qFloor(((point.x() - screenMargin) / m_cell.width()) + rounding))};
}

QRectF TerminalWidget::rectOf(Position position) const
{
    const auto row = static_cast<double>(position.line - firstShownLine());
    return {QPointF(screenMargin + (position.column * m_cell.width()), screenMargin + (row * m_cell.height())), m_cell};
}

bool TerminalWidget::event(QEvent *event)
{
    if (event->type() == QEvent::ShortcutOverride) {
        event->setAccepted(!zoomsText(*dynamic_cast<QKeyEvent *>(event)));
        return true;
    }
    if (event->type() == QEvent::KeyPress) { // before QWidget takes Tab to move the focus
        keyPressEvent(dynamic_cast<QKeyEvent *>(event));
        return true;
    }
    if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut)
        viewport()->update();
    return QAbstractScrollArea::event(event);
}

void TerminalWidget::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), Theme::colours().code);
    painter.setFont(Theme::instance().codeFont());
    const auto [from, to] = std::minmax(m_anchor, m_selectionEnd);
    const std::optional<Position> cursor = m_screen.cursor();
    for (qint64 line = firstShownLine(); line < firstShownLine() + m_screen.size().height(); ++line) {
        const bool isSelected = line >= from.line && line <= to.line;
        paintTerminalLine(painter, m_screen.line(line), rectOf({line, 0}), line == from.line ? from.column : 0,
                          !isSelected       ? 0
                          : line == to.line ? to.column
                                            : m_screen.size().width());
    }
    if (cursor) {
        QColor colour = Theme::colours().accent;
        painter.setPen(colour);
        colour.setAlpha(hasFocus() ? 140 : 0);
        painter.setBrush(colour);
        painter.drawRect(rectOf(*cursor).adjusted(0, 0, -1, -1));
    }
}

void TerminalWidget::resizeEvent(QResizeEvent * /*event*/)
{
    fitScreen();
}

bool TerminalWidget::handleOwnKey(const QKeyEvent &event)
{
    const QKeyCombination keys = event.keyCombination();
    const bool isShifted = event.modifiers() == Qt::ShiftModifier;
    if (keys == copyKeys)
        copy();
    else if (keys == pasteKeys || (isShifted && event.key() == Qt::Key_Insert))
        paste(QGuiApplication::clipboard()->text());
    else if (isShifted && event.key() == Qt::Key_PageUp)
        verticalScrollBar()->triggerAction(QAbstractSlider::SliderPageStepSub);
    else if (isShifted && event.key() == Qt::Key_PageDown)
        verticalScrollBar()->triggerAction(QAbstractSlider::SliderPageStepAdd);
    else if (event.modifiers().testFlag(Qt::ControlModifier)
             && (event.key() == Qt::Key_Tab || event.key() == Qt::Key_Backtab))
        focusNextPrevChild(event.key() == Qt::Key_Tab);
    else
        return false;
    return true;
}

void TerminalWidget::keyPressEvent(QKeyEvent *event)
{
    if (!handleOwnKey(*event) && m_screen.pressKey(event->key(), event->modifiers(), event->text()))
        scrollToEnd();
}

void TerminalWidget::inputMethodEvent(QInputMethodEvent *event)
{
    m_screen.type(event->commitString());
    scrollToEnd();
}

QVariant TerminalWidget::inputMethodQuery(Qt::InputMethodQuery query) const
{
    if (const std::optional<Position> cursor = m_screen.cursor(); cursor && query == Qt::ImCursorRectangle)
        return rectOf(*cursor);
    return QAbstractScrollArea::inputMethodQuery(query);
}

void TerminalWidget::mousePressEvent(QMouseEvent *event)
{
    if (event->button() == Qt::MiddleButton)
        paste(QGuiApplication::clipboard()->text(QClipboard::Selection));
    if (event->button() == Qt::LeftButton)
        m_selectionEnd = m_anchor = positionAt(event->position(), 0.5);
    viewport()->update();
}

void TerminalWidget::mouseMoveEvent(QMouseEvent *event)
{
    if (!event->buttons().testFlag(Qt::LeftButton))
        return;
    if (const double y = event->position().y(); y < 0 || y > viewport()->height())
        verticalScrollBar()->setValue(verticalScrollBar()->value() + (y < 0 ? -1 : 1));
    m_selectionEnd = positionAt(event->position(), 0.5);
    viewport()->update();
}

void TerminalWidget::mouseReleaseEvent(QMouseEvent *event)
{
    QClipboard *clipboard = QGuiApplication::clipboard();
    if (event->button() == Qt::LeftButton && m_anchor != m_selectionEnd && clipboard->supportsSelection())
        clipboard->setText(selectedText(), QClipboard::Selection);
}

void TerminalWidget::mouseDoubleClickEvent(QMouseEvent *event)
{
    m_selectionEnd = m_anchor = positionAt(event->position(), 0);
    const TerminalLine line = m_screen.line(m_anchor.line);
    const auto isInWord = [&](int column) {
        return column >= 0 && column < std::ssize(line.cells)
               && (line.cells[column].columns == 0
                   || !QStringView(u" \"'(),:;=[]|").contains(line.cells[column].text()));
    };
    while (isInWord(m_anchor.column) && isInWord(m_anchor.column - 1))
        --m_anchor.column;
    while (isInWord(m_selectionEnd.column))
        ++m_selectionEnd.column;
    viewport()->update();
}

void TerminalWidget::wheelEvent(QWheelEvent *event)
{
    if (!m_screen.isFullScreen())
        return QAbstractScrollArea::wheelEvent(event);
    constexpr int anglePerLine = QWheelEvent::DefaultDeltasPerStep / 3;
    const auto [lines, remainder] = std::div(m_wheelRemainder + event->angleDelta().y(), anglePerLine);
    m_wheelRemainder = remainder;
    for (int line = 0; line < std::abs(lines); ++line)
        m_screen.pressKey(lines > 0 ? Qt::Key_Up : Qt::Key_Down, {});
}

void TerminalWidget::contextMenuEvent(QContextMenuEvent *event)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("Copy"), copyKeys, this, &TerminalWidget::copy)->setEnabled(m_anchor != m_selectionEnd);
    menu->addAction(tr("Paste"), pasteKeys, this, [this] { paste(QGuiApplication::clipboard()->text()); });
    menu->addAction(tr("Select all"), this, [this] {
        m_anchor = {m_screen.firstLine(), 0};
        m_selectionEnd = {m_screen.endLine(), 0};
        viewport()->update();
    });
    menu->popup(event->globalPos());
}

QString TerminalWidget::selectedText() const
{
    return m_screen.text(std::min(m_anchor, m_selectionEnd), std::max(m_anchor, m_selectionEnd));
}

void TerminalWidget::copy() const
{
    if (m_anchor != m_selectionEnd)
        QGuiApplication::clipboard()->setText(selectedText());
}

void TerminalWidget::paste(const QString &text)
{
    m_screen.paste(text);
    scrollToEnd();
}

} // namespace kindling::gui
