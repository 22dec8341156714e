#pragma once

#include "app/viewmodels/run_catalog.h"

#include <QPushButton>

class QSystemTrayIcon;

namespace kindling::gui {

class Banner;

/// Shows the newest active run, and leads to it. It is hidden while there is none.
class ActivityButton final : public QPushButton
{
    Q_OBJECT

public:
    explicit ActivityButton(const RunCatalog &catalog);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void showRuns();

    const RunCatalog &m_catalog;
};

/// Announces the end of a job, or of a long run on this computer: over the window's corner, and on the desktop if the
/// user is in another program.
class RunNotifier final : public QObject
{
    Q_OBJECT

public:
    RunNotifier(const RunCatalog &catalog, QWidget &window);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void announce(const Run &run);
    void place();
    void showRun();

    QWidget &m_window;
    QWidget *m_toast;
    Banner *m_message;
    QSystemTrayIcon *m_tray = nullptr;
    QString m_runId;
    QTimer m_hiding;
};

} // namespace kindling::gui
