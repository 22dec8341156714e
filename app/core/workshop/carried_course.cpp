#include "app/core/workshop/carried_course.h"

#include "base/files.h"
#include "base/installation.h"
#include "base/text.h"
#include "base/units.h"
#include "base/yaml_fields.h"

#include <QDir>
#include <QDirListing>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QtEndian>

namespace kindling {
namespace {

constexpr qint64 largestCourseBytes = 16 << 20;
constexpr quint32 largestPackedBytes = 64 << 20;

} // namespace

Packed Packed::from(const QByteArray &bytes)
{
    return {QString::fromLatin1(qCompress(bytes).toBase64())};
}

std::optional<QByteArray> Packed::bytes() const
{
    // Mail programs and editors break long lines.
    const auto decoded = QByteArray::fromBase64Encoding(text.simplified().remove(' ').toLatin1(),
                                                        QByteArray::AbortOnBase64DecodingErrors);
    const quint32 size = decoded && decoded.decoded.size() >= 4 ? qFromBigEndian<quint32>(decoded.decoded.constData())
                                                                : largestPackedBytes;
    if (size >= largestPackedBytes)
        return std::nullopt;
    QByteArray unpacked = size == 0 ? QByteArray() : qUncompress(decoded.decoded);
    return unpacked.size() == size ? std::optional(std::move(unpacked)) : std::nullopt;
}

Result<> Packed::readYaml(const YamlNode &node)
{
    KINDLING_ASSIGN(text, node.text());
    if (!bytes())
        return node.refuse(Tr::tr("this is damaged."), Tr::tr("Ask for the file again."));
    return {};
}

Result<> CarriedFile::readYaml(const YamlNode &node)
{
    static const QRegularExpression inside(R"(\A(?:[^./\\:][^/\\:]*/)*[^./\\:][^/\\:]*\z)");
    KINDLING_TRY(readYamlFields(node, *this));
    if (!path.contains(inside))
        return node["path"].refuse(Tr::tr("\"%1\" is not a path within the course's folder.").arg(path));
    return {};
}

Result<QList<CarriedFile>> packCourse(const QString &folder)
{
    static const QRegularExpression generated(R"((?:\A|/)(?:\.|__pycache__/)|\A(?:site|renv)/)");
    const QDir root(folder);
    QList<CarriedFile> files;
    qint64 total = 0;
    using enum QDirListing::IteratorFlag;
    for (const auto &entry : QDirListing(folder, FilesOnly | Recursive)) {
        const QString path = root.relativeFilePath(entry.absoluteFilePath());
        if (entry.isSymLink() || path.contains(generated))
            continue;
        total += entry.size();
        if (total > largestCourseBytes)
            return fail(Error::Kind::Input,
                        Tr::tr("The course in %1 is over %2, too large to travel in a workshop file.")
                            .arg(folder, formatBytes(largestCourseBytes)),
                        Tr::tr("Put data in the shared data folder, and make large pictures smaller."));
        KINDLING_ASSIGN(const QByteArray bytes, readFile(entry.filePath()));
        files << CarriedFile{path, Packed::from(bytes)};
    }
    std::ranges::sort(files, {}, &CarriedFile::path);
    return files;
}

Result<QString> unpackCourse(const QList<CarriedFile> &files)
{
    QString folder = installation::home("workshops/.courses/" + digestOf(toText(files), 16));
    if (QFile::exists(folder))
        return folder;
    KINDLING_TRY(makeFolder(QFileInfo(folder).path()));
    const QTemporaryDir part(folder + "-XXXXXX");
    if (!part.isValid())
        return fail(Error::Kind::Storage, Tr::tr("Cannot make the folder %1: %2.").arg(folder, part.errorString()));
    for (const CarriedFile &file : files)
        KINDLING_TRY(writeFile(part.filePath(file.path), file.data.bytes().value_or("")));
    if (!QDir().rename(part.path(), folder) && !QFile::exists(folder))
        return fail(Error::Kind::Storage, Tr::tr("Cannot make the folder %1.").arg(folder));
    return folder;
}

} // namespace kindling
