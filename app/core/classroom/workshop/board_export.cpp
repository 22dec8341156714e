#include "app/core/analysis/csv.h"
#include "app/core/classroom/workshop/board.h"

namespace kindling {
namespace {

QString stateOf(const HandIn::Step *step)
{
    if (!step)
        return {};
    return csvText(step->done ? QString("done") : step->cause.value_or("tried"));
}

} // namespace

Json Board::toJson() const
{
    Json json{{"course", title},
              {"steps", steps},
              {"students", Json::array()},
              {"stuck", stuck},
              {"predictions", Json::array()},
              {"problems", problems}};
    for (const Student &student : students) {
        Json row = student.handIn;
        row.erase("format");
        row["given_name"] = student.handIn.name;
        row["name"] = student.name;
        row["file"] = student.file;
        row["done"] = student.handIn.stepsDone();
        json["students"].push_back(std::move(row));
    }
    for (const Spread &spread : predictions) {
        json["predictions"].push_back({{"step", spread.step},
                                       {"question", spread.question},
                                       {"choices", spread.choices.isEmpty() ? Json() : Json(spread.choices)},
                                       {"guesses", spread.guesses},
                                       {"lower_quartile", spread.quantile(0.25)},
                                       {"median", spread.quantile(0.5)},
                                       {"upper_quartile", spread.quantile(0.75)},
                                       {"result", spread.result ? Json(*spread.result) : Json()}});
    }
    return json;
}

QByteArray Board::toCsv() const
{
    QStringList heading{"name", "given_name", "handed_in", "done", "current", "stuck_on"};
    for (const Column &step : steps)
        heading << csvText(step.id);
    for (const Spread &spread : predictions)
        heading << csvText("guess:" + spread.step);

    QList<QStringList> rows{heading};
    for (const Student &student : students) {
        const HandIn &handIn = student.handIn;
        QStringList &row = rows.emplace_back(QStringList{
            csvName(student.name), csvName(handIn.name), csvText(handIn.made), QString::number(handIn.stepsDone()),
            csvText(handIn.current), csvText(handIn.stuckOn.value_or(""))});
        for (const Column &step : steps)
            row << stateOf(student.step(step.id));
        for (const Spread &spread : predictions) {
            const HandIn::Step *step = student.step(spread.step);
            row << csvNumber(step ? step->guess : std::nullopt);
        }
    }
    return csvFile(rows);
}

} // namespace kindling
