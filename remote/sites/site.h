#pragma once

#include "remote/slurm/resources.h"

#include <chrono>

namespace kindling {

/// How one cluster wants to be asked. docs/formats.md describes the file.
struct Site
{
    QString id;
    QString name;
    QString partition;
    QString gpuRequest;  ///< a directive, with {count}
    QString cardRequest; ///< the same for one type of card, with {card} too; empty if the site has no types
    slurm::Resources defaults;
    QStringList setup;                              ///< shell lines that make `python` one with PyTorch
    std::chrono::milliseconds pollInterval{30'000}; ///< the least time between two scheduler queries
    bool virtualGpus = false;
};

Result<Site> readSite(const QString &path);

/// The id of a profile that comes with Kindling, or the path of one.
Result<Site> findSite(const QString &idOrPath);

} // namespace kindling
