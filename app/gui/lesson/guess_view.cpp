#include "app/gui/lesson/guess_view.h"

#include "app/gui/controls/widgets.h"
#include "lessons/course/quantity.h"

namespace kindling::gui {

using course::Quantity;

GuessView::GuessView(course::GuessPrompt prediction, std::optional<double> guess)
    : m_prediction(std::move(prediction)),
      m_guess(guess),
      m_field(makeField("guess", tr("Guess"))),
      m_comparison(makeLabel({}, "heading"))
{
    m_field->setAccessibleName(m_prediction.question);
    m_field->setFixedWidth(fontMetrics().averageCharWidth() * 14);
    if (guess)
        m_field->setText(QString::number(*guess / Quantity::sizeOf(m_prediction.unit)));
    m_comparison->setObjectName("guessResult");
    m_comparison->hide();
    QBoxLayout *row = makeRow(nullptr);
    row->addWidget(makeMessageLabel(m_prediction.question), 1);
    row->addWidget(m_field);
    row->addWidget(makeLabel(m_prediction.unit));
    QBoxLayout *column = makeColumn(this, {}, 4);
    column->addWidget(m_comparison);
    column->addLayout(row);

    connect(m_field, &QLineEdit::textEdited, this, [this](QString text) {
        const std::optional<Quantity> typed =
            Quantity::parse(text).or_else([&] { return Quantity::parse(text.replace(',', '.')); });
        m_guess = typed.transform([this](const Quantity &read) { return read.valueOr(m_prediction.unit); });
        if (m_guess)
            emit guessed(*m_guess);
        showComparison();
    });
}

void GuessView::setResult(std::optional<double> result)
{
    m_result = result;
    showComparison();
}

void GuessView::showComparison()
{
    m_comparison->setVisible(m_result.has_value());
    if (!m_result)
        return;
    const QString result = Quantity::format(*m_result, m_prediction.unit);
    const bool isOfOneRun = m_prediction.requiredRun.has_value(); // which may not be the newest
    if (!m_guess) {
        m_comparison->setText((isOfOneRun ? tr("The result is %1.") : tr("This run gave %1.")).arg(result));
        return;
    }
    const double ratio = *m_result / *m_guess;
    const QString times = Quantity::format(std::max(ratio, 1 / ratio), {});
    const QString remark = std::abs(*m_result - *m_guess) <= 0.15 * std::abs(*m_result)      ? tr("That is close.")
                           : !(ratio > 0) || std::isinf(ratio) || (ratio > 0.5 && ratio < 2) ? QString()
                           : ratio > 1 ? tr("That is %1 times as much.").arg(times)
                                       : tr("Your guess is %1 times that.").arg(times);
    const QString sentence =
        isOfOneRun ? tr("You guessed %1, and the result is %2. %3") : tr("You guessed %1, and this run gave %2. %3");
    m_comparison->setText(sentence.arg(Quantity::format(*m_guess, m_prediction.unit), result, remark).trimmed());
}

} // namespace kindling::gui
