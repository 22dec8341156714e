#pragma once

#include "protocol/json.h"

#include <QStringList>

template<>
struct nlohmann::adl_serializer<QString>
{
    static void to_json(kindling::Json &json, const QString &text) { json = text.toStdString(); }
    static void from_json(const kindling::Json &json, QString &text)
    {
        text = QString::fromStdString(json.get_ref<const std::string &>());
    }
};

namespace kindling {

inline QString qt(std::string_view text)
{
    return QString::fromUtf8(text);
}

inline QStringList qt(const std::vector<std::string> &texts)
{
    QStringList list;
    for (const std::string &text : texts)
        list << qt(text);
    return list;
}

/// A value as a person would type it: text without its quotes.
inline QString plainText(const Json &value)
{
    return value.is_string() ? value.get<QString>() : qt(toText(value));
}

} // namespace kindling
