#include "app/gui/main_window.h"

#include "app/gui/menus.h"
#include "core/base/text.h"
#include "widgets/actions/edit_actions.h"
#include "widgets/actions/figure_actions.h"
#include "widgets/actions/help_actions.h"
#include "widgets/actions/new_view_actions.h"
#include "widgets/actions/table_actions.h"
#include "widgets/actions/view_actions.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/dialogs/preferences_dialog.h"
#include "widgets/dialogs/view_dialogs.h"
#include "widgets/drawing/density_surface.h"
#include "widgets/look/wording.h"
#include "widgets/panels/banners.h"
#include "widgets/panels/columns_panel.h"
#include "widgets/panels/record_panel.h"
#include "widgets/panels/selections_panel.h"
#include "widgets/panels/start_page.h"
#include "widgets/panels/status_bar.h"
#include "widgets/panels/tables_panel.h"
#include "widgets/panels/view_panel.h"
#include "widgets/vo/samp/samp_actions.h"
#include "widgets/vo/search/search_actions.h"
#include "widgets/vo/tap/tap_actions.h"
#include "widgets/workbench/workbench.h"

#include "widgets/hints/learning/learning_actions.h"
#include <QCloseEvent>
#include <QMimeData>

namespace milliard {

MainWindow::MainWindow(Session& session, const Executor& executor, Preferences& preferences)
    : m_session(session), m_preferences(preferences), m_actions(session, *this), m_runner(session, executor),
      m_workspaces(m_runner, preferences, m_actions, *this),
      m_files(m_runner, m_workspaces, preferences, m_actions, *this), m_views(new ViewArea(session)),
      m_samp(std::make_unique<SampRelay>(m_runner, *m_views)) {
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    setWindowIcon(QIcon(":/milliard.svg"));
    if (canUseOpenGl()) {
        // Otherwise the first density view would make Qt close and reopen the window.
        (new DensitySurface(this))->hide();
    }
    session.engine().setMemoryBudget(preferences.memoryBudget());
    addEditActions(session, m_actions);
    addSelectActions(session, m_actions);
    addNewViewActions(session, m_actions);
    addViewActions(session, *m_views, m_actions);
    addFigureActions(m_runner, *m_views, m_actions, *this);
    addTableActions(m_runner, m_actions, *this);
    addLearningActions(m_runner, m_actions, *this);
    addSearchActions(m_runner, *m_views, m_actions, *this,
                     addTapActions(m_runner, preferences, *m_views, m_actions, *this,
                                   std::bind_front(&FileActions::open, &m_files)));
    addSampActions(m_runner, *m_samp, m_actions, *this);
    addHelpActions(m_actions, *this);
    addWindowActions();
    m_actions.update();
    buildCentre();
    buildPanels();
    QMenu* context = buildMenus(*this, m_actions, m_files);
    connect(m_views, &ViewArea::menuRequested, context, [context](QPoint place) { context->popup(place); });
    buildToolBar(*this, m_actions);
    auto* status = new StatusBar(session, *m_views);
    setStatusBar(status);
    new NoticeBar(session, status->readout());
    statusBar()->insertPermanentWidget(1, sampIndicator(*m_samp));
    if (!restoreGeometry(preferences.geometry())) {
        resize(QSize(1500, 920).boundedTo(screen()->availableSize() - QSize(0, 30)));
    }
    m_runner.stage().layout = std::bind_front(&MainWindow::arrangement, this);
    m_runner.stage().arrange = std::bind_front(&MainWindow::arrange, this);
    connect(&session, &Session::changed, this, &MainWindow::followSession);
    followSession();
}

MainWindow::~MainWindow() {
    // Widgets that lose the focus as they go would act on the document, and on members that are gone by then.
    m_session.blockSignals(true);
    m_views->blockSignals(true);
}

void MainWindow::buildCentre() {
    auto* start = new StartPage(m_actions, m_preferences);
    connect(start, &StartPage::sourceChosen, &m_files, &FileActions::open);
    m_pages->addWidget(start);
    m_pages->addWidget(m_views);
    auto* centre = new QWidget;
    auto* grid = new QGridLayout(centre);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->setRowStretch(2, 1);
    grid->addWidget(m_workspaces.recoveryBar(), 0, 0);
    grid->addWidget(new FilterBar(m_session), 1, 0);
    grid->addWidget(m_pages, 2, 0);
    // It lies over the views, since making room for it would have them all binned again.
    grid->addWidget(new RequestBar(m_session), 2, 0, Qt::AlignBottom);

    auto* splitter = new QSplitter(Qt::Vertical);
    m_pages->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    m_pages->setMinimumHeight(120);
    splitter->addWidget(centre);
    m_workbench = new Workbench(m_runner, m_preferences, m_actions, *splitter);
    setCentralWidget(splitter);
}

script::Layout MainWindow::arrangement() const {
    script::Layout layout{{"panels", saveState().toBase64().toStdString()},
                          {"folded", std::to_string(m_folded.toInt())}};
    m_views->remember(layout);
    m_workbench->remember(layout);
    return layout;
}

void MainWindow::arrange(script::Layout given) {
    restoreState(QByteArray::fromBase64(QByteArray::fromStdString(given["panels"])));
    m_folded = Qt::DockWidgetAreas::fromInt(numberIn<int>(given["folded"]).value_or(0));
    m_views->arrange(given);
    m_workbench->arrange(given);
    followSession();
}

QDockWidget* MainWindow::addPanel(const QString& title, QWidget* panel, Qt::DockWidgetArea side) {
    auto* dock = new QDockWidget(title);
    dock->setObjectName(title);
    QLabel* heading = faintLabel(title.toUpper());
    QFont font = heading->font();
    font.setPointSizeF(font.pointSizeF() * 0.85);
    font.setBold(true);
    heading->setFont(font);
    heading->setContentsMargins(6, 4, 0, 4);
    dock->setTitleBarWidget(heading);
    dock->setFeatures(QDockWidget::NoDockWidgetFeatures);
    panel->setContentsMargins(side == Qt::LeftDockWidgetArea ? 4 : 0, 0, 0, 0);
    dock->setWidget(panel);
    addDockWidget(side, dock);
    return m_panels.emplace_back(dock);
}

void MainWindow::buildPanels() {
    auto* selections = new SelectionsPanel(m_session, m_actions);
    selections->addButtons(m_actions);
    addPanel("Tables", new TablesPanel(m_session), Qt::LeftDockWidgetArea);
    QDockWidget* columns = addPanel("Columns", new ColumnsPanel(m_session, m_actions), Qt::LeftDockWidgetArea);
    addPanel("Selections", selections, Qt::LeftDockWidgetArea);
    QDockWidget* view = addPanel(
        "View",
        new ViewPanel(m_session, *m_views, m_actions, [this](int place) { askForLayer(m_runner, place, this); }),
        Qt::RightDockWidgetArea);
    m_record = addPanel("Picked row", new RecordPanel(m_session), Qt::RightDockWidgetArea);
    const int line = fontMetrics().height();

    resizeDocks({columns, view}, {14 * line, 14 * line}, Qt::Horizontal);
}

void MainWindow::addWindowActions() {
    const auto addSide = [this](Qt::DockWidgetArea side, const QString& name, const QString& text,
                                const QString& shortcut) {
        const auto toggle = [this, side] {
            m_folded ^= side;
            showPanels();
        };
        m_actions.add({"window." + name, text, name, shortcut, toggle, [this] { return m_session.table() != nullptr; },
                       [this, side] { return !m_folded.testFlag(side); }});
    };
    addSide(Qt::LeftDockWidgetArea, "panel-left", "&Left Panels", "F9");
    addSide(Qt::RightDockWidgetArea, "panel-right", "R&ight Panels", "F10");

    m_actions.add({"window.preferences", "&Preferences…", {}, "Ctrl+,", [this] {
                       (new PreferencesDialog(m_session.engine(), m_preferences, m_cacheTasks, this))->open();
                   }});

    const auto addTheme = [this](Theme theme, const QString& name, const QString& text) {
        m_actions.add({.id = "window." + name,
                       .text = text,
                       .run = [this, theme] { m_preferences.setTheme(theme); },
                       .isChecked = [this, theme] { return m_preferences.theme() == theme; }});
    };
    addTheme(Theme::System, "system", "As the &System");
    addTheme(Theme::Light, "light", "&Light");
    addTheme(Theme::Dark, "dark", "&Dark");
}

void MainWindow::followSession() {
    const TableState* table = m_session.table();
    setWindowTitle(table != nullptr
                       ? (m_session.document().hasUnsavedEdits(*table) ? "• " : "") + qt(table->title) + " – Milliard"
                       : "Milliard");
    m_pages->setCurrentIndex(table != nullptr ? 1 : 0);
    showPanels();
    m_actions.update();
}

void MainWindow::showPanels() {
    const bool hadRecord = m_record->isVisible();
    for (QDockWidget* dock : m_panels) {
        const bool hasContent = dock == m_record ? m_session.pickedRow().has_value() : m_session.table() != nullptr;
        dock->setVisible(hasContent && !m_folded.testFlag(dockWidgetArea(dock)));
    }
    if (!hadRecord && m_record->isVisible()) {
        resizeDocks({m_record}, {std::max(height() / 3, centralWidget()->height() - 29 * fontMetrics().height())},
                    Qt::Vertical);
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile));
}

void MainWindow::dropEvent(QDropEvent* event) {
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile()) {
            m_files.open(url.toLocalFile());
        }
    }
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(m_workspaces.mayClose());
    m_preferences.setGeometry(saveGeometry());
}

} // namespace milliard
