#include "lessons/course/customization.h"

#include "base/files.h"
#include "lessons/course/limits.h"

#include <QRegularExpression>

namespace kindling::course {

Result<Customization> Customization::load(const QString &courseFolder)
{
    Customization found;
    found.m_source = {courseFolder + "/episodes/", courseFolder};
    KINDLING_ASSIGN(const YamlNode config, YamlNode::load(courseFolder + "/config.yaml"));
    for (const QString &key : QStringList{"default_config", "base_snippets", "custom_config", "custom_snippets"}) {
        const YamlNode named = config[key];
        KINDLING_ASSIGN(const QStringList names, named.texts()); // lessons leave these keys without a value
        if (names.isEmpty())
            continue;
        QString name = names.first();
        if (key.endsWith("_snippets"))
            name = "files/customization/" + name + "/_config_options.yml";
        if (found.m_source.findFile(name).isEmpty())
            return named.refuse(Tr::tr("the course has no file \"%1\".").arg(name));
        KINDLING_TRY(found.add(name));
    }
    if (found.m_files.isEmpty()) {
        KINDLING_TRY(found.add("lesson_config.yaml"));
        KINDLING_TRY(found.add(found.setting({"main_config"}).value_or("")));
    }
    return found;
}

/// A file that the course does not have is left out.
Result<> Customization::add(const QString &file)
{
    const QString path = m_source.findFile(file);
    if (path.isEmpty())
        return {};
    KINDLING_ASSIGN(const YamlNode values, YamlNode::load(path));
    m_files.prepend(values);
    m_snippetFolders.prepend(file.left(file.lastIndexOf('/') + 1) + "snippets/");
    return {};
}

RValue Customization::setting(const QStringList &keys) const
{
    for (YamlNode node : m_files) {
        for (const QString &key : keys)
            node = node[key];
        if (const Result<QString> text = node.text())
            return *text;
    }
    return {};
}

std::optional<RValue> Customization::valueOf(const QString &name) const
{
    if (name == "snippets")
        return RValue("files/snippets/" + setting({"snippets"}).value_or(""));
    if (!name.startsWith("config$"))
        return std::nullopt;
    // Lessons that were converted from Jekyll still have some dots in place of dollars.
    const QString path = name.section('$', 1);
    return setting(path.split('$')).or_else([&] { return setting(QString(path).replace('.', '$').split('$')); });
}

std::optional<RValue> Customization::evaluate(const QString &expression) const
{
    return evaluateR(expression, std::bind_front(&Customization::valueOf, this));
}

QString Customization::fillIn(const QString &text) const
{
    static const QRegularExpression inlineR("(?<!``)`r +([^`]{1,500})`");
    if (m_files.isEmpty())
        return text;
    QString filled;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch &match : inlineR.globalMatch(text)) {
        const std::optional<RValue> value = evaluate(match.captured(1));
        if (!value || filled.size() > limits::passageLength + text.size())
            continue;
        filled += QStringView(text).sliced(copied, match.capturedStart() - copied) + value->value_or("").left(500);
        copied = match.capturedEnd();
    }
    return filled + text.sliced(copied);
}

Result<std::optional<QString>> Customization::snippetFor(const QString &options, const QString &code) const
{
    static const QRegularExpression call(R"(^\s*snippets\((.{1,500})\)\s*$)", QRegularExpression::MultilineOption);
    const auto option = [&](const QString &name) {
        const QRegularExpression value("\\b" + name + R"(\s*=\s*((?:[^,(}]|\([^)]*\))++))");
        return evaluate(value.match(options).captured(1)).value_or(RValue());
    };
    QStringList candidates;
    if (m_files.isEmpty())
        return std::nullopt;
    if (const RValue child = option("child"))
        candidates << *child;
    if (const RValue name = evaluate(call.match(code).captured(1)).value_or(RValue())) {
        for (const QString &folder : m_snippetFolders)
            candidates << folder + *name;
    }
    if (candidates.isEmpty())
        return std::nullopt;
    if (option("eval") == "FALSE")
        return QString();
    for (const QString &name : std::as_const(candidates)) {
        if (const QString file = m_source.findFile(name); !file.isEmpty())
            return readText(file);
    }
    return fail(Error::Kind::Input, Tr::tr("the course has no snippet \"%1\".").arg(candidates.first()));
}

} // namespace kindling::course
