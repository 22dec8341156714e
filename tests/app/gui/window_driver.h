#pragma once

#include "app/gui/charts/chart_widget.h"
#include "app/gui/theme/theme.h"
#include "app/gui/window/main_window.h"
#include "tests/support/checks.h"

#include <QAbstractButton>
#include <QAccessible>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QSignalSpy>
#include <QSlider>
#include <QTabBar>
#include <QTabWidget>
#include <QTextDocumentFragment>
#include <QTreeWidget>

namespace kindling::testing {

/// Drives the real window with mouse and keyboard events. Widgets are found by name, among those that a user can see.
/// An action that a user could not take throws, which fails the test.
/// With KINDLING_SCREENSHOTS set to a folder, picture() saves the window there. With KINDLING_EVERY_LOOK set too, it
/// adds one in the other theme, and one 800 pixels wide.
class WindowDriver
{
public:
    enum class Start : std::uint8_t { InTheCourse, AsItOpens };

    explicit WindowDriver(Start start = Start::InTheCourse)
    {
        QTest::failOnWarning(
            QRegularExpression("^(?!This plugin does not support)")); // a warning of the offscreen plugin
        m_window.resize(1366, 768);
        m_window.show();
        std::ignore = QTest::qWaitForWindowActive(&m_window);
        if (start == Start::InTheCourse && find("welcomePage"))
            click("welcome-course");
    }

    template<typename Widget = QWidget>
    Widget *find(const QString &name) const
    {
        QCoreApplication::processEvents();
        for (Widget *widget : m_window.findChildren<Widget *>(name)) {
            if (widget->isVisible())
                return widget;
        }
        return nullptr;
    }

    template<typename Widget = QWidget>
    Widget &get(const QString &name) const
    {
        Widget *widget = nullptr;
        require(QTest::qWaitFor([&] { return (widget = find<Widget>(name)) != nullptr; }),
                "Nothing in view is called " + name);
        return *widget;
    }

    /// The text of a widget and of its labels; empty if the widget is not visible.
    QString text(const QString &name) const
    {
        const QWidget *widget = find(name);
        if (!widget)
            return {};
        QStringList words{widget->property("text").toString() + widget->property("plainText").toString()};
        for (const QLabel *label : widget->findChildren<QLabel *>())
            words << (label->textFormat() == Qt::RichText ? QTextDocumentFragment::fromHtml(label->text()).toPlainText()
                                                          : label->text());
        return words.join(' ').remove(QChar(0x2060)).trimmed(); // a word joiner is invisible
    }

    const gui::ChartSpec &chart(const QString &name) const { return get<gui::ChartWidget>(name).spec(); }

    /// Waits until the widget is visible and enabled.
    template<typename Widget = QWidget>
    Widget &enabled(const QString &name) const
    {
        Widget *widget = nullptr;
        const auto isEnabled = [&] { return (widget = &get<Widget>(name))->isEnabled(); };
        require(QTest::qWaitFor(isEnabled), name + " is disabled");
        return *widget;
    }

    void click(const QString &name) const
    {
        auto &button = enabled<QAbstractButton>(name);
        const QPoint onTheBox(8, button.height() / 2); // a check box may be far wider than its text
        const QSignalSpy clicks(&button, &QAbstractButton::clicked);
        QTest::mouseClick(&button, Qt::LeftButton, {}, button.inherits("QCheckBox") ? onTheBox : QPoint());
        require(clicks.size() == 1, name + " did not take the click");
    }

    QSlider &slider(const QString &setting) const
    {
        auto *found = enabled(setting).findChild<QSlider *>();
        require(found != nullptr, setting + " has no slider");
        return *found;
    }

    void slideToEnd(const QString &setting) const { QTest::keyClick(&slider(setting), Qt::Key_End); }

    void choose(const QString &name, const QString &part) const
    {
        auto &box = enabled<QComboBox>(name);
        const int wanted = box.findText(part, Qt::MatchContains);
        require(wanted >= 0, name + " does not offer " + part);
        for (int presses = 0; presses < box.count() && box.currentIndex() != wanted; ++presses)
            QTest::keyClick(&box, box.currentIndex() < wanted ? Qt::Key_Down : Qt::Key_Up);
        require(box.currentIndex() == wanted, name + " did not move to " + part);
    }

    void type(const QString &name, const QString &keys) const
    {
        QWidget &field = enabled(name);
        require(field.property("readOnly") == false, name + " takes no typing");
        QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(&field, keys);
        QTest::keyClick(&field, Qt::Key_Enter);
    }

    /// Types a line into the terminal.
    void enter(const QString &line) const
    {
        QWidget &terminal = get("terminal");
        for (const QChar character : line) {
            if (character == '\t')
                QTest::keyClick(&terminal, Qt::Key_Tab);
            else
                QTest::sendKeyEvent(QTest::Click, &terminal, Qt::Key_A, QString(character), {});
        }
        QTest::keyClick(&terminal, Qt::Key_Return);
    }

