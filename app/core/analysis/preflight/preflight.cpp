#include "app/core/analysis/preflight/preflight.h"

#include "app/core/analysis/diagnosis/diagnosis.h"
#include "app/core/analysis/fit/prediction.h"
#include "app/core/analysis/fit/trainer_advice.h"
#include "app/core/analysis/preflight/dry_run_wording.h"
#include "app/core/analysis/preflight/forecasting.h"
#include "app/core/analysis/preflight/gpu_choice.h"
#include "app/core/analysis/preflight/site_check.h"
#include "app/core/store/cards.h"
#include "app/core/store/notebook.h"
#include "app/core/store/python_project.h"
#include "base/units.h"

#include <QFileInfo>

namespace kindling {
namespace {

/// How much of its memory compiled code may save.
constexpr double compilerSaving = 0.3;

qint64 usableBytes(const Card &card)
{
    return card.memoryBytes - card.contextBytes;
}

JobSample sampleOf(const DryRun &dryRun, const RankLayout &layout)
{
    const qint64 processes = layout.launcher == slurm::Launcher::None && dryRun.ranks < 2 ? 1 : layout.gpus;
    const double stepSeconds = dryRun.summary.typicalStep.value_or(TimedStep()).seconds;
    return {.run = dryRun.summary,
            .startSeconds =
                std::max(0.0, dryRun.simulatedSeconds - (stepSeconds * static_cast<double>(dryRun.timedSteps.size()))),
            .totalSteps = dryRun.totalSteps,
            .whyNoTotal = dryRun.whyNoTotal,
            .hostBytes = processes * dryRun.hostBytes,
            .certainHostBytes = dryRun.certainHostBytes,
            .ranksInTask = layout.launcher == slurm::Launcher::Srun ? 1 : processes};
}

class Preflight
{
public:
    Preflight(const PreflightRequest &request, DryRunner &runner, bool seesEarlierFiles, std::stop_token stop)
        : m_request(request),
          m_stop(std::move(stop)),
          m_layout(request.layout().value_or(RankLayout())),
          m_dryRunner(runner),
          m_seesEarlierFiles(seesEarlierFiles)
    {
        if (!request.cardIsKnown)
            return;
        m_report.card = qt(request.card.id);
        m_report.capacityBytes = request.card.memoryBytes;
    }

    Result<PreflightReport> run()
    {
        KINDLING_ASSIGN(m_gpus, GpuChoice::of(m_request));
        KINDLING_TRY(m_request.experiment && m_layout.isPlain() ? predictExperiment(*m_request.experiment)
                                                                : dryRunScript());
        if (const std::optional<QString> &converted = m_request.script.converted)
            KINDLING_TRY(speakOfCells(*converted));
        if (m_report.peakAllocatedBytes && (m_report.verdict == Verdict::Pass || ranOutOfGpuMemory())) {
            KINDLING_TRY(m_gpus.measure(*m_report.peakAllocatedBytes, m_trial));
            if (m_request.cardIsKnown)
                describeMemory(*m_report.peakAllocatedBytes);
        }
        forecast();
        if (!m_request.cardIsKnown)
            return m_report;
        if (!m_request.site)
            return m_report;
        KINDLING_ASSIGN(const SiteCheck site, checkSite(*m_request.site, m_request.card));
        m_report.warnings << site.warnings;
        if (site.failure && (m_report.peakAllocatedBytes || m_report.verdict == Verdict::Fail))
            failWith(*site.failure);
        else if (site.failure)
            m_report.warnings << site.failure->summary();
        if (m_request.site->assumedCards.contains(qt(m_request.card.id)) && failsBecauseOfTheGpu())
            doubt(Tr::tr("It would fail on the %1, but the site's GPU may be another. %2")
                      .arg(qt(m_request.card.name), m_report.message));
        return m_report;
    }

private:
    JobSetting job() const { return {m_gpus.cards(), m_request.resources.cpus}; }
    bool ranOutOfGpuMemory() const { return m_report.diagnosis.cause.value_or(Cause()).isGpuOutOfMemory(); }

    bool fitsOn(const Card &card) const
    {
        if (m_request.cardIsKnown && card.id == m_request.card.id)
            return m_report.verdict == Verdict::Pass;
        return m_gpus.fits(card);
    }

    bool failsBecauseOfTheGpu() const
    {
        const Cause cause = m_report.diagnosis.cause.value_or(Cause());
        return m_report.verdict == Verdict::Fail
               && (cause.isGpuOutOfMemory() || cause == causes::gpuTooOld || cause == causes::gpuTooNew);
    }

