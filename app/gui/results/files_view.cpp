#include "app/gui/results/files_view.h"

#include "app/core/store/run_outputs.h"
#include "app/gui/controls/banner.h"
#include "app/gui/controls/desktop.h"
#include "app/gui/controls/split_view.h"
#include "app/gui/controls/widgets.h"
#include "app/gui/results/file_preview.h"
#include "base/text.h"
#include "base/units.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QTreeWidget>

namespace kindling::gui {

FilesView::FilesView()
    : m_list(new QTreeWidget),
      m_preview(new FilePreview),
      m_copy(makeButton({}, "copyOutputs", "segment")),
      m_message(new Banner("filesMessage"))
{
    setObjectName("filesView");
    m_list->setObjectName("outputs");
    m_list->setAccessibleName(tr("Files that the run wrote"));
    m_list->setHeaderLabels({tr("File"), tr("Size")});
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->setTextElideMode(Qt::ElideLeft);
    m_list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    QPushButton *openFolder = makeButton(tr("Open the folder"), "openOutputs", "link");

    QBoxLayout *buttons = makeRow(nullptr, {}, 12);
    buttons->addWidget(m_copy);
    buttons->addWidget(openFolder);
    buttons->addStretch();
    QBoxLayout *column = makeColumn(this, {0, 8, 0, 0}, 6);
    column->addWidget(new SplitView(m_list, m_preview, 40), 1);
    column->addWidget(m_message);
    column->addLayout(buttons);

    connect(m_list, &QTreeWidget::itemSelectionChanged, this, &FilesView::showSelection);
    connect(m_copy, &QPushButton::clicked, this, [this] {
        const std::optional<QString> project = projectFolder();
        copyTo(project ? *project : QFileDialog::getExistingDirectory(this, tr("Copy the files to")));
    });
    connect(openFolder, &QPushButton::clicked, this,
            [this, openFolder] { openOnDesktop(RunFolder(m_run.directory).outputsFolder(), *openFolder); });
}

void FilesView::setRun(const RunSnapshot &run)
{
    if (run.record.directory == m_run.directory && run.outputs == m_outputs)
        return;
    m_list->clear();
    m_run = run.record;
    m_outputs = run.outputs;
    m_message->clear();
    m_copy->setText(projectFolder() ? tr("Copy to the project") : tr("Copy to…"));
    m_copy->setToolTip(projectFolder().value_or(QString()).toHtmlEscaped());
    for (const Output &output : std::as_const(m_outputs)) {
        auto *item = new QTreeWidgetItem(m_list, {printable(output.path), formatBytes(output.bytes)});
        item->setToolTip(0, "<nobr>" + runOutputs::fileOf(m_run, output).toHtmlEscaped());
    }
    const auto picture = std::ranges::find_if(m_outputs, FilePreview::isPicture, &Output::path);
    m_list->setHidden(m_outputs.size() == 1 && picture != m_outputs.end()); // the picture needs the room
    m_list->setCurrentItem(
        m_list->topLevelItem(picture == m_outputs.end() ? 0 : static_cast<int>(picture - m_outputs.begin())));
}

void FilesView::copyTo(const QString &folder)
{
    if (folder.isEmpty())
        return;
    m_copying.start([run = m_run, outputs = selected(),
                     folder](const std::stop_token &) { return runOutputs::copyTo(run, outputs, folder); },
                    [this](const Result<QStringList> &copies) {
                        m_message->setMessage(copies ? Banner::Tone::Good : Banner::Tone::Bad,
                                              copies ? tr("Copied to %1.").arg(formatList(*copies))
                                                     : copies.error().text());
                    });
}

QList<Output> FilesView::selected() const
{
    QList<Output> outputs;
    for (const QModelIndex &index : m_list->selectionModel()->selectedRows())
        outputs << m_outputs.at(index.row());
    return outputs;
}

std::optional<QString> FilesView::projectFolder() const
{
    const Script *script = m_run.spec.script();
    return script && !script->remoteFolder ? std::optional(script->folder()) : std::nullopt;
}

void FilesView::showSelection()
{
    const QList<Output> outputs = selected();
    m_copy->setEnabled(!outputs.isEmpty());
    m_preview->setFile(outputs.isEmpty() ? QString() : runOutputs::fileOf(m_run, outputs.last()));
}

} // namespace kindling::gui
