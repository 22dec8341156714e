#include "app/core/store/run_outputs.h"

#include "app/core/store/tensorboard.h"
#include "base/files.h"
#include "base/installation.h"

#include <QDir>
#include <QDirListing>
#include <QQueue>

namespace kindling::runOutputs {
namespace {

constexpr qsizetype mostOutputs = 1000;

/// The nearest files come first, and the search gives up in a folder with a data set's worth of them. Hidden folders,
/// links, environments and Kindling's own folder are left out.
QFileInfoList filesUnder(const QString &root)
{
    constexpr qsizetype mostEntries = 20'000;
    constexpr qsizetype mostInFolder = 5000;
    const QString home = QFileInfo(installation::home("runs")).canonicalFilePath();
    QFileInfoList files;
    QQueue<QString> folders;
    folders.enqueue(root);
    for (qsizetype entries = 0; !folders.isEmpty() && entries < mostEntries;) {
        qsizetype inFolder = 0;
        for (const QDirListing::DirEntry &entry : QDirListing(folders.dequeue())) {
            if (++inFolder > mostInFolder)
                break;
            if (entry.isSymLink())
                continue;
            if (entry.isFile())
                files << entry.fileInfo();
            else if (entry.isDir() && entry.fileName() != "__pycache__" && entry.canonicalFilePath() != home
                     && !QFile::exists(entry.filePath() + "/pyvenv.cfg")
                     && !QFile::exists(entry.filePath() + "/conda-meta"))
                folders.enqueue(entry.filePath());
        }
        entries += inFolder;
    }
    return files;
}

Result<> copyFile(const QString &from, const QString &to)
{
    KINDLING_TRY(makeFolder(QFileInfo(to).path()));
    if (QFile file(from); !file.copy(to))
        return fail(Error::Kind::Storage, Tr::tr("Cannot copy %1 to %2: %3.").arg(from, to, file.errorString()));
    return {};
}

QString unusedName(const QString &path)
{
    const QFileInfo wanted(path);
    const QString suffix = wanted.suffix().isEmpty() ? QString() : '.' + wanted.suffix();
    QString name = path;
    for (int number = 2; QFileInfo::exists(name) || QFileInfo(name).isSymLink(); ++number)
        name = path.chopped(suffix.size()) + '-' + QString::number(number) + suffix;
    return name;
}

} // namespace

Result<QList<Output>> keepWritten(const RunFolder &run, const Script &script, const QDateTime &began, qint64 mostBytes)
{
    const QDir folder(script.folder());
    QFileInfoList written = filesUnder(folder.path());
    written.removeIf([&](const QFileInfo &file) { // the user may have gone on editing
        return file.lastModified(QTimeZone::UTC) < began || file == QFileInfo(script.path);
    });
    std::ranges::stable_sort(written, {}, &QFileInfo::size);
    QList<Output> left;
    for (qint64 total = 0; const QFileInfo &file : written.first(std::min(written.size(), mostOutputs))) {
        const QString path = folder.relativeFilePath(file.filePath());
        const QString copy = run.outputsFolder() + '/' + path;
        QFile::remove(copy); // from before a resume
        total += file.size();
        if (total > mostBytes)
            left.append({path, file.size(), file.absoluteFilePath()});
        else
            KINDLING_TRY(copyFile(file.filePath(), copy));
    }
    return left;
}

QList<Output> list(const Run &run)
{
    const QDir folder(RunFolder(run.directory).outputsFolder());
    QList<Output> outputs = run.outputs.value_or(QList<Output>());
    outputs.removeIf([](const Output &output) { return !output.location; });
    for (const QFileInfo &file : filesUnder(folder.path()))
        outputs.append({folder.relativeFilePath(file.filePath()), file.size()});
    outputs.resize(std::min(outputs.size(), mostOutputs));
    std::ranges::sort(outputs, {}, &Output::path);
    return outputs;
}

QString fileOf(const Run &run, const Output &output)
{
    return output.location.value_or(RunFolder(run.directory).outputsFolder() + '/' + output.path);
}

Result<QStringList> copyTo(const Run &run, const QList<Output> &outputs, const QString &folder)
{
    QStringList copies;
    for (const Output &output : outputs)
        KINDLING_TRY(copyFile(fileOf(run, output), copies.emplace_back(unusedName(folder + '/' + output.path))));
    return copies;
}

Result<Metrics> loggedMetrics(const Run &run, const QList<Output> &outputs)
{
    std::map<QString, std::map<QString, Curve>> byTagAndFolder;
    for (const Output &output : outputs) { // the files of a folder sort by the time at which they were begun
        QFile file(fileOf(run, output));
        if (!tensorboard::isEventFile(output.path) || !file.exists())
            continue;
        if (!file.open(QIODevice::ReadOnly))
            return fail(Error::Kind::Storage, Tr::tr("Cannot read %1: %2.").arg(file.fileName(), file.errorString()));
        tensorboard::readScalars(file, [&, folder = QFileInfo(output.path).path()](const tensorboard::Scalar &scalar) {
            Curve &curve = byTagAndFolder[scalar.tag][folder];
            if (!curve.isEmpty() && curve.last().x() > static_cast<double>(scalar.step)) // it resumed
                curve.dropAfter(scalar.step - 1);
            curve.append(scalar.step, scalar.value);
        });
    }
    Metrics metrics;
    for (const auto &[tag, curves] : byTagAndFolder) {
        for (const auto &[folder, curve] : curves) {
            if (!curve.isEmpty())
                metrics[curves.size() == 1 ? tag : tag + " (" + folder + ')'] = {.curve = curve};
        }
    }
    return metrics;
}

} // namespace kindling::runOutputs
