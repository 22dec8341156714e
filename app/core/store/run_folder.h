#pragma once

#include "app/core/model/run.h"
#include "base/file_lock.h"

namespace kindling {

/// A local run whose log exceeds this is stopped. From a job's log, only this much of the end is copied.
inline constexpr qint64 largestLogBytes = 256 << 20;

/// What the user has written about a run. It has a file of its own, so that an active run can be labelled too.
struct RunLabels
{
    int format = storedFormat;
    QString title;
    QString annotation;

    static void fields(auto &self, auto &&field)
    {
        field("format", self.format);
        field("title", self.title);
        field("annotation", self.annotation);
    }
};

/// One run's folder. The holder of its claim (a file lock) drives the run and writes here. Anyone may read, or cancel.
class RunFolder
{
public:
    explicit RunFolder(QString path) : m_path(std::move(path)) {}

    QString path() const { return m_path; }
    QString id() const { return m_path.section('/', -1); }
    QString file(const QString &name) const { return m_path + '/' + name; }
    QString recordFile() const { return file("run.json"); }
    QString labelsFile() const { return file("labels.json"); }
    QString eventsFile() const { return file("events.jsonl"); }
    QString logFile() const { return file("output.log"); }
    QString outputsFolder() const { return file("outputs"); }

    RunFolder taskFolder(int index) const { return RunFolder(file("tasks/" + QString::number(index))); }

    /// The script as it was when the run was made.
    QString copyOf(const Script &script) const { return file(script.source().section('/', -1)); }

    /// If Kindling was killed while it drove this local run, this also records the run as failed.
    Result<Run> load() const;
    Result<> save(const Run &record) const;
    /// Also true if that cannot be told, so that load() says why.
    bool hasRecord() const;

    Result<> label(const RunLabels &labels) const;

    /// Tells every RunIndex of a change to a run that had ended.
    void announceChange() const;

    /// Appends an event, after ending any line that a crash left incomplete.
    Result<> append(const Event &event) const;

    std::optional<FileLock> claim() const { return FileLock::tryLock(file(".claim")); }
    /// Waits a moment, because readers take the claim for an instant, to test whether a driver holds it.
    std::optional<FileLock> claimSoon() const;

    bool isClaimed() const { return FileLock::isHeld(file(".claim")); }

    Result<> requestCancel() const;
    bool isCancelRequested() const;
    void clearCancelRequest() const;

private:
    Result<Run> read() const;
    Result<Run> finalizeAbandoned() const;

    QString m_path;
};

/// A run's folder, with the lock that allows driving the run.
struct ClaimedRun
{
    RunFolder folder;
    FileLock claim;
};

} // namespace kindling
