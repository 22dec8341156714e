#pragma once

#include "app/core/model/run.h"
#include "remote/sites/site.h"

/// The commands with which a student could do what a button does. Each list begins on their own computer.
namespace kindling::byHand {

/// Sends the files, submits the job, and fetches its outputs.
Result<QString> submit(const RunSpec &spec);

/// Follows, cancels and collects a run's job.
Result<QString> manage(const Run &run);

/// `jobId` may be empty.
QString lookAtQueue(const Site &site, const QString &jobId);
QString test(const Site &site);

struct Setup
{
    Recipe recipe = Recipe::Module;
    QStringList modules;
    QString existing;
    QString image;
    QString wheel;
    QStringList packages;
};

QString setUp(const Site &site, const Setup &setup);

/// `folders` are shell words.
QString clearDisk(const Site &site, const QStringList &folders);

} // namespace kindling::byHand
