#include "widgets/workbench/workbench.h"

#include "core/base/text.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/hints/check/check_panel.h"
#include "widgets/hints/ranking/planes_panel.h"
#include "widgets/hints/ranking/special_panel.h"
#include "widgets/workbench/cuts_panel.h"
#include "widgets/workbench/header_panel.h"
#include "widgets/workbench/history_panel.h"
#include "widgets/workbench/query/query_panel.h"
#include "widgets/workbench/rows_panel.h"
#include "widgets/workbench/statistics_panel.h"

#include <QBoxLayout>

namespace milliard {

Workbench::Workbench(ScriptRunner& runner, Preferences& preferences, ActionRegistry& actions, QSplitter& splitter)
    : m_actions(actions), m_splitter(splitter) {
    Session& session = runner.session();
    auto* tabs = new QHBoxLayout;
    tabs->setSpacing(0);
    const auto add = [&](QWidget* panel, const QString& text, const QString& shortcut, bool needsTable) {
        const auto isShown = [this, panel] { return !m_panels->isHidden() && m_panels->currentWidget() == panel; };
        panel->setObjectName(text.toLower().remove('&'));
        m_panels->addWidget(panel);
        QAction* action = actions.add({"window." + panel->objectName(),
                                       text,
                                       {},
                                       shortcut,
                                       [this, panel, isShown] {
                                           showPanel(isShown() ? nullptr : panel);
                                           panel->setFocus();
                                       },
                                       [&session, needsTable] { return !needsTable || session.table() != nullptr; },
                                       isShown});
        tabs->addWidget(iconButton(action));
    };
    auto* rows = new RowsPanel(runner, actions);
    auto* history = new HistoryPanel(runner, actions);
    add(rows, "Ro&ws", "F5", true);
    add(new StatisticsPanel(session, actions), "&Statistics", "F6", true);
    add(new CutsPanel(session, actions), "C&uts", "F7", true);
    add(new SpecialPanel(session, runner.stage().executor), "Spec&ial", "Shift+F6", true);
    add(new PlanesPanel(session, runner.stage().executor), "&Planes", "Shift+F7", true);
    add(new HeaderPanel(runner, actions), "H&eader", "F8", true);
    auto* check = new CheckPanel(session, actions);
    add(check, "Chec&k", "Shift+F8", true);
    add(new QueryPanel(runner, preferences, actions), "&Query", "F4", true);
    add(history, "Histor&y", "Ctrl+H", false);
    tabs->addStretch();
    tabs->addWidget(check->offer());
    m_panels->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(tabs);
    column->addWidget(m_panels, 1);
    splitter.addWidget(this);
    splitter.setChildrenCollapsible(false);
    showPanel(nullptr);

    connect(&splitter, &QSplitter::splitterMoved, this, &Workbench::noteShare);
    connect(rows, &RowsPanel::needed, this, [this, rows] { showPanel(rows); });
    connect(check, &CheckPanel::needed, this, [this, check] { showPanel(check); });
    connect(&runner, &ScriptRunner::printed, this, [this, history] { showPanel(history); });
    connect(&session, &Session::changed, this, [this, &session, history] {
        if (session.table() == nullptr && m_panels->currentWidget() != history) {
            showPanel(nullptr);
        }
    });
}

void Workbench::noteShare() {
    if (!m_panels->isHidden()) {
        m_share = static_cast<double>(height()) / m_splitter.height();
    }
}

void Workbench::showPanel(QWidget* panel) {
    if (panel != nullptr) {
        m_panels->setCurrentWidget(panel);
    }
    m_panels->setVisible(panel != nullptr);
    setMaximumHeight(panel != nullptr ? QWIDGETSIZE_MAX : layout()->itemAt(0)->sizeHint().height());
    const int own = std::min(qRound(m_share * m_splitter.height()), maximumHeight());
    m_splitter.setSizes({m_splitter.height() - own - m_splitter.handleWidth(), own});
    if (isVisible()) {
        m_actions.update();
    }
}

void Workbench::remember(script::Layout& layout) const {
    layout["workbench"] = m_panels->isHidden() ? "" : m_panels->currentWidget()->objectName().toStdString();
    layout["workbench share"] = fmt::format("{:.3f}", m_share);
}

void Workbench::arrange(script::Layout given) {

    m_share = std::clamp(numberIn<double>(given["workbench share"]).value_or(m_share), 0.05, 0.95);
    showPanel(given["workbench"].empty() ? nullptr
                                         : m_panels->findChild<QWidget*>(QString::fromStdString(given["workbench"]),
                                                                         Qt::FindDirectChildrenOnly));
}

} // namespace milliard
