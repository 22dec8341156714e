#include "app/core/analysis/python_syntax.h"

#include "app/core/store/python_environment.h"
#include "base/files.h"
#include "base/installation.h"

#include <QTemporaryDir>

namespace kindling {

Result<slurm::Findings> checkPythonSyntax(const QString &source, const std::stop_token &stop)
{
    const QTemporaryDir folder;
    if (!folder.isValid())
        return fail(Error::Kind::Storage, Tr::tr("Cannot make a temporary folder: %1.").arg(folder.errorString()));
    const QString file = folder.filePath("source");
    KINDLING_TRY(writeFile(file, source.toUtf8()));
    const Command check = scriptPython({"-I", "-S", installation::pythonFile("kindling_syntax.py"), file});
    KINDLING_ASSIGN(const QByteArray printed, runProgram(check, std::chrono::seconds(30), stop));
    const QString error = QString::fromUtf8(printed).trimmed();
    if (error.isEmpty())
        return slurm::Findings();
    return slurm::Findings{
        {.rule = "python-syntax", .line = error.section(' ', 0, 0).toInt(), .message = error.section(' ', 1)}};
}

} // namespace kindling
