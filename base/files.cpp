#include "base/files.h"

#include <QDir>
#include <QFile>
#include <QSaveFile>
#include <QStringDecoder>

namespace kindling {
namespace {

std::unexpected<Error> cannotWrite(const QString &path, const QFileDevice &file)
{
    return fail(Error::Kind::Storage, Tr::tr("Cannot write %1: %2.").arg(path, file.errorString()));
}

QString decodeBytes(QByteArrayView bytes)
{
    if (const auto marked = QStringConverter::encodingForData(bytes))
        return QStringDecoder(*marked)(bytes);
    if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0))
        return QStringDecoder(bytes[0] == 0 ? QStringConverter::Utf16BE : QStringConverter::Utf16LE)(bytes);
    if (bytes.isValidUtf8())
        return QString::fromUtf8(bytes);
    QStringDecoder windows("windows-1252");
    return windows.isValid() ? windows(bytes) : QString::fromLatin1(bytes);
}

} // namespace

Result<QByteArray> readFile(const QString &path)
{
    const QFileInfo info(path);
    if (!info.exists())
        return fail(Error::Kind::NotFound, Tr::tr("There is no file %1.").arg(path));
    if (info.isDir())
        return fail(Error::Kind::Input, Tr::tr("%1 is a folder, and a file is needed.").arg(path));
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return fail(Error::Kind::Input, Tr::tr("Cannot read %1: %2.").arg(path, file.errorString()));
    return file.readAll();
}

QString decodeText(QByteArrayView bytes)
{
    return decodeBytes(bytes).replace("\r\n", "\n").replace('\r', '\n');
}

Result<QString> readText(const QString &path, qint64 largestBytes)
{
    if (QFileInfo(path).size() > largestBytes)
        return fail(Error::Kind::Input, Tr::tr("%1 is larger than %2 MiB, the limit for a text file.")
                                            .arg(path, QString::number(largestBytes >> 20)));
    KINDLING_ASSIGN(const QByteArray bytes, readFile(path));
    QString text = decodeText(bytes);
    if (text.contains(QChar::Null))
        return fail(Error::Kind::Input, Tr::tr("%1 is not a text file.").arg(path), Tr::tr("Save it as plain text."));
    return text;
}

Result<> writeFile(const QString &path, QByteArrayView bytes)
{
    KINDLING_TRY(makeFolder(QFileInfo(path).path()));
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), bytes.size()) != bytes.size() || !file.commit())
        return cannotWrite(path, file);
    return {};
}

Result<> appendToFile(const QString &path, QByteArrayView bytes)
{
    QFile file(path);
    if (!file.open(QIODevice::Append) || file.write(bytes.data(), bytes.size()) != bytes.size() || !file.flush())
        return cannotWrite(path, file);
    return {};
}

Result<> makeFolder(const QString &path)
{
    std::error_code reason;
    std::filesystem::create_directories(QDir(path).filesystemAbsolutePath(), reason);
    if (reason)
        return fail(Error::Kind::Storage, Tr::tr("Cannot make the folder %1: %2.").arg(path, qt(reason.message())));
    return {};
}

Result<Json> readJson(const QString &path)
{
    return readFile(path).and_then([&](const QByteArray &bytes) { return parseJson(bytes, path); });
}

Result<Json> parseJson(QByteArrayView bytes, const QString &source)
{
    try {
        Json json = Json::parse(bytes.begin(), bytes.end());
        if (const auto format = json.value<qint64>("format", storedFormat); format > storedFormat)
            return std::unexpected(newerFormatError(source, format));
        return json;
    } catch (const Json::exception &reason) {
        return std::unexpected(damagedFileError(source, reason));
    }
}

Result<> writeJson(const QString &path, const Json &json)
{
    return writeFile(path, toText(json, 2) + '\n');
}

Error newerFormatError(const QString &source, qint64 format)
{
    return {Error::Kind::NewerFormat,
            Tr::tr("%1 has format %2, and this Kindling reads format %3.")
                .arg(source, QString::number(format), QString::number(storedFormat)),
            Tr::tr("It has been left as it is. Update Kindling to open it.")};
}

Error damagedFileError(const QString &path, const std::exception &reason)
{
    return {Error::Kind::Storage, Tr::tr("%1 is damaged: %2.").arg(path, qt(reason.what()).section("] ", 1))};
}

} // namespace kindling