    void failWith(const Diagnosis &diagnosis)
    {
        m_report.verdict = Verdict::Fail;
        m_report.diagnosis = diagnosis;
        m_report.message = diagnosis.summary();
    }

    void doubt(const QString &reason)
    {
        m_report.verdict = Verdict::Inconclusive;
        m_report.diagnosis = {.evidence = m_report.diagnosis.evidence,
                              .evidenceLines = m_report.diagnosis.evidenceLines,
                              .file = m_report.diagnosis.file,
                              .line = m_report.diagnosis.line};
        m_report.message = Tr::tr("Only the real run can tell. %1").arg(reason);
    }

    void pass(const QString &whatRan)
    {
        m_report.verdict = Verdict::Pass;
        m_report.message = whatRan.arg(qt(m_request.card.name));
    }

    Result<> predictExperiment(const Experiment &experiment)
    {
        KINDLING_ASSIGN(const RunSnapshot dry, preview(experiment, m_request.card, m_stop, job()));
        const Summary &run = dry.record.summary;
        m_sample = JobSample::of(experiment, run);
        m_trial = [&experiment, this](const Card &card) {
            return predict(experiment, card, m_stop).transform([](const RunSnapshot &other) {
                return std::optional<qint64>(other.record.summary.peakAllocatedBytes);
            });
        };
        m_report.steps = run.steps;
        m_report.peakAllocatedBytes = run.peakAllocatedBytes;
        m_report.capacityBytes = std::min<qint64>(m_report.capacityBytes, run.capacityBytes.value_or(0));
        if (run.ranOutOfGpuMemory())
            failWith(explainCause(run.cause.value_or(causes::cudaOom), m_request.site));
        else
            pass(Tr::tr("Its first steps run on the %1."));
        return {};
    }

    Result<> dryRunScript()
    {
        KINDLING_ASSIGN(DryRunOrder order, m_request.dryRunOrder(m_scratch.path()));
        order.job = job();
        order.seesEarlierFiles = m_seesEarlierFiles;
        KINDLING_ASSIGN(const DryRun dryRun, m_dryRunner.runBothEnds(order));
        m_report.steps = dryRun.steps;
        if (!m_request.experiment)
            m_report.neverReached = dryRun.neverReached;
        m_report.notes = dryRun.stubs + qt(dryRun.summary.notes).filter("torch.compile");
        if (dryRun.peakAllocatedBytes > 0)
            m_report.peakAllocatedBytes = std::max(dryRun.peakAllocatedBytes, dryRun.projectedPeakBytes);
        m_report.reachedEnd = dryRun.ending == DryRun::Ending::End;
        m_report.wantedModels = dryRun.wantedModels;
        m_report.pathsRead = dryRun.pathsRead;
        m_report.pathsMissing = dryRun.pathsMissing;
        prepareTrial(order, dryRun);

        using enum DryRun::Ending;
        if (dryRun.wentWell())
            return judgeSoundRun(order, dryRun);
        if (dryRun.ending == Error)
            return judgeError(order, dryRun);
        if (dryRun.ending == Time)
            doubt(Tr::tr("It took fewer than two optimizer steps in %n second(s).", nullptr,
                         static_cast<int>(order.limit.count())));
        else
            doubt(dryRun.ending == Ram
                      ? Tr::tr("It needs more RAM than this computer has.")
                      : Tr::tr("The dry run ended without saying why, which may be Kindling's fault."));
        return {};
    }

    /// Another generation of GPU differs from the first pass on, so a trial need go no further.
    void prepareTrial(DryRunOrder order, const DryRun &own)
    {
        m_trial = {};
        if (!own.dependsOnGpuModel)
            return;
        order.steps = 0;
        order.job = {};
        m_trial = [this, order,
                   ownBytes = own.earlyPeakBytes](const Card &card) mutable -> Result<std::optional<qint64>> {
            order.card = card;
            KINDLING_ASSIGN(const DryRun other, m_dryRunner.run(order));
            if (!other.wentWell())
                return std::nullopt;
            return std::max(other.peakAllocatedBytes,
                            m_report.peakAllocatedBytes.value_or(0) + other.earlyPeakBytes - ownBytes);
        };
    }

