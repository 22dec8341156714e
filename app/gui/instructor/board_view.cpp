#include "app/gui/instructor/board_view.h"

#include "app/gui/charts/saving.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/instructor/board_model.h"
#include "app/gui/theme/theme.h"
#include "base/files.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QScrollBar>
#include <QStackedWidget>
#include <QTableView>

namespace kindling::gui {
namespace {

constexpr qsizetype maxListedLines = 50;

QString joinTruncated(QStringList lines, const QString &separator)
{
    if (const qsizetype more = lines.size() - maxListedLines; more > 0) {
        lines.resize(maxListedLines);
        lines << Tr::tr("and %1 more").arg(more);
    }
    return lines.join(separator);
}

} // namespace

BoardView::BoardView(InstructorSession &session)
    : m_session(session),
      m_fromCluster(makeButton(tr("Read from the cluster"), "boardFromCluster")),
      m_export(makeButton(tr("Export…"), "exportBoard")),
      m_count(makeLabel({}, "quiet")),
      m_problem(new Banner("boardProblem")),
      m_stack(new QStackedWidget),
      m_model(new BoardModel(this)),
      m_table(new QTableView),
      m_stuck(makeLabel()),
      m_handInProblems(makeLabel({}, "quiet"))
{
    m_count->setObjectName("boardCount");
    QPushButton *fromFolder = makeButton(tr("Read a folder…"), "boardFromFolder");
    QBoxLayout *row = makeRow(nullptr);
    for (QPushButton *button : {m_fromCluster, fromFolder, m_export})
        row->addWidget(button);
    row->addWidget(m_count, 1);
    m_stack->addWidget(
        makeEmptyState(tr("No hand-ins yet"), tr("Read them from the workshop's cluster, or from a folder of the files "
                                                 "that students have sent. The board then keeps itself up to date.")));
    m_stack->addWidget(makeBoard());
    QBoxLayout *column = makeColumn(this, {0, 12, 0, 0}, 10);
    column->addLayout(row);
    column->addWidget(m_problem);
    column->addWidget(m_stack, 1);

    connect(m_fromCluster, &QPushButton::clicked, this, [this] { m_session.watchBoard(); });
    connect(fromFolder, &QPushButton::clicked, this, [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, tr("A folder of hand-ins"));
            !folder.isEmpty())
            m_session.watchBoard(folder);
    });
    connect(m_export, &QPushButton::clicked, this, &BoardView::exportCsv);
    connect(&session, &InstructorSession::boardChanged, this, &BoardView::showBoard);
    connect(&Theme::instance(), &Theme::changed, this, &BoardView::fitCells);
    showBoard();
}

QWidget *BoardView::makeBoard()
{
    m_table->setObjectName("board");
    m_table->setAccessibleName(tr("Students and steps"));
    m_table->setModel(m_model);
    m_table->setTabKeyNavigation(false);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_stuck->setObjectName("stuck");
    m_handInProblems->setObjectName("handInProblems");

    auto *notes = new QWidget;
    QBoxLayout *notesColumn = makeColumn(notes);
    notesColumn->addWidget(makeLabel(tr("Who is stuck"), "heading"));
    notesColumn->addWidget(m_stuck);
    notesColumn->addWidget(m_handInProblems);
    notesColumn->addStretch();
    QBoxLayout *left = makeColumn(nullptr, {}, 4);
    left->addWidget(m_table, 1);
    left->addWidget(makeLabel(
        tr("✓ done   ● here now   ✕ stuck   – not finished.   Each student's computer sends its own results."),
        "quiet"));
    auto *board = new QWidget;
    QBoxLayout *row = makeRow(board, {}, 16);
    row->addLayout(left, 3);
    row->addWidget(makeScrolling(notes, tr("Who is stuck")), 1);
    return board;
}

void BoardView::showBoard()
{
    const std::optional<Result<Board>> &loaded = m_session.board();
    const bool isOnCluster = m_session.workshop() && !m_session.workshop()->handIns.isEmpty();
    m_fromCluster->setVisible(isOnCluster);
    setRole(m_fromCluster, loaded && *loaded ? "" : "primary");
    m_problem->setMessage(Banner::Tone::Bad, loaded && !*loaded ? loaded->error().text() : QString());
    if (m_session.isLoadingBoard())
        m_count->setText(tr("Reading…"));
    if (m_session.isLoadingBoard() || (loaded && !*loaded)) { // the previous board stays visible
        m_count->setVisible(m_session.isLoadingBoard());
        return;
    }

    const Board board = loaded ? **loaded : Board();
    const int scrolled = m_table->horizontalScrollBar()->value();
    m_model->setBoard(board);
    fitCells();
    m_table->horizontalScrollBar()->setValue(scrolled);
    m_stack->setCurrentIndex(board.students.isEmpty() && board.problems.isEmpty() ? 0 : 1);
    m_export->setEnabled(!board.students.isEmpty());
    m_count->setText(
        loaded
            ? tr("Students: %1. Read at %2.").arg(board.students.size()).arg(QTime::currentTime().toString("HH:mm:ss"))
            : QString());
    m_count->show();

    QStringList stuck;
    for (const Board::Stuck &group : board.stuck)
        stuck << (group.step.isEmpty()
                      ? Board::describeCause(group.cause)
                      : tr("%1, at “%2”").arg(Board::describeCause(group.cause), board.titleOf(group.step)))
                     + ":\n" + joinTruncated(group.students, ", ");
    m_stuck->setText(stuck.isEmpty() ? tr("Nobody.") : joinTruncated(stuck, "\n\n"));
    QStringList problems;
    std::ranges::transform(board.problems, std::back_inserter(problems), &Board::Problem::message);
    m_handInProblems->setText(joinTruncated(problems, "\n\n"));
}

void BoardView::fitCells()
{
    m_table->ensurePolished();
    m_table->verticalHeader()->setDefaultSectionSize(m_table->verticalHeader()->sectionSizeHint(0));
    m_table->horizontalHeader()->setMinimumSectionSize(1);
    m_table->horizontalHeader()->setResizeContentsPrecision(1);
    m_table->resizeColumnsToContents();
}

void BoardView::exportCsv()
{
    const std::optional<Result<Board>> board = m_session.board();
    const QString path = board && *board ? askWhereToSave(this, "class.csv") : QString();
    if (!board || path.isEmpty())
        return;
    const Result<> saved = writeFile(path, (*board)->toCsv());
    m_problem->setMessage(Banner::Tone::Bad, saved ? QString() : saved.error().text());
}

} // namespace kindling::gui
