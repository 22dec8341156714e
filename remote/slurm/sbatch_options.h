#pragma once

#include <QList>
#include <QString>

#include <optional>

namespace kindling::slurm {

/// An option that the sbatch of some Slurm from 20.02 to 26.05 has.
struct SbatchOption
{
    enum class Value : std::uint8_t { None, Optional, Required };

    QString name;
    QChar letter;
    Value value = Value::None;
};

/// The option of this long name, or else all that begin so: any beginning that only one has will do for sbatch.
QList<SbatchOption> findOptions(const QString &name);
std::optional<SbatchOption> findOption(QChar letter);

/// What someone who wrote this probably meant.
std::optional<QString> likelyOption(const QString &name);

} // namespace kindling::slurm