    Result<> judgeSoundRun(const DryRunOrder &order, const DryRun &dryRun)
    {
        m_sample = sampleOf(dryRun, m_layout);
        if (const QString reason = whyUnproven(order, dryRun); !reason.isEmpty()) {
            doubt(reason);
            return {};
        }
        m_report.verdict = Verdict::Pass;
        KINDLING_ASSIGN(m_report.message, describeCoverage(dryRun, m_request.script, qt(m_request.card.name)));
        addWarnings(dryRun);
        if (dryRun.projectedPeakBytes > usableBytes(m_request.card))
            doubt(Tr::tr("A loop keeps more on the GPU in each round, and would fill it if that went on to its end."));
        return checkUnreachedNames(dryRun);
    }

    Result<> checkUnreachedNames(const DryRun &dryRun)
    {
        for (const MissingName &use : dryRun.missingAtSite) {
            const QString sentence =
                Tr::tr("Line %1 of %2, which was not reached, uses %3, and the site's PyTorch lacks that.")
                    .arg(QString::number(use.line), QFileInfo(use.file).fileName(), use.name);
            if (!use.isCertain || m_report.reachedEnd) {
                m_report.warnings << sentence;
                continue;
            }
            const QString error = QString("AttributeError: module '%1' has no attribute '%2'")
                                      .arg(use.name.section('.', 0, -2), use.name.section('.', -1));
            KINDLING_ASSIGN(const Diagnosis known,
                            diagnose({.more = error, .site = m_request.site, .ofFailedRun = true}));
            Diagnosis diagnosis = explainCause(known.cause.value_or(causes::pythonError), m_request.site);
            std::tie(diagnosis.detail, diagnosis.file, diagnosis.line) = std::tie(sentence, use.file, use.line);
            failWith(diagnosis);
            break;
        }
        return {};
    }

    void addWarnings(const DryRun &dryRun)
    {
        if (m_layout.allGpus() > 1 && dryRun.ranks < 2 && dryRun.gpusUsed < 2)
            m_report.warnings << idleGpusWarning(m_layout);
        if (dryRun.madeUpShapes)
            m_report.warnings << Tr::tr("Some of its sizes depend on values, so the real peak may differ.");
        for (const auto &[name, line] : dryRun.undefinedNames)
            m_report.warnings
                << Tr::tr("Line %1, which was not reached, uses %2, and nothing defines that.").arg(line).arg(qt(name));
        if (const qint64 growth = dryRun.growthBytes; growth > 0) {
            m_report.growthBytesPerStep = growth;
            const qint64 stepsLeft = (usableBytes(m_request.card) - dryRun.peakAllocatedBytes) / growth;
            m_report.warnings << Tr::tr("Memory grows by %1 each step, which fills the GPU in about %2 steps. Keep "
                                        "loss.item(), not the loss, and move what you keep to the CPU.")
                                     .arg(formatBytes(growth), formatCount(stepsLeft));
        }
    }

    Result<> judgeError(DryRunOrder order, const DryRun &dryRun)
    {
        KINDLING_ASSIGN(Diagnosis found,
                        diagnose({.logFile = dryRun.logFile, .site = m_request.site, .ofFailedRun = true}));
        // The log may contain errors that the script handled. Only the error that ended it counts.
        KINDLING_ASSIGN(const Diagnosis last,
                        diagnose({.more = dryRun.error, .site = m_request.site, .ofFailedRun = true}));
        const bool onlyExited = dryRun.error.startsWith("SystemExit"); // then it has printed its reason
        if (!namesCause(found) || (!found.line && last.cause != found.cause && !onlyExited)) {
            found = namesCause(last) ? last : explainCause(causes::pythonError, m_request.site);
            found.detail = found.detail.value_or(dryRun.error);
        }
        if (dryRun.line)
            std::tie(found.file, found.line) = std::tie(dryRun.file, dryRun.line);
        failWith(found);
        if (dryRun.excuse)
            doubt(excuseOf(dryRun));
        if (dryRun.missingPackage)
            m_report.diagnosis.package =
                adviseOnMissingModule(*dryRun.missingPackage, dryRun.file.value_or("")).package;
        if (!dryRun.ranOutOfMemory())
            return {};

        order.card = withoutLimit(order.card);
        order.steps = 2;
        KINDLING_ASSIGN(const DryRun whole, m_dryRunner.run(order));
        if (whole.wentWell())
            m_sample = sampleOf(whole, m_layout);
        prepareTrial(order, whole);
        const qint64 needed = std::max({whole.peakAllocatedBytes, whole.projectedPeakBytes, dryRun.peakAllocatedBytes});
        m_report.peakAllocatedBytes = needed;
        if (needed > usableBytes(m_request.card) && found.cause != causes::cudaOom) { // with or without fragmentation
            const Diagnosis plain = explainCause(causes::cudaOom, m_request.site);
            std::tie(found.cause, found.title, found.fix, found.lesson) =
                std::tie(plain.cause, plain.title, plain.fix, plain.lesson);
            failWith(found);
        }
        if (const std::optional<QString> settings = trainerAdvice::forOutOfMemory(dryRun.trainer))
            m_report.diagnosis.fix = settings;
        const bool compiled = !m_report.notes.filter("torch.compile").isEmpty();
        if (compiled
            && (1 - compilerSaving) * static_cast<double>(needed) < static_cast<double>(usableBytes(m_request.card)))
            doubt(Tr::tr("It just fails to fit when run eagerly, and torch.compile may save enough."));
        return {};
    }

