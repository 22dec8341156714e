#include "remote/sites/job_script.h"

#include "base/installation.h"
#include "base/programs.h"
#include "base/templates.h"

#include <QRegularExpression>

namespace kindling {

Result<QString> renderJobScript(const Site &site, const JobDescription &job)
{
    static const QRegularExpression unsafeInDirective("[^A-Za-z0-9_.-]");
    const slurm::Resources resources = job.resources.withDefaults(site.defaults);
    QStringList arguments;
    std::ranges::transform(job.pythonArguments, std::back_inserter(arguments), shellQuote);
    Json environment = Json::object();
    for (const auto &[name, value] : job.environment.asKeyValueRange())
        environment[name.toStdString()] = value;

    return renderTemplate(installation::resource("job.sh.j2"),
                          {{"name", job.name.left(40).replace(unsafeInDirective, "_")},
                           {"partition", site.partition},
                           {"gpu_request", site.gpuDirective(resources)},
                           {"resources", resources},
                           {"setup", site.setup},
                           {"environment", environment},
                           {"arguments", arguments},
                           {"reporting", job.reporting}});
}

} // namespace kindling
