#include "app/cli/output.h"

#include <iostream>

namespace kindling::cli {

void Output::result(const Json &json, const QString &text) const
{
    std::cout << (m_json ? toText(json, 2) : text.toStdString()) << '\n' << std::flush;
}

void Output::error(const Error &error) const
{
    remark("kindling: " + error.text());
    if (m_json)
        result({{"error", {{"kind", error.kind}, {"message", error.text()}}}}, {});
}

void Output::log(QByteArrayView bytes) const
{
    (m_json ? std::cerr : std::cout).write(bytes.data(), bytes.size()).flush();
}

void Output::remark(const QString &text)
{
    std::cerr << text.toStdString() + '\n';
}

QString table(const QList<QStringList> &rows)
{
    QList<qsizetype> widths(rows.value(0).size());
    for (const QStringList &row : rows) {
        for (qsizetype column = 0; column < widths.size(); ++column)
            widths[column] = std::max(widths[column], row.value(column).size());
    }
    QStringList lines;
    for (const QStringList &row : rows) {
        QString line;
        for (qsizetype column = 0; column < widths.size(); ++column)
            line += row.value(column).leftJustified(widths[column] + 2);
        lines << line.trimmed();
    }
    return lines.join('\n');
}

} // namespace kindling::cli
