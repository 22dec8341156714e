#pragma once

#include "base/yaml_node.h"
#include "lessons/course/r_expression.h"
#include "lessons/course/source.h"

namespace kindling::course {

/// A site's details, as HPC Carpentry's lessons keep them: YAML that R reads as `config`, and snippets of text.
/// docs/courses.md lists the layouts. No R is run.
class Customization
{
public:
    /// A course without one gives an object that changes no text.
    static Result<Customization> load(const QString &courseFolder);

    /// Replaces each `r EXPRESSION` whose value is known.
    QString fillIn(const QString &text) const;

    /// The text that an R chunk stands for, if it includes a snippet. `options` is what follows the chunk's fence.
    Result<std::optional<QString>> snippetFor(const QString &options, const QString &code) const;

private:
    Result<> add(const QString &file);
    std::optional<RValue> evaluate(const QString &expression) const;
    std::optional<RValue> valueOf(const QString &name) const;
    RValue setting(const QStringList &keys) const;

    Source m_source;
    QList<YamlNode> m_files; ///< the one that overrides the others comes first
    QStringList m_snippetFolders;
};

} // namespace kindling::course
