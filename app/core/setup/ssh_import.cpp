#include "app/core/setup/ssh_import.h"

#include "base/files.h"
#include "base/installation.h"
#include "base/qt_json.h"

#include <QDir>
#include <QDirListing>
#include <QRegularExpression>

namespace kindling {
namespace {

/// Paths into Windows' .ssh folder lead to the copies, and ssh.exe becomes ssh.
QString withUnixPaths(const QString &configuration)
{
    static const QRegularExpression inSshFolder(
        R"re((?:/?[A-Z]:[\\/][^"\n]*?|~|%d|%USERPROFILE%|\$\{USERPROFILE\})[\\/]+\.ssh[\\/]+([^"\s]*))re",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression program(R"re(^(\s*ProxyCommand[ \t=]+)(?:"[^"\n]*ssh\.exe"|\S*ssh\.exe))re",
                                            QRegularExpression::CaseInsensitiveOption
                                                | QRegularExpression::MultilineOption);
    static const QRegularExpression separators(R"(\\+)");
    const QString text = QString(configuration).replace(program, R"(\1ssh)");
    QString converted;
    qsizetype done = 0;
    for (const QRegularExpressionMatch &path : inSshFolder.globalMatch(text)) {
        converted +=
            text.sliced(done, path.capturedStart() - done) + "~/.ssh/" + path.captured(1).replace(separators, "/");
        done = path.capturedEnd();
    }
    return converted + text.sliced(done);
}

Result<> writePrivately(const QString &path, const QString &text)
{
    KINDLING_TRY(makeFolder(QFileInfo(path).path()));
    QFile file(path);
    const QByteArray bytes = text.toUtf8();
    if (!file.open(QIODevice::WriteOnly | QIODevice::Append, QFile::ReadOwner | QFile::WriteOwner)
        || file.write(bytes) != bytes.size() || !file.flush())
        return fail(Error::Kind::Storage, Tr::tr("Cannot write %1: %2.").arg(path, file.errorString()));
    return {};
}

QString withoutLinesOf(const QString &known, const QString &text)
{
    QStringList lines = text.split('\n', Qt::SkipEmptyParts);
    lines.removeIf([present = known.split('\n')](const QString &line) { return present.contains(line); });
    return lines.isEmpty() ? QString() : (known.endsWith('\n') ? QString() : QString("\n")) + lines.join('\n') + '\n';
}

} // namespace

QString SshImport::describe() const
{
    const QString done = copied.isEmpty() ? Tr::tr("There was nothing new to copy.")
                                          : Tr::tr("Copied to ~/.ssh: %1.").arg(copied.join(", "));
    return kept.isEmpty()
               ? done
               : done + ' '
                     + Tr::tr("Not copied, because ~/.ssh has another file of that name: %1.").arg(kept.join(", "));
}

QString otherSshFolder()
{
    const QDir documents(installation::documents());
    return documents != QDir::home() && documents.exists(".ssh") ? documents.filePath(".ssh") : QString();
}

Result<SshImport> importSshFolder(const QString &other, const QString &own)
{
    if (!QFileInfo(other).isDir())
        return fail(Error::Kind::NotFound, Tr::tr("There is no folder %1.").arg(other));
    KINDLING_TRY(listFolder(other));
    QMap<QString, QString> texts; // all are read first, so that a failure copies nothing
    using enum QDirListing::IteratorFlag;
    for (const auto &file : QDirListing(other, FilesOnly | Recursive)) {
        // authorized_keys says who may log in to that computer.
        if (const QString name = QDir(other).relativeFilePath(file.absoluteFilePath());
            !name.startsWith("authorized_keys")) {
            KINDLING_ASSIGN(const QString text, readText(file.filePath()));
            texts[name] = withUnixPaths(text.endsWith('\n') ? text : text + '\n'); // OpenSSH refuses a key without it
        }
    }
    if (!QFile::exists(own) && !QDir().mkdir(own, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner))
        return fail(Error::Kind::Storage, Tr::tr("Cannot make the folder %1.").arg(own));
    SshImport result;
    for (const auto &[name, text] : texts.asKeyValueRange()) {
        const QString copy = own + '/' + name;
        KINDLING_ASSIGN(const QString present, QFile::exists(copy) ? readText(copy) : QString());
        const QString added = present.isEmpty()       ? text
                              : name == "known_hosts" ? withoutLinesOf(present, text)
                                                      : QString();
        if (!added.isEmpty()) {
            KINDLING_TRY(writePrivately(copy, added));
            result.copied << name;
        } else if (name != "known_hosts" && present != text) {
            result.kept << name;
        }
    }
    return result;
}

} // namespace kindling
