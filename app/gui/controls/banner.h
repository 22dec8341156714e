#pragma once

#include <QFrame>

class QLabel;

namespace kindling::gui {

/// A message in place, on a wash of colour. It takes no room while it has nothing to say.
class Banner final : public QFrame
{
    Q_OBJECT

public:
    enum class Tone : std::uint8_t { Info, Good, Caution, Bad };

    explicit Banner(const QString &objectName);

    void say(Tone tone, const QString &text);
    void clear() { say(Tone::Info, {}); }
    QString text() const;

private:
    QLabel *m_label;
    QString m_text;
};

} // namespace kindling::gui
