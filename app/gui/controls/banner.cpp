#include "app/gui/controls/banner.h"

#include "app/gui/controls/widgets.h"

namespace kindling::gui {

Banner::Banner(const QString &objectName) : m_label(makeMessageLabel({})), m_row(makeRow(nullptr))
{
    setObjectName(objectName);
    m_row->addWidget(m_label, 1);
    makeColumn(this, {12, 8, 12, 8})->addLayout(m_row);
    hide();
}

void Banner::setMessage(Tone tone, const QString &text)
{
    constexpr std::array roles{"info", "good", "caution", "bad"};
    setRole(this, roles.at(std::to_underlying(tone)));
    setMessageText(*m_label, m_text = text);
    setVisible(!text.isEmpty());
    emit messageChanged();
}

void Banner::addButton(QWidget *button)
{
    m_row->addWidget(button, 0, Qt::AlignTop);
}

QString Banner::text() const
{
    return m_text;
}

} // namespace kindling::gui