    /// A page, or a step. If several lessons have a step with that title, the open lesson's is used.
    QTreeWidgetItem *navigationItem(const QString &title) const
    {
        QList<QTreeWidgetItem *> items;
        for (const QString &tree : QStringList{"pages", "navigation"}) {
            for (QTreeWidgetItemIterator item(m_window.findChild<QTreeWidget *>(tree)); *item; ++item) {
                if ((*item)->data(0, Qt::AccessibleTextRole) == title)
                    items << *item;
            }
        }
        require(!items.isEmpty(), "The sidebar has no " + title);
        const auto shown = std::ranges::find_if(
            items, [](const auto *item) { return !item->parent() || item->parent()->isExpanded(); });
        return shown == items.end() ? items.first() : *shown;
    }

    void go(const QString &title) const
    {
        QTreeWidgetItem *wanted = navigationItem(title);
        if (!wanted->treeWidget()->isVisible())
            click("foldSidebar");
        for (QTreeWidgetItem *item :
             {wanted->parent() && !wanted->parent()->isExpanded() ? wanted->parent() : nullptr, wanted}) {
            if (QTreeWidget *tree = item ? item->treeWidget() : nullptr) {
                tree->scrollToItem(item);
                QTest::mouseClick(tree->viewport(), Qt::LeftButton, {}, tree->visualItemRect(item).center());
                QCoreApplication::processEvents();
            }
        }
        require(navigationItem(title)->isSelected() || wanted->isExpanded(), "The sidebar did not go to " + title);
    }

    /// Chooses from a button's menu.
    void trigger(const QString &button, const QString &text) const
    {
        const QList<QAction *> actions = enabled<QPushButton>(button).menu()->actions();
        const auto found = std::ranges::find(actions, text, &QAction::text);
        require(found != actions.end() && (*found)->isEnabled(), button + " does not offer " + text);
        (*found)->trigger();
    }

    void drop(const QString &path)
    {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(path)});
        QDragEnterEvent entering({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent dropping({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&m_window, &entering);
        QCoreApplication::sendEvent(&m_window, &dropping);
        require(entering.isAccepted() && dropping.isAccepted(), "The window did not accept " + path);
    }

    bool isDone(const QString &title) const
    {
        return navigationItem(title)->data(0, Qt::AccessibleDescriptionRole) == "Done";
    }

    void openTab(const QString &title, const QString &tabs = "resultTabs") const
    {
        auto &widget = enabled<QTabWidget>(tabs);
        QTabBar *bar = widget.tabBar();
        for (int index = 0; index < bar->count(); ++index) {
            if (bar->tabText(index) == title && bar->isTabVisible(index))
                QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
        }
        require(bar->tabText(bar->currentIndex()) == title, tabs + " did not open a tab " + title);
    }

    /// Acts like the title bar's close button. The window may ask for confirmation first.
    void close() { m_window.close(); }
    bool isOpen() const { return m_window.isVisible(); }

    /// The visible widgets that take the keyboard focus but have no accessible name.
    QStringList unnamedControls() const
    {
        QStringList unnamed;
        for (QWidget *widget : m_window.findChildren<QWidget *>()) {
            const bool takesKeys =
                widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0 && !widget->focusProxy();
            const QAccessibleInterface *described = takesKeys ? QAccessible::queryAccessibleInterface(widget) : nullptr;
            if (described && described->text(QAccessible::Name).isEmpty())
                unnamed << qt(widget->metaObject()->className()) + (':' + widget->objectName());
        }
        return unnamed;
    }

    /// The visible buttons that are narrower than their text, or that reach beyond the window's side.
    QStringList squeezedControls() const
    {
        QCoreApplication::processEvents();
        QStringList squeezed;
        for (const QPushButton *button : m_window.findChildren<QPushButton *>()) {
            const int right = button->mapTo(&m_window, button->rect().topRight()).x();
            if (button->isVisible()
                && (right > m_window.width()
                    || button->width() < button->fontMetrics().size(0, button->text()).width()))
                squeezed << button->objectName();
        }
        return squeezed;
    }

    QSize size() const { return m_window.size(); }
    void resize(QSize size) { m_window.resize(size); }

    void picture(const QString &name, const QString &part = {})
    {
        const QString folder = qEnvironmentVariable("KINDLING_SCREENSHOTS");
        if (folder.isEmpty())
            return;
        const auto save = [&](const QString &suffix) {
            QTest::qWait(200);
            QWidget *shown = part.isEmpty() ? QApplication::activeModalWidget() : &get(part);
            require((shown ? shown : &m_window)->grab().save(folder + '/' + name + suffix), "Cannot save in " + folder);
        };
        save(".png");
        if (!qEnvironmentVariableIsSet("KINDLING_EVERY_LOOK"))
            return;
        const QSize before = size();
        const bool wasDark = gui::Theme::instance().isDark();
        gui::Theme::instance().choose(!wasDark);
        save("-other-theme.png");
        resize({800, before.height()});
        save("-narrow.png");
        resize(before);
        gui::Theme::instance().choose(wasDark);
    }

private:
    static void require(bool condition, const QString &failure)
    {
        if (!condition)
            throw std::runtime_error(failure.toStdString());
    }

    gui::MainWindow m_window;
};

} // namespace kindling::testing

/// Waits for the text, long enough for a busy machine. A failure shows the widget's actual text.
#define AWAIT_TEXT(driver, name, part)                                                                                 \
    do {                                                                                                               \
        std::ignore = QTest::qWaitFor([&] { return (driver).text(name).contains(part); }, 180'000);                    \
        VERIFY_CONTAINS((driver).text(name), part);                                                                    \
    } while (false)
