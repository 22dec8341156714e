#pragma once

#include <QPlainTextEdit>

namespace kindling::gui {

class CodeView : public QPlainTextEdit
{
    Q_OBJECT

public:
    enum class Content : std::uint8_t { Code, Log };

    explicit CodeView(Content content);

    /// Keeps the scroll position. A log that was scrolled to its end stays at its end.
    void setText(const QString &text);

    void fitHeightToText();

    /// Adds a button at the top right that copies all the text.
    void offerCopying();

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void fitHeight();

    Content m_content;
    QString m_text;
    QWidget *m_copy = nullptr;
    bool m_fitsHeight = false;
};

} // namespace kindling::gui
