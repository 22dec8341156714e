#include "app/gui/results/file_preview.h"

#include "app/core/analysis/csv.h"
#include "app/gui/controls/code_view.h"
#include "app/gui/controls/widgets.h"
#include "base/files.h"
#include "base/units.h"

#include <QFileInfo>
#include <QHeaderView>
#include <QImageReader>
#include <QPainter>
#include <QTreeWidget>

namespace kindling::gui {
namespace {

constexpr qint64 previewedBytes = 128 << 10;
constexpr qsizetype previewedRows = 500;
constexpr qsizetype previewedColumns = 50;

/// On white, since plots are made for white pages.
Result<QImage> readPicture(const QString &path)
{
    constexpr QSize largest(2000, 2000);
    QImageReader reader(path);
    reader.setAutoTransform(true);
    const QSize size = reader.size();
    reader.setScaledSize(
        size.scaled(reader.format() == "svg" ? largest : size.boundedTo(largest), Qt::KeepAspectRatio));
    const QImage read = reader.read();
    if (read.isNull())
        return fail(Error::Kind::Input, FilePreview::tr("Cannot show this picture: %1.").arg(reader.errorString()));
    QImage image(read.size(), QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter(&image).drawImage(0, 0, read);
    return image;
}

} // namespace

FilePreview::FilePreview()
    : m_message(makeLabel({}, "quiet")),
      m_picture(new QLabel),
      m_table(new QTreeWidget),
      m_text(new CodeView(CodeView::Content::Log))
{
    m_message->setObjectName("previewMessage");
    m_message->setAlignment(Qt::AlignCenter);
    m_picture->setObjectName("previewPicture");
    m_picture->setAlignment(Qt::AlignCenter);
    m_picture->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_table->setObjectName("previewTable");
    m_table->setAccessibleName(tr("The first rows of the table"));
    m_table->setRootIsDecorated(false);
    m_table->setUniformRowHeights(true);
    m_table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_text->setObjectName("previewText");
    m_text->setAccessibleName(tr("The start of the file"));
    for (QWidget *page : QWidgetList{m_message, m_picture, m_table, m_text})
        addWidget(page);
}

bool FilePreview::isPicture(const QString &path)
{
    return QStringList{"png", "jpg", "jpeg", "gif", "bmp", "svg", "webp"}.contains(path.section('.', -1),
                                                                                   Qt::CaseInsensitive);
}

void FilePreview::setFile(const QString &path)
{
    m_reading.cancel();
    m_message->clear();
    setCurrentWidget(m_message);
    if (!path.isEmpty())
        m_reading.start([path](const std::stop_token &) { return read(path); },
                        [this](const Result<Content> &content) { showContent(content); });
}

Result<FilePreview::Content> FilePreview::read(const QString &path)
{
    if (isPicture(path))
        return readPicture(path);
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return fail(Error::Kind::Storage, tr("Cannot read %1: %2.").arg(path, file.errorString()));
    const QByteArray bytes = file.read(previewedBytes);
    const bool isCut = !file.atEnd();
    const QString text = decodeText(isCut && bytes.contains('\n') ? bytes.first(bytes.lastIndexOf('\n')) : bytes);
    if (text.contains(QChar::Null))
        return fail(Error::Kind::Input, tr("This kind of file has no preview."));
    if (const QString suffix = QFileInfo(path).suffix().toLower(); suffix == "csv" || suffix == "tsv")
        return parseCsv(text, suffix == "csv" ? ',' : '\t').mid(0, previewedRows);
    return isCut ? text + '\n' + tr("(Only the first %1 are shown.)").arg(formatBytes(previewedBytes)) : text;
}

void FilePreview::showContent(const Result<Content> &content)
{
    if (!content)
        return m_message->setText(content.error().text());
    std::visit(Overloaded{[this](const QString &text) {
                              m_text->setPlainText(text);
                              setCurrentWidget(m_text);
                          },
                          [this](const QImage &image) {
                              m_image = image;
                              setCurrentWidget(m_picture);
                              fitPicture();
                          },
                          [this](const Table &rows) {
                              const QStringList headings = rows.value(0).mid(0, previewedColumns);
                              m_table->clear();
                              m_table->setColumnCount(static_cast<int>(headings.size()));
                              m_table->setHeaderLabels(headings);
                              for (const QStringList &row : rows.mid(1))
                                  new QTreeWidgetItem(m_table, row.mid(0, previewedColumns));
                              setCurrentWidget(m_table);
                          }},
               *content);
}

void FilePreview::resizeEvent(QResizeEvent * /*event*/)
{
    fitPicture();
}

void FilePreview::fitPicture()
{
    if (currentWidget() != m_picture)
        return;
    const QSize room = size() * devicePixelRatio();
    const bool shrinks = m_image.width() > room.width() || m_image.height() > room.height();
    // A small picture, such as a grid of digits, keeps its sharp pixels.
    QImage fitted =
        m_image.scaled(room, Qt::KeepAspectRatio, shrinks ? Qt::SmoothTransformation : Qt::FastTransformation);
    fitted.setDevicePixelRatio(devicePixelRatio());
    m_picture->setPixmap(QPixmap::fromImage(shrinks || 2 * m_image.width() < fitted.width() ? fitted : m_image));
}

} // namespace kindling::gui
