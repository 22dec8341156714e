#pragma once

#include "base/qt_json.h"

/// What a cluster has, and how much of it is free: a pure pair, as in commands.h.
namespace kindling::slurm {

struct Node
{
    struct Gpus
    {
        QString type; ///< empty where the site names none
        int total = 0;
        int used = 0;
    };

    QString name;
    QString partition; ///< a node is listed once for each that it is in
    QString timeLimit;
    bool usable = true;
    QStringList features;
    QList<Gpus> gpus;
};

QString nodesCommand();
QList<Node> parseNodes(const QString &output);

struct GpuSupply
{
    QString type;
    std::optional<QString> card; ///< Kindling's id for it
    int total = 0;
    int free = 0;
    int waiting = 0; ///< jobs in the queue that name this type

    /// Lower is sooner. Any card that is free now is as good as another.
    double contention() const { return free > waiting ? 0 : (1.0 + waiting) / std::max(1, total); }

    static void fields(auto &self, auto &&field)
    {
        field("type", self.type);
        field("card", self.card);
        field("total", self.total);
        field("free", self.free);
        field("waiting", self.waiting);
    }
};

/// The nodes, and what the jobs that wait have asked for.
QString supplyCommand();

/// By type. With no `partition`, of the whole cluster.
QList<GpuSupply> parseSupply(const QString &output, const QString &partition);

} // namespace kindling::slurm
