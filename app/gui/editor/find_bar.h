#pragma once

#include <QTextCursor>
#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;

namespace kindling::gui {

class CodeEditor;

/// Finds and replaces text in an editor, and goes to a line. It appears when the editor asks for it.
class FindBar final : public QWidget
{
    Q_OBJECT

public:
    explicit FindBar(CodeEditor &editor);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    enum class Purpose : std::uint8_t { Find, Replace, GoToLine };

    void open(Purpose purpose);
    void dismiss();
    QList<QTextCursor> findAll() const;
    /// Returns them. It does nothing, and returns none, while the search field is hidden.
    QList<QTextCursor> markMatches();
    /// Goes round at either end.
    void selectMatch(bool backwards, bool mayStay = false);
    void replace();
    void replaceAll();

    CodeEditor &m_editor;
    QWidget *m_finding;
    QWidget *m_replacing;
    QLineEdit *m_find;
    QLineEdit *m_replacement;
    QLineEdit *m_line;
    QCheckBox *m_matchCase;
    QLabel *m_count;
};

} // namespace kindling::gui
