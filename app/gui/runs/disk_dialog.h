#pragma once

#include "app/core/execution/disk_use.h"
#include "app/viewmodels/app_context.h"

#include <QDialog>

class QLabel;

namespace kindling::gui {

class Banner;

/// The room that runs take, here and on the chosen cluster, and the means to clear it.
class DiskDialog final : public QDialog
{
    Q_OBJECT

public:
    DiskDialog(AppContext &context, QWidget *parent);

private:
    /// Each does `first`, and then measures.
    void measureHere(const std::function<Result<>()> &first = {});
    void measureCluster(const std::optional<diskUse::Remote> &toClear = {});

    void confirm(const QString &question, const std::function<void()> &action);

    AppContext &m_context;
    Site m_site;
    diskUse::Remote m_remote;
    QLabel *m_here;
    QPushButton *m_restore;
    QPushButton *m_emptyTrash;
    QLabel *m_there;
    QPushButton *m_measure;
    QPushButton *m_clear;
    Banner *m_problem;
    LatestTask m_workingHere;
    LatestTask m_workingThere;
};

} // namespace kindling::gui
