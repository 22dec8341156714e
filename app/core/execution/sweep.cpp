#include "app/core/execution/sweep.h"

#include "base/experiment_settings.h"
#include "base/files.h"

#include <QFile>

namespace kindling {

Result<QList<SweepAxis>> parseSweep(const QStringList &texts)
{
    QList<SweepAxis> sweep;
    qint64 tasks = 1;
    for (const QString &text : texts) {
        SweepAxis axis{text.section('=', 0, 0).trimmed(), text.section('=', 1).split(',')};
        for (QString &value : axis.values)
            value = value.trimmed();
        if (axis.name.isEmpty() || axis.values.contains(QString()))
            return fail(Error::Kind::Usage, Tr::tr("\"%1\" is not a sweep.").arg(text),
                        Tr::tr("Allowed: NAME=A,B,C, such as learning_rate=0.1,0.01."));
        if (std::ranges::contains(sweep, axis.name, &SweepAxis::name))
            return fail(Error::Kind::Usage, Tr::tr("The sweep has %1 twice.").arg(axis.name),
                        Tr::tr("List all of its values once."));
        tasks *= axis.values.size();
        if (tasks > mostSweepTasks)
            return fail(Error::Kind::Usage, Tr::tr("A sweep has %1 tasks at most.").arg(mostSweepTasks));
        sweep << axis;
    }
    return sweep;
}

QList<Task> tasksOf(const QList<SweepAxis> &sweep)
{
    QList<Task> tasks(sweep.isEmpty() ? 0 : 1);
    for (const SweepAxis &axis : sweep) {
        for (Task task : std::exchange(tasks, {})) {
            for (const QString &value : axis.values) {
                task.index = static_cast<int>(tasks.size());
                task.values[axis.name.toStdString()] = value;
                tasks << task;
            }
        }
    }
    return tasks;
}

QStringList argumentsOf(const Task &task)
{
    QStringList arguments;
    for (const auto &entry : task.values.items()) {
        const QString name = qt(entry.key());
        if (name.startsWith('-') && !name.startsWith("--"))
            arguments << name << plainText(entry.value());
        else
            arguments << name + '=' + plainText(entry.value());
    }
    return arguments;
}

Result<RunSpec> specOf(const Task &task, RunSpec spec)
{
    spec.title = task.title();
    if (std::exchange(spec.sweep, {}).isEmpty())
        return spec;
    if (Script *script = spec.script()) {
        script->arguments << argumentsOf(task);
        return spec;
    }
    KINDLING_ASSIGN(const YamlNode base, YamlNode::parse(toYaml(*spec.experiment()), "--sweep"));
    KINDLING_ASSIGN(spec.workload, readSettings(base, argumentsOf(task)).and_then(experimentFrom));
    return spec;
}

Result<Recorder> openTask(const Recorder &parent, const Run &run, const Task &task)
{
    const RunFolder folder = parent.folder().taskFolder(task.index);
    KINDLING_TRY(makeFolder(folder.path()));
    KINDLING_ASSIGN(Run own, QFile::exists(folder.recordFile())
                                 ? folder.load()
                                 : Run{.id = folder.id(), .directory = folder.path(), .created = run.created});
    KINDLING_ASSIGN(own.spec, specOf(task, run.spec));
    own.diagnosis.reset();
    return Result<Recorder>(std::in_place, folder, std::move(own));
}

} // namespace kindling
