#pragma once

#include "base/result.h"

#include <QIODevice>

#include <functional>

/// TensorBoard's event files: records that each hold an Event in protobuf's wire format.
namespace kindling::tensorboard {

struct Scalar
{
    QString tag;
    qint64 step = 0;
    double value = 0;
};

bool isEventFile(const QString &path);

/// Skips all that is not a scalar, and stops at a record that is torn.
void readScalars(QIODevice &file, const std::function<void(const Scalar &)> &take);

} // namespace kindling::tensorboard
