#pragma once

#include "app/gui/controls/code_view.h"

namespace kindling::gui {

/// An editor with line numbers and marked lines. Tab indents; Escape and then Tab moves the focus.
class CodeEditor final : public CodeView
{
    Q_OBJECT

public:
    struct Mark
    {
        int line = 0;
        bool severe = true;
    };

    CodeEditor();

    /// Every character as it was typed or read: toPlainText() would turn a no-break space into a space.
    QString exactText() const;

    /// Replaces only the part that differs, as one undoable edit, so the cursor stays where it is.
    void replaceText(const QString &text);

    void setMarks(const QList<Mark> &marks);
    /// 0 for none.
    void setFailingLine(int line);
    void setMatches(const QList<QTextCursor> &matches);
    void goToLine(int line);

signals:
    void findRequested();
    void replaceRequested();
    void nextMatchRequested(bool backwards);
    void lineRequested();

protected:
    bool event(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    bool canInsertFromMimeData(const QMimeData *source) const override;
    void insertFromMimeData(const QMimeData *source) override;
    void resizeEvent(QResizeEvent *event) override;
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void layOutGutter();
    void paintGutter();
    void showMarks();
    bool edit(const QKeyEvent &event);

    QWidget *m_gutter;
    QList<std::pair<QTextCursor, bool>> m_marks; ///< cursors follow their lines through edits
    QTextCursor m_failingLine;
    QList<QTextCursor> m_matches;
};

} // namespace kindling::gui
