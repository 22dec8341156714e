#pragma once

#include <QPlainTextEdit>

namespace kindling::gui {

/// Code, or a log, to read.
class CodeView : public QPlainTextEdit
{
    Q_OBJECT

public:
    enum class Content : std::uint8_t { Code, Log };

    explicit CodeView(Content content);

    /// Keeps the place where it was scrolled to. A log that was at its end stays there.
    void setText(const QString &text);

    /// As tall as its text, for code in a lesson.
    void fitHeightToText();

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void fitHeight();

    Content m_content;
    QString m_text;
    bool m_fitsHeight = false;
};

} // namespace kindling::gui
