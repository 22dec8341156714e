#include "app/core/store/presets.h"

#include "app/core/store/targets.h"
#include "base/experiment_settings.h"
#include "base/installation.h"

namespace kindling {

Result<QList<Preset>> allPresets()
{
    const QString file = installation::resource("presets.yaml");
    KINDLING_ASSIGN(const YamlNode root, YamlNode::load(file));
    KINDLING_ASSIGN(const QList<YamlNode> entries, root["presets"].items());
    QList<Preset> presets;
    for (const YamlNode &entry : entries) {
        KINDLING_TRY(entry.allowOnly({"title", "on", "dry", "settings"}));
        Preset &preset = presets.emplace_back();
        KINDLING_ASSIGN(preset.title, entry["title"].text());
        KINDLING_ASSIGN(const QString target, entry["on"].text());
        KINDLING_ASSIGN(preset.target, parseTarget(target, file));
        KINDLING_ASSIGN(preset.dry, entry["dry"].booleanOr(false));
        KINDLING_ASSIGN(preset.settings, readSettings(entry["settings"]));
    }
    return presets;
}

} // namespace kindling
