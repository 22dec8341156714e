#include "remote/sites/site.h"

#include "base/installation.h"
#include "base/suggestion.h"

#include <QDir>

namespace kindling {
namespace {

/// Goes into an #SBATCH line, where a line break would start a command.
Result<QString> readDirectiveText(const YamlNode &value, const QString &fallback)
{
    KINDLING_ASSIGN(const QString text, value.textOr(fallback));
    if (text.trimmed().contains('\n'))
        return value.refuse(Tr::tr("this must be one line."));
    return text.trimmed();
}

Result<slurm::Resources> readDefaults(const YamlNode &node)
{
    KINDLING_TRY(node.allowOnly({"card", "gpus", "cpus", "mem", "time"}));
    KINDLING_ASSIGN(const QList<YamlNode> entries, node.entries());
    slurm::Resources resources{.gpus = 1, .cpus = 4, .memory = "16G", .time = "00:30:00"};
    for (const YamlNode &entry : entries) {
        if (const QString name = entry.name().toLower(); name != "card") {
            KINDLING_TRY(slurm::readResource(resources, name, entry));
            continue;
        }
        KINDLING_ASSIGN(const QString card, readDirectiveText(entry, {}));
        resources.card = card.toLower();
    }
    return resources;
}

} // namespace

Result<Site> readSite(const QString &path)
{
    KINDLING_ASSIGN(const YamlNode root, YamlNode::load(path));
    KINDLING_TRY(root.checkFormat());
    KINDLING_TRY(root.allowOnly({"format", "name", "partition", "gpu_request", "card_request", "defaults", "setup",
                                 "poll_seconds", "virtual_gpus"}));
    Site site{.id = QFileInfo(path).completeBaseName()};
    KINDLING_ASSIGN(site.name, readDirectiveText(root["name"], site.id));
    KINDLING_ASSIGN(site.partition, readDirectiveText(root["partition"], {}));
    KINDLING_ASSIGN(site.gpuRequest, readDirectiveText(root["gpu_request"], "--gres=gpu:{count}"));
    KINDLING_ASSIGN(site.cardRequest, readDirectiveText(root["card_request"], {}));
    KINDLING_ASSIGN(site.defaults, readDefaults(root["defaults"]));
    KINDLING_ASSIGN(site.setup, root["setup"].texts());
    KINDLING_ASSIGN(site.virtualGpus, root["virtual_gpus"].booleanOr(false));
    if (const YamlNode poll = root["poll_seconds"]; poll.exists()) {
        KINDLING_ASSIGN(const double seconds, poll.number(0.1, 3600));
        site.pollInterval = std::chrono::milliseconds(qRound64(seconds * 1000));
    }
    return site;
}

Result<Site> findSite(const QString &idOrPath)
{
    if (idOrPath.contains('/') || idOrPath.contains('.'))
        return readSite(idOrPath);
    const QDir folder(installation::resource("sites"));
    QStringList ids;
    for (const QFileInfo &file : folder.entryInfoList({"*.yaml"}, QDir::Files))
        ids << file.completeBaseName();
    if (const auto id = matchChoice(idOrPath, ids))
        return readSite(folder.filePath(*id + ".yaml"));
    return fail(Error::Kind::Input, Tr::tr("There is no site \"%1\".").arg(idOrPath), suggestChoices(idOrPath, ids));
}

} // namespace kindling
