#pragma once

#include <QFrame>

class QBoxLayout;
class QLabel;

namespace kindling::gui {

/// An inline message on a coloured background. It is hidden while its text is empty.
class Banner final : public QFrame
{
    Q_OBJECT

public:
    enum class Tone : std::uint8_t { Info, Good, Caution, Bad };

    explicit Banner(const QString &objectName);

    void setMessage(Tone tone, const QString &text);
    void clear() { setMessage(Tone::Info, {}); }
    QString text() const;

    /// To the right of the text.
    void addButton(QWidget *button);

signals:
    void messageChanged();

private:
    QLabel *m_label;
    QBoxLayout *m_row;
    QString m_text;
};

} // namespace kindling::gui
