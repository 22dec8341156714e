#include "app/gui/instructor/board_model.h"

#include "app/gui/theme/theme.h"

namespace kindling::gui {
namespace {

struct Cell
{
    QString mark;
    QString description;
    QVariant background;
};

Cell cellOf(const Board::Student &student, const QString &stepId)
{
    const Colours &colours = Theme::colours();
    const HandIn::Step *step = student.step(stepId);
    const bool isHere = student.handIn.current == stepId;
    if (isHere && student.handIn.stuckOn)
        return {"✕", Tr::tr("Stuck here: %1").arg(Board::describeCause(*student.handIn.stuckOn)),
                colours.badBackground};
    if (isHere)
        return {"●",
                step && step->status == Status::Queued ? Tr::tr("Here now, waiting in the queue") : Tr::tr("Here now"),
                colours.line};
    if (step && step->done)
        return {"✓", Tr::tr("Done"), colours.goodBackground};
    if (step)
        return {"–",
                step->cause ? Tr::tr("Not finished: %1").arg(Board::describeCause(*step->cause))
                            : Tr::tr("Not finished"),
                colours.cautionBackground};
    return {{}, Tr::tr("Not started"), {}};
}

/// Escapes the text, because Qt parses a tool tip as HTML if it looks like HTML.
QString tip(const QString &text)
{
    return "<nobr>" + text.toHtmlEscaped();
}

} // namespace

void BoardModel::setBoard(const Board &board)
{
    const bool sameShape =
        std::ranges::equal(board.students, m_board.students, {}, &Board::Student::name, &Board::Student::name)
        && std::ranges::equal(board.steps, m_board.steps, {}, &Board::Column::id, &Board::Column::id);
    if (sameShape) {
        m_board = board;
        if (rowCount() > 0)
            emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
        return;
    }
    beginResetModel();
    m_board = board;
    m_numbers.clear();
    const auto sameLesson = [](const Board::Column &first, const Board::Column &second) {
        return first.lesson == second.lesson;
    };
    for (const auto &steps : board.steps | std::views::chunk_by(sameLesson)) {
        for (qsizetype step = 1; step <= std::ssize(steps); ++step)
            m_numbers << QString("%1.%2").arg(steps.front().lessonNumber).arg(step);
    }
    endResetModel();
}

int BoardModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_board.students.size());
}

int BoardModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : firstStepColumn + static_cast<int>(m_board.steps.size());
}

QVariant BoardModel::data(const QModelIndex &index, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return Qt::AlignCenter;
    const Board::Student &student = m_board.students[index.row()];
    if (index.column() < firstStepColumn)
        return role == Qt::DisplayRole ? student.handIn.stepsDone() : QVariant();
    const Board::Column &step = m_board.steps[index.column() - firstStepColumn];
    const Cell cell = cellOf(student, step.id);
    switch (role) {
    case Qt::DisplayRole: return cell.mark;
    case Qt::ForegroundRole: return cell.mark == "✕" ? Theme::colours().bad : Theme::colours().text;
    case Qt::BackgroundRole: return cell.background;
    case Qt::AccessibleTextRole: return step.title + ". " + cell.description;
    case Qt::ToolTipRole: return tip(step.title + ". " + cell.description);
    default: return {};
    }
}

QVariant BoardModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role != Qt::DisplayRole && role != Qt::ToolTipRole)
        return {};
    if (orientation == Qt::Vertical) {
        const Board::Student &student = m_board.students[section];
        const QString made =
            QDateTime::fromString(student.handIn.made, Qt::ISODateWithMs).toLocalTime().toString("yyyy-MM-dd HH:mm");
        return role == Qt::DisplayRole ? student.name.left(28)
                                       : tip(tr("Handed in as %1, %2").arg(student.handIn.name, made));
    }
    if (section < firstStepColumn)
        return tr("Done");
    const Board::Column &step = m_board.steps[section - firstStepColumn];
    return role == Qt::DisplayRole ? m_numbers[section - firstStepColumn] : tip(step.lesson + " · " + step.title);
}

} // namespace kindling::gui
