#include "app/core/store/run_folder.h"

#include "app/core/store/event_reader.h"
#include "base/files.h"
#include "base/log.h"
#include "base/programs.h"
#include "base/text.h"

#include <QDateTime>
#include <QDir>

namespace kindling {
namespace {

/// How long a detached run may wait for the process that is to drive it.
constexpr qint64 handOverSeconds = 30;

} // namespace

Result<Run> RunFolder::read() const
{
    KINDLING_ASSIGN(Run record, readStored<Run>(recordFile()));
    record.id = id(); // the folder may have been moved, or copied from another computer
    record.directory = m_path;
    if (QFile::exists(labelsFile())) {
        KINDLING_ASSIGN(const RunLabels labels, readStored<RunLabels>(labelsFile()));
        record.spec.title = labels.title;
        record.annotation = labels.annotation.isEmpty() ? std::nullopt : std::optional(labels.annotation);
    }
    return record;
}

Result<Run> RunFolder::load() const
{
    KINDLING_ASSIGN(Run record, read());
    if (!record.summary.isActive() || record.spec.isOnCluster())
        return record;
    const qint64 age = QFileInfo(recordFile()).lastModified().secsTo(QDateTime::currentDateTime());
    if (record.summary.status == Status::Queued && age < handOverSeconds)
        return record;
    const auto unclaimed = claim();
    return unclaimed ? finalizeAbandoned() : record;
}

Result<Run> RunFolder::finalizeAbandoned() const
{
    KINDLING_ASSIGN(Run record, read()); // it may have ended properly just before the claim was taken
    if (!record.summary.isActive())
        return record;
    SummaryFold fold;
    KINDLING_TRY(EventReader(eventsFile()).readNew([&](const Event &event) { fold.apply(event); }));
    if (fold.summary().isActive()) {
        const Outcome killed = failedOutcome(Tr::tr("Kindling was ended while this was running."));
        fold.apply(killed);
        std::ignore = append(killed); // see save() below
    }
    record.summary = fold.summary();
    record.activity.reset();
    qCInfo(logRun).noquote() << id() << "lost its driver, and is" << qt(nameOf(record.summary.status));
    std::ignore = save(record); // on a full disk the run must still be listed; the next reader settles it again
    return record;
}

Result<> RunFolder::save(const Run &record) const
{
    return writeJson(recordFile(), record);
}

bool RunFolder::hasRecord() const
{
    std::error_code ignored;
    const std::filesystem::path record = QFileInfo(recordFile()).filesystemFilePath();
    return std::filesystem::status(record, ignored).type() != std::filesystem::file_type::not_found;
}

Result<> RunFolder::label(const RunLabels &labels) const
{
    const RunLabels tidy{.title = printable(labels.title.simplified()), .annotation = labels.annotation.trimmed()};
    if (tidy.title.isEmpty())
        return fail(Error::Kind::Input, Tr::tr("A run's title cannot be empty."));
    KINDLING_TRY(read()); // or a run that was deleted would get its folder back
    KINDLING_TRY(writeJson(labelsFile(), tidy));
    announceChange();
    return {};
}

void RunFolder::announceChange() const
{
    // This changes the time of the folder of runs. If it fails, a window sees the change when its Runs page is opened.
    QFile mark(QFileInfo(m_path).path() + "/.changed");
    if (mark.open(QIODevice::WriteOnly))
        mark.remove();
}

std::optional<FileLock> RunFolder::claimSoon() const
{
    std::optional<FileLock> held;
    waitUntil([&] { return (held = claim()).has_value(); }, std::chrono::seconds(1));
    return held;
}

Result<> RunFolder::append(const Event &event) const
{
    QFile events(eventsFile());
    const bool endsMidLine = events.size() > 0 && events.open(QIODevice::ReadOnly) && events.seek(events.size() - 1)
                             && events.read(1) != "\n";
    return appendToFile(eventsFile(), (endsMidLine ? "\n" : "") + toLine(event));
}

Result<> RunFolder::requestCancel() const
{
    return appendToFile(file(".cancel"), {});
}

bool RunFolder::isCancelRequested() const
{
    return QFile::exists(file(".cancel"));
}

void RunFolder::clearCancelRequest() const
{
    QFile::remove(file(".cancel"));
}

} // namespace kindling
