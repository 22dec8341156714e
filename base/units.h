#pragma once

#include <QStringList>

namespace kindling {

/// Three significant digits in the binary unit that fits: "44.4 GiB". PyTorch and nvidia-smi count in these units too.
QString formatBytes(qint64 bytes);

/// "0.41 ms", "2.35 s", "3 min 20 s", "24 h 0 min".
QString formatSeconds(double seconds);

/// "87.5%" for 0.875.
QString formatShare(double share, int decimals = 0);

/// "60,362".
QString formatCount(qint64 count);

/// "1 run", "3 runs".
QString formatRuns(qint64 count);

/// The first few of many names: "a, b, c and 12 more".
QString formatList(const QStringList &names);

} // namespace kindling
