#include "app/gui/editor/find_bar.h"

#include "app/gui/controls/widgets.h"
#include "app/gui/editor/code_editor.h"

#include <QCheckBox>
#include <QIntValidator>
#include <QKeyEvent>

namespace kindling::gui {

FindBar::FindBar(CodeEditor &editor)
    : m_editor(editor),
      m_finding(new QWidget),
      m_replacing(new QWidget),
      m_find(makeField("findText", tr("Find"))),
      m_replacement(makeField("replacement", tr("Replace with"))),
      m_line(makeField("lineNumber", tr("Go to line"))),
      m_matchCase(new QCheckBox(tr("Match case"))),
      m_count(makeLabel({}, "quiet"))
{
    m_count->setObjectName("matchCount");
    m_count->setWordWrap(false);
    m_line->setValidator(new QIntValidator(1, INT_MAX, this));
    for (QLineEdit *field : {m_find, m_replacement, m_line})
        field->setAccessibleName(field->placeholderText());
    const auto addButton = [this](QBoxLayout &row, QPushButton *button, const std::function<void()> &action) {
        row.addWidget(button);
        connect(button, &QPushButton::clicked, this, action);
    };
    QBoxLayout *finding = makeRow(m_finding, {}, 6);
    finding->addWidget(m_find, 1);
    finding->addWidget(m_count);
    finding->addWidget(m_matchCase);
    addButton(*finding, makeButton(tr("Next"), "findNext", "segment"), [this] { selectMatch(false); });
    QBoxLayout *replacing = makeRow(m_replacing, {}, 6);
    replacing->addWidget(m_replacement, 1);
    addButton(*replacing, makeButton(tr("Replace"), "replace", "segment"), [this] { replace(); });
    addButton(*replacing, makeButton(tr("Replace all"), "replaceAll", "segment"), [this] { replaceAll(); });
    QBoxLayout *fields = makeColumn(nullptr, {}, 4);
    for (QWidget *part : QWidgetList{m_finding, m_replacing, m_line})
        fields->addWidget(part);
    QBoxLayout *row = makeRow(this, {}, 4);
    row->addLayout(fields, 1);
    addButton(*row, makeIconButton(Icon::Close, tr("Close (Escape)"), "closeFind"), [this] { dismiss(); });
    row->setAlignment(row->itemAt(1)->widget(), Qt::AlignTop);
    setTabOrder(m_find, m_replacement);
    hide();

    const auto search = [this] { selectMatch(false, /*mayStay=*/true); };
    connect(m_find, &QLineEdit::textChanged, this, search);
    connect(m_matchCase, &QCheckBox::toggled, this, search);
    connect(&editor, &QPlainTextEdit::textChanged, this, &FindBar::markMatches);
    connect(&editor, &CodeEditor::findRequested, this, [this] { open(Purpose::Find); });
    connect(&editor, &CodeEditor::replaceRequested, this, [this] { open(Purpose::Replace); });
    connect(&editor, &CodeEditor::lineRequested, this, [this] { open(Purpose::GoToLine); });
    connect(&editor, &CodeEditor::nextMatchRequested, this, [this](bool backwards) { selectMatch(backwards); });
}

void FindBar::open(Purpose purpose)
{
    m_finding->setVisible(purpose != Purpose::GoToLine);
    m_replacing->setVisible(purpose == Purpose::Replace && !m_editor.isReadOnly());
    m_line->setVisible(purpose == Purpose::GoToLine);
    show();
    if (const QString selected = m_editor.textCursor().selectedText();
        purpose != Purpose::GoToLine && !selected.isEmpty() && !selected.contains(QChar::ParagraphSeparator))
        m_find->setText(selected);
    QLineEdit *field = purpose == Purpose::GoToLine ? m_line : m_find;
    field->setFocus();
    field->selectAll();
    markMatches();
}

void FindBar::dismiss()
{
    m_editor.setFocus();
    hide();
    m_editor.setMatches({});
}

void FindBar::keyPressEvent(QKeyEvent *event)
{
    const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (isEnter && m_line->isVisible()) {
        dismiss();
        if (m_line->hasAcceptableInput())
            m_editor.goToLine(m_line->text().toInt());
    } else if (isEnter && m_replacement->hasFocus()) {
        replace();
    } else if (isEnter || event->key() == Qt::Key_F3) {
        selectMatch(event->modifiers().testFlag(Qt::ShiftModifier));
    } else if (event->key() == Qt::Key_Escape) {
        dismiss();
    } else {
        QWidget::keyPressEvent(event);
    }
}

QList<QTextCursor> FindBar::findAll() const
{
    const QTextDocument &document = *m_editor.document();
    const QString text = m_find->text();
    const QTextDocument::FindFlags flags =
        m_matchCase->isChecked() ? QTextDocument::FindCaseSensitively : QTextDocument::FindFlags();
    QList<QTextCursor> matches;
    for (QTextCursor found = document.find(text, 0, flags); !found.isNull(); found = document.find(text, found, flags))
        matches << found;
    return matches;
}

QList<QTextCursor> FindBar::markMatches()
{
    if (!m_finding->isVisible())
        return {};
    constexpr qsizetype mostMarked = 1000;
    QList<QTextCursor> matches = findAll();
    m_editor.setMatches(matches.mid(0, mostMarked));
    m_count->setText(m_find->text().isEmpty() ? QString() : tr("%1 found").arg(matches.size()));
    return matches;
}

void FindBar::selectMatch(bool backwards, bool mayStay)
{
    QList<QTextCursor> matches = m_finding->isVisible() ? markMatches() : findAll(); // F3 works with the bar closed
    if (backwards)
        std::ranges::reverse(matches);
    const QTextCursor now = m_editor.textCursor();
    const auto next = std::ranges::find_if(matches, [&](const QTextCursor &match) {
        return backwards ? match.selectionStart() < now.selectionStart()
                         : match.selectionStart() >= (mayStay ? now.selectionStart() : now.selectionEnd());
    });
    if (!matches.isEmpty())
        m_editor.setTextCursor(next == matches.end() ? matches.first() : *next);
}

void FindBar::replace()
{
    const Qt::CaseSensitivity sensitivity = m_matchCase->isChecked() ? Qt::CaseSensitive : Qt::CaseInsensitive;
    if (QTextCursor cursor = m_editor.textCursor();
        cursor.hasSelection() && cursor.selectedText().compare(m_find->text(), sensitivity) == 0)
        cursor.insertText(m_replacement->text());
    selectMatch(false);
}

void FindBar::replaceAll()
{
    QTextCursor whole = m_editor.textCursor();
    whole.beginEditBlock(); // so that one Undo takes it all back
    for (QTextCursor &match : findAll())
        match.insertText(m_replacement->text());
    whole.endEditBlock();
}

} // namespace kindling::gui
