#include "app/gui/controls/widgets.h"

#include "app/gui/controls/unbroken_code.h"

#include <QRegularExpression>
#include <QScrollArea>
#include <QStyle>

namespace kindling::gui {
namespace {

QBoxLayout *makeBox(QBoxLayout::Direction direction, QWidget *owner, const QMargins &margins, int spacing)
{
    auto *layout = new QBoxLayout(direction, owner);
    layout->setContentsMargins(margins);
    layout->setSpacing(spacing);
    return layout;
}

} // namespace

void setRole(QWidget *widget, const char *role)
{
    if (widget->property("role").toByteArray() == role)
        return;
    widget->setAttribute(Qt::WA_StyledBackground);
    widget->setProperty("role", QByteArray(role));
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
}

QLabel *makeLabel(const QString &text, const char *role)
{
    auto *label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    setRole(label, role);
    return label;
}

QLabel *makeMessageLabel(const QString &text, const char *role)
{
    QLabel *label = makeLabel({}, role);
    label->setTextFormat(Qt::RichText);
    setMessageText(*label, text);
    return label;
}

void setMessageText(QLabel &label, const QString &text)
{
    static const QRegularExpression code(R"((?|`([^`\n]+)`|(?<![\w-])(--[a-z](?:[\w=:%/-]*\w)?)))");
    const QString html = withUnbrokenCode(text.toHtmlEscaped().replace(code, R"(<code>\1</code>)"));
    label.setText("<style>code { font-family: 'Source Code Pro', monospace }</style><div>"
                  + html.split('\n').join(R"(</div><div style="margin-top: 6px">)") + "</div>");
}

QPushButton *makeButton(const QString &text, const QString &objectName, const char *role)
{
    auto *button = new QPushButton(text);
    button->setObjectName(objectName);
    button->setFocusPolicy(Qt::TabFocus); // the focus ring is for the keyboard
    setRole(button, role);
    return button;
}

QPushButton *makeIconButton(Icon icon, const QString &name, const QString &objectName)
{
    QPushButton *button = makeButton({}, objectName, "icon");
    button->setIcon(iconOf(icon));
    button->setIconSize({18, 18});
    button->setToolTip(name);
    button->setAccessibleName(name);
    button->setAutoDefault(false);
    button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    return button;
}

QBoxLayout *setUpDialog(QDialog &dialog, const QString &title, const QString &objectName)
{
    dialog.setWindowTitle(title);
    dialog.setObjectName(objectName);
    dialog.setAttribute(Qt::WA_DeleteOnClose);
    dialog.setMinimumWidth(540);
    return makeColumn(&dialog, {20, 18, 20, 18}, 10);
}

QDialog *makeDialog(const QString &title, const QString &objectName, QWidget *parent)
{
    auto *dialog = new QDialog(parent);
    setUpDialog(*dialog, title, objectName);
    return dialog;
}

void addCloseButton(QDialog &dialog)
{
    QPushButton *close = makeButton(QDialog::tr("Close"), "closeDialog");
    dialog.layout()->addWidget(close);
    dialog.layout()->setAlignment(close, Qt::AlignRight);
    close->setDefault(true);
    QObject::connect(close, &QPushButton::clicked, &dialog, &QDialog::reject);
}

QLineEdit *makeField(const QString &objectName, const QString &placeholder)
{
    auto *field = new QLineEdit;
    field->setObjectName(objectName);
    field->setPlaceholderText(placeholder);
    return field;
}

QPushButton *addDialogButtons(QDialog &dialog, const QString &text, const QString &objectName)
{
    QPushButton *accept = makeButton(text, objectName, "primary");
    QPushButton *cancel = makeButton(QDialog::tr("Cancel"), "cancelDialog");
    auto *buttons = new QWidget;
    QBoxLayout *row = makeRow(buttons);
    row->addStretch();
    row->addWidget(cancel);
    row->addWidget(accept);
    dialog.layout()->addWidget(buttons);
    accept->setDefault(true);
    QObject::connect(accept, &QPushButton::clicked, &dialog, &QDialog::accept);
    QObject::connect(cancel, &QPushButton::clicked, &dialog, &QDialog::reject);
    return accept;
}

QFormLayout *makeForm(QWidget *owner)
{
    auto *form = new QFormLayout(owner);
    form->setContentsMargins({});
    form->setHorizontalSpacing(14);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    return form;
}

QBoxLayout *makeColumn(QWidget *owner, const QMargins &margins, int spacing)
{
    return makeBox(QBoxLayout::TopToBottom, owner, margins, spacing);
}

QBoxLayout *makeRow(QWidget *owner, const QMargins &margins, int spacing)
{
    return makeBox(QBoxLayout::LeftToRight, owner, margins, spacing);
}

QBoxLayout *makeButtonRow(const QWidgetList &buttons)
{
    QBoxLayout *row = makeRow(nullptr);
    for (QWidget *button : buttons)
        row->addWidget(button);
    row->addStretch();
    return row;
}

QWidget *makeScrolling(QWidget *content, const QString &accessibleName)
{
    auto *area = new QScrollArea;
    area->setAccessibleName(accessibleName);
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setWidget(content);
    return area;
}

QWidget *makeSeparator()
{
    auto *separator = new QWidget;
    separator->setFixedHeight(1);
    setRole(separator, "rule");
    return separator;
}

QWidget *makeEmptyState(const QString &title, const QString &explanation)
{
    auto *pane = new QWidget;
    QBoxLayout *words = makeColumn(nullptr);
    words->addStretch(2);
    for (QLabel *label : {makeLabel(title, "title"), makeLabel(explanation, "quiet")}) {
        label->setAlignment(Qt::AlignHCenter);
        words->addWidget(label);
    }
    words->addStretch(3);
    QBoxLayout *row = makeRow(pane);
    row->addStretch(1);
    row->addLayout(words, 2);
    row->addStretch(1);
    return pane;
}

void clearLayout(QLayout &layout)
{
    while (const std::unique_ptr<QLayoutItem> item{layout.takeAt(0)}) {
        if (QWidget *widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        }
    }
}

} // namespace kindling::gui
