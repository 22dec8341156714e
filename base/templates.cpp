#include "base/templates.h"

#include "base/programs.h"

#include <QFileInfo>

#include <inja/inja.hpp>

namespace kindling {

Result<QString> renderTemplate(const QString &path, const Json &values)
{
    const QFileInfo file(path);
    inja::Environment environment(file.filesystemAbsolutePath());
    environment.set_trim_blocks(true);
    environment.set_line_statement("%%%"); // the default, ##, is a comment in every language rendered here
    environment.add_callback("quote", 1, [](inja::Arguments &arguments) {
        return shellQuote(qt(arguments.front()->get<std::string>())).toStdString();
    });
    try {
        return qt(environment.render_file(file.fileName().toStdString(), inja::json(values)));
    } catch (const std::exception &reason) {
        return fail(Error::Kind::Unavailable, Tr::tr("Cannot render %1: %2").arg(path, qt(reason.what())),
                    Tr::tr("Kindling's installation is damaged."));
    }
}

} // namespace kindling
