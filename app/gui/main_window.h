#pragma once

#include "widgets/actions/file_actions.h"
#include "widgets/views/view_area.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QStackedWidget>

namespace milliard {

class SampRelay;
class Workbench;

/// Puts the panels, views and actions together. The features themselves live in widgets/.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow(Session& session, const Executor& executor, Preferences& preferences);
    ~MainWindow() override;

    FileActions& files() { return m_files; }
    ScriptRunner& runner() { return m_runner; }
    const ActionRegistry& registry() const { return m_actions; }
    ViewArea& views() const { return *m_views; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void buildCentre();
    void buildPanels();
    QDockWidget* addPanel(const QString& title, QWidget* panel, Qt::DockWidgetArea side);
    void addWindowActions();
    void followSession();
    void showPanels();
    script::Layout arrangement() const;
    void arrange(script::Layout given);

    Session& m_session;
    Preferences& m_preferences;
    ActionRegistry m_actions;
    ScriptRunner m_runner;
    WorkspaceActions m_workspaces;
    FileActions m_files;
    Tasks m_cacheTasks{m_session};
    ViewArea* m_views;
    std::unique_ptr<SampRelay> m_samp;
    Workbench* m_workbench = nullptr;
    QStackedWidget* m_pages = new QStackedWidget;
    std::vector<QDockWidget*> m_panels;
    QDockWidget* m_record = nullptr;
    Qt::DockWidgetAreas m_folded;
};

} // namespace milliard
