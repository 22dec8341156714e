#include "app/core/analysis/diagnosis/diagnosis.h"

#include "app/core/analysis/diagnosis/log_reader.h"
#include "app/core/analysis/diagnosis/oom_figures.h"
#include "app/core/store/python_project.h"

#include <QFile>
#include <QFileInfo>

namespace kindling {
namespace {

using namespace diagnosis;

constexpr qint64 chunkBytes = 1 << 20;

QString adviceFor(const CauseRule &cause, const Site &site)
{
    QStringList setup = site.setup;
    setup.removeIf([](const QString &line) { return line.startsWith('#'); });
    const QMap<QString, QString> facts{{"{gpu_request}", site.destination().gpuRequest},
                                       {"{partition}", site.partition},
                                       {"{memory_option}", site.memoryOption},
                                       {"{storage}", site.storage.startsWith('/') ? site.storage : QString()},
                                       {"{setup}", setup.isEmpty() ? QString() : '`' + setup.join("; ") + '`'}};
    QString text = cause.fixAtSite;
    for (const auto &[name, fact] : facts.asKeyValueRange()) {
        if (text.contains(name))
            text = fact.isEmpty() ? QString() : text.replace(name, fact);
    }
    if (const auto own = site.advice.find(cause.id.toStdString()); own != site.advice.end())
        text = own->second + ' ' + text;
    return text.isEmpty() ? text : Tr::tr("On %1: %2").arg(site.name, text.trimmed());
}

Diagnosis explain(const CauseRule &cause, const std::optional<Site> &site, bool ranHere, const Pattern &own = {})
{
    if (!own.fix.isEmpty())
        return {.cause = Cause(cause.id.toStdString()),
                .title = own.title.isEmpty() ? cause.title : own.title,
                .fix = own.fix,
                .lesson = cause.lesson};
    const QString &fix = ranHere && !cause.fixHere.isEmpty() ? cause.fixHere : cause.fix;
    return {.cause = Cause(cause.id.toStdString()),
            .title = cause.title,
            .fix = (fix + '\n' + (site ? adviceFor(cause, *site) : QString())).trimmed(),
            .lesson = cause.lesson};
}

Result<> feedFile(LogReader &reader, const DiagnosisRequest &request, const std::stop_token &stop)
{
    QFile file(request.logFile);
    if (request.logFile != "-" && !file.exists())
        return fail(Error::Kind::NotFound, Tr::tr("There is no file %1.").arg(request.logFile));
    if (QFileInfo(file).isDir())
        return fail(Error::Kind::Input, Tr::tr("%1 is a folder, and a log is needed.").arg(request.logFile));
    const bool opened = request.logFile == "-" ? file.open(stdin, QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly);
    if (!opened || (request.start > 0 && !file.seek(request.start)))
        return fail(Error::Kind::Input, Tr::tr("Cannot read %1: %2.").arg(request.logFile, file.errorString()));
    if (file.peek(2) == "\x1f\x8b")
        return fail(Error::Kind::Input, Tr::tr("%1 is compressed.").arg(request.logFile),
                    Tr::tr("Unpack it with gunzip."));

    QByteArray chunk(chunkBytes, Qt::Uninitialized);
    for (qint64 size = 0; (size = file.read(chunk.data(), chunk.size())) > 0;) {
        if (stop.stop_requested())
            return fail(Error::Kind::Interrupted, Tr::tr("Reading the log was interrupted."));
        reader.feed(QByteArrayView(chunk).first(size));
    }
    return {};
}

} // namespace

Result<Diagnosis> diagnose(const DiagnosisRequest &request, const std::stop_token &stop)
{
    KINDLING_ASSIGN(const auto rules, Rules::shipped());
    LogReader reader(rules);
    if (!request.logFile.isEmpty())
        KINDLING_TRY(feedFile(reader, request, stop));
    if (!request.more.isEmpty())
        reader.feed((request.logFile.isEmpty() ? "" : "\n") + request.more.toUtf8());
    std::optional<RuleMatch> root = reader.conclude(request.ofFailedRun);
    if (!root)
        return Diagnosis();

    if (const auto figures = root->cause->id == "cuda-oom" ? OomFigures::parse(root->passage) : std::nullopt) {
        const QString kind = figures->cause();
        const bool full = request.ofFailedRun && kind.endsWith("fragmentation") && figures->isNearlyFull();
        if (const CauseRule *cause = rules->find(kind); cause && !full)
            root->cause = cause;
        root->says = figures->describe();
    }
    Diagnosis diagnosis =
        explain(*root->cause, request.site, request.ranHere, root->pattern ? *root->pattern : Pattern());
    if (!root->says.isEmpty())
        diagnosis.detail = root->says;
    for (const RuleMatch::Line &line : std::as_const(root->evidence)) {
        diagnosis.evidence << line.text;
        diagnosis.evidenceLines << line.number;
    }
    if (root->location) {
        diagnosis.file = root->location->file;
        diagnosis.line = root->location->line;
    }
    static const QRegularExpression missingModule(R"(No module named '?(\w+)(?:'|$))");
    if (const auto match = missingModule.match(root->evidence.first().text);
        match.hasMatch() && root->cause->id == "python-import" && match.captured(1) != "torch") {
        const ModuleAdvice advice = adviseOnMissingModule(match.captured(1), diagnosis.file.value_or(""));
        diagnosis.fix = diagnosis.fix.value_or("") + '\n' + advice.text;
        diagnosis.package = advice.package;
    }
    return diagnosis;
}

Diagnosis explainCause(const Cause &cause, const std::optional<Site> &site, bool ranHere)
{
    const auto rules = Rules::shipped();
    const CauseRule *known = rules ? (*rules)->find(qt(cause.id())) : nullptr;
    return known ? explain(*known, site, ranHere) : Diagnosis{.cause = cause};
}

} // namespace kindling