    Result<> speakOfCells(const QString &converted)
    {
        KINDLING_ASSIGN(const QString skipped, notebook::describeSkippedLines(converted));
        if (!skipped.isEmpty())
            m_report.notes << skipped;
        m_report.neverReached.clear(); // those are the script's lines, which the user does not see
        return notebook::locate(m_report.diagnosis, m_request.script.path, converted);
    }

    void describeMemory(qint64 peakBytes)
    {
        const qint64 headroom = m_report.capacityBytes - m_request.card.contextBytes - peakBytes;
        m_report.headroomBytes = headroom;
        if (static_cast<double>(std::abs(headroom)) < predictionMargin * static_cast<double>(m_report.capacityBytes))
            m_report.warnings << Tr::tr("This is very close to the GPU's limit, so the real run may or may not fit.");
        if (const auto smallest =
                std::ranges::find_if(m_gpus.cards(), [this](const Card &card) { return fitsOn(card); });
            smallest != m_gpus.cards().end())
            m_report.smallestCard = qt(smallest->id);
    }

    void forecast()
    {
        Forecast &forecast = m_report.forecast;
        if (!m_sample) {
            forecast =
                unknownForecast(Tr::tr("The dry run did not get through its first steps. %1").arg(m_report.message));
            return;
        }
        JobSample &sample = *m_sample;
        sample.isExperiment = m_request.experiment.has_value();
        if (m_request.totalSteps)
            sample.totalSteps = m_request.totalSteps;
        if (m_request.stopAfter && (!sample.totalSteps || m_request.stopAfter < sample.totalSteps))
            sample.totalSteps = m_request.stopAfter;
        forecast = makeForecast(sample);
        if (m_report.verdict != Verdict::Inconclusive && m_report.peakAllocatedBytes)
            forecast.gpus = compareGpus(sample, m_gpus.cards(), [this](const Card &card) { return fitsOn(card); });

        if (m_report.verdict != Verdict::Pass)
            forgetTimes(forecast, Tr::tr("It does not fit on the %1.").arg(qt(m_request.card.name)));
        else if (!m_request.cardIsKnown)
            forgetTimes(forecast, Tr::tr("Kindling does not know which GPU the job will get. Choose one with --card."));
        if (m_report.verdict == Verdict::Pass)
            checkRequest(sample);
    }

    void checkRequest(const JobSample &sample)
    {
        const std::optional<QString> refusal = refuseMemory(sample, m_report.forecast, m_request.resources);
        if (!refusal) {
            m_report.warnings << doubtRequest(m_report.forecast, m_request.resources);
            return;
        }
        Diagnosis diagnosis = explainCause(causes::hostOom, m_request.site);
        diagnosis.title = Tr::tr("The job would run out of RAM");
        diagnosis.detail = refusal;
        failWith(diagnosis);
    }

    const PreflightRequest &m_request;
    std::stop_token m_stop;
    RankLayout m_layout;
    DryRunner &m_dryRunner;
    bool m_seesEarlierFiles;
    GpuChoice m_gpus;
    GpuChoice::Trial m_trial;
    std::optional<JobSample> m_sample; ///< if the first steps ran, perhaps on a larger GPU
    PreflightReport m_report;
    QTemporaryDir m_scratch;
};

} // namespace

Result<PreflightReport> preflight(const PreflightRequest &request, const std::stop_token &stop)
{
    if (request.isBatchScript || request.editedBatchScript)
        return preflightBatchScript(request, stop);
    DryRunner runner(request.layout().value_or(RankLayout()).allGpus() > 1 ? DryRunner::Use::Many : DryRunner::Use::Few,
                     stop);
    return preflightProgram(request, runner, false, stop);
}

Result<PreflightReport> preflightProgram(const PreflightRequest &request, DryRunner &runner, bool seesEarlierFiles,
                                         const std::stop_token &stop)
{
    return Preflight(request, runner, seesEarlierFiles, stop).run();
}

} // namespace kindling
