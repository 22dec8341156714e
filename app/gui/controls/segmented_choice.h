#pragma once

#include <QWidget>

class QButtonGroup;

namespace kindling::gui {

/// A few choices side by side, of which one is pressed.
class SegmentedChoice final : public QWidget
{
    Q_OBJECT

public:
    explicit SegmentedChoice(const QStringList &choices);

    int current() const;
    void setCurrent(int index);
    void setText(int index, const QString &text);

signals:
    /// By the user.
    void chosen(int index);

private:
    QButtonGroup *m_buttons;
};

} // namespace kindling::gui
