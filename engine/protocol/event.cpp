#include "protocol/event.h"

#include <chrono>

namespace kindling {
namespace {

template<std::size_t index = 0>
std::optional<Event> decode(std::string_view type, const Json &json)
{
    if constexpr (index == std::variant_size_v<Event>) {
        return std::nullopt;
    } else {
        using Alternative = std::variant_alternative_t<index, Event>;
        if (type == Alternative::type)
            return json.get<Alternative>();
        return decode<index + 1>(type, json);
    }
}

} // namespace

std::string toLine(const Event &event)
{
    using namespace std::chrono;
    const duration<double> now = floor<milliseconds>(system_clock::now().time_since_epoch());
    Json json;
    std::visit(
        [&](const auto &alternative) {
            json["type"] = alternative.type;
            json["time"] = now.count();
            writeFields(json, alternative);
        },
        event);
    return toText(json) + '\n';
}

std::optional<Event> parseEvent(std::string_view line)
{
    try {
        const Json json = Json::parse(line);
        return decode(json.at("type").get<std::string>(), json);
    } catch (const Json::exception &) {
        return std::nullopt;
    }
}

} // namespace kindling
