#include "app/gui/instructor/guesses_view.h"

#include "app/gui/charts/chart_widget.h"
#include "app/gui/charts/ticks.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/theme/theme.h"

#include <QCheckBox>
#include <QComboBox>

namespace kindling::gui {
namespace {

/// A dot for each guess, stacked where they are close. An outlier is drawn at the edge, to keep the scale useful.
ChartSpec dotPlot(const Board::Spread &spread)
{
    constexpr int stacks = 50;
    const double size = course::Quantity::sizeOf(spread.unit);
    const double median = spread.quantile(0.5);
    const double result = spread.result.value_or(median);
    const double maxDistance =
        4 * std::max({spread.quantile(0.75) - spread.quantile(0.25), std::abs(median), 1e-9 * size});
    const auto toAxis = [=](double value) { return std::clamp(value / size, -1e12, 1e12); };
    const double lowest = toAxis(std::min({0.0, result, std::max(spread.guesses.first(), median - maxDistance)}));
    const double highest = toAxis(std::max(result, std::min(spread.guesses.last(), median + maxDistance)));

    ChartSpec spec{.title = spread.unit.isEmpty() ? Tr::tr("Guesses") : Tr::tr("Guesses, in %1").arg(spread.unit),
                   .x = axes::numbers(lowest, highest + ((highest - lowest) / stacks))};
    const double width = (spec.x.maximum - spec.x.minimum) / stacks;
    ChartSpec::Series dots{Tr::tr("A student"), Theme::colours().firstRun, ChartSpec::Style::Dots};
    std::map<qint64, int> heights;
    int tallest = 4;
    for (const double guess : spread.guesses) {
        const qint64 stack = qRound64(std::clamp(toAxis(guess), lowest, highest) / width);
        dots.points << QPointF(static_cast<double>(stack) * width, ++heights[stack]);
        tallest = std::max(tallest, heights[stack]);
    }
    spec.y = axes::numbers(0, tallest + 1);
    spec.series << dots;
    if (spread.result)
        spec.series << ChartSpec::Series{Tr::tr("Their runs' median"),
                                         Theme::colours().accent,
                                         ChartSpec::Style::Dashed,
                                         {{toAxis(result), 0}, {toAxis(result), spec.y.maximum}}};
    return spec;
}

} // namespace

GuessesView::GuessesView(InstructorSession &session)
    : m_session(session),
      m_step(new QComboBox),
      m_reveals(new QCheckBox(tr("Show their results"))),
      m_words(makeMessageLabel({})),
      m_chart(new ChartWidget("guesses"))
{
    m_step->setObjectName("guessedStep");
    m_step->setAccessibleName(tr("Step"));
    m_reveals->setObjectName("reveal");
    m_words->setObjectName("spread");
    QBoxLayout *row = makeRow(nullptr, {}, 16);
    row->addWidget(m_step, 1);
    row->addWidget(m_reveals, 1);
    QBoxLayout *column = makeColumn(this, {0, 12, 0, 0}, 10);
    column->addLayout(row);
    column->addWidget(m_words);
    column->addWidget(m_chart, 1);

    connect(m_step, &QComboBox::activated, this, [this] {
        m_reveals->setChecked(false);
        showSpread();
    });
    connect(m_reveals, &QCheckBox::clicked, this, &GuessesView::showSpread);
    connect(&session, &InstructorSession::boardChanged, this, &GuessesView::showQuestions);
    connect(&Theme::instance(), &Theme::changed, this, &GuessesView::showSpread);
    showQuestions();
}

void GuessesView::showQuestions()
{
    const Result<Board> board = m_session.board().value_or(Board());
    if (!board)
        return;
    if (!std::ranges::equal(board->predictions, m_spreads, {}, &Board::Spread::step, &Board::Spread::step)) {
        const QVariant chosen = m_step->currentData();
        m_step->clear();
        for (const Board::Spread &spread : board->predictions)
            m_step->addItem(board->titleOf(spread.step), spread.step);
        m_step->setCurrentIndex(m_step->findData(chosen) >= 0 ? m_step->findData(chosen) : m_step->count() - 1);
    }
    m_spreads = board->predictions;
    showSpread();
}

void GuessesView::showSpread()
{
    m_step->setEnabled(!m_spreads.isEmpty());
    m_reveals->setEnabled(!m_spreads.isEmpty());
    if (m_spreads.isEmpty()) {
        m_words->clear();
        m_chart->setSpec(
            {.emptyText = tr("Once the board is read, the guesses that students make before a run appear here.")});
        return;
    }
    Board::Spread spread = m_spreads[m_step->currentIndex()];
    if (!m_reveals->isChecked())
        spread.result.reset();
    setMessageText(*m_words, spread.question + '\n' + spread.describe());
    m_chart->setSpec(spread.choices.isEmpty() ? dotPlot(spread) : ChartSpec());
}

} // namespace kindling::gui
