#pragma once

#include "app/viewmodels/app_context.h"
#include "app/viewmodels/participation.h"
#include "app/viewmodels/progress_store.h"

#include <QEventLoopLocker>
#include <QMainWindow>

class QStackedWidget;

namespace kindling::gui {

class Banner;
class LessonPage;
class NotesWindow;
class Sidebar;

class MainWindow final : public QMainWindow
{
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    /// A step's id, or one of the pages.
    void go(const QString &destination);

    /// Opens a folder as a course, a script in the editor, a workshop file to join, and anything else as a log.
    void openFile(const QString &path);

public slots:
    void followLink(const QUrl &link);

protected:
    void changeEvent(QEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void closeEvent(QCloseEvent *event) override;
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    template<typename Page>
    Page &visit(const QString &destination);

    QMenu *makeMenu();
    void addPresenting(QMenu &menu);
    void showNotes();
    bool openCourse(Result<course::Course> loaded);
    QWidget *makeWorkshopPage();
    QWidget *makeInstructorPage();
    QWidget *makePage(const QString &destination);
    QWidget *pageFor(const QString &destination);
    bool isNarrow() const;
    void toggleSidebar();
    void showBackup();
    Result<> saveProgress();
    void checkCluster();
    void quit(bool letRunsFinish);
    void report(const QString &problem);
    void reportFailure(const Result<> &result);

    AppContext m_context;
    ProgressStore m_progress; ///< of the playground and the scripts
    Participation m_participation{m_context.runs};
    bool m_quitIsConfirmed = false;
    std::optional<bool> m_wasNarrow;
    std::optional<QEventLoopLocker> m_keepAlive; ///< held while runs finish after the window has closed
    QAction *m_largeType = nullptr;
    NotesWindow *m_notes = nullptr;
    Banner *m_problem = nullptr;
    Sidebar *m_sidebar = nullptr;
    QStackedWidget *m_pages = nullptr;
    LessonPage *m_lessons = nullptr;
    QHash<QString, QWidget *> m_otherPages; ///< made when first visited
};

} // namespace kindling::gui
