#include "widgets/workbench/statistics_panel.h"

#include "widgets/controls/small_widgets.h"

#include <QBoxLayout>
#include <QHeaderView>

namespace milliard {

StatisticsPanel::StatisticsPanel(Session& session, const ActionRegistry& actions)
    : FollowingPanel(session), m_box(new ExpressionEdit(session, "The expression to sum up",
                                                        [this, &session](const std::optional<Expression>& expression) {
                                                            m_typed[session.table()->id] = expression;
                                                            followIfDue();
                                                        })),
      m_values(new ReportList(session, "Statistics")), m_fits(new ReportList(session, "Correlation")) {
    m_box->offerColumns();
    m_box->setPlaceholderText("The current view's axes; or choose a column, or type an expression");
    auto* tools = new QHBoxLayout;
    tools->setContentsMargins(4, 0, 0, 0);
    tools->addWidget(m_box, 1);
    for (const char* id : {"select.outliers", "analyse.group"}) {
        tools->addWidget(iconButton(actions[id]));
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(tools);
    column->addWidget(m_values, 3);
    column->addWidget(m_fits, 2);
}

void StatisticsPanel::follow(const TableState& table) {
    const std::optional<Expression>& typed = m_typed[table.id];
    const ViewSettings* view = typed ? nullptr : session().view();
    m_box->showExpression(typed);
    std::vector<std::string> selections(1);
    if (session().selection() != nullptr && !session().selection()->selection.isBlank()) {
        selections.push_back(session().selection()->name);
    }
    std::vector<Expression> expressions(typed ? 1 : 0, typed.value_or(Expression()));
    for (const Direction direction : view != nullptr ? view->directions() : std::vector<Direction>()) {
        expressions.push_back(view->axis(direction).expression);
    }

    const std::string names =
        scriptList(selections) + (view != nullptr ? view->x.script() + view->y.script() : scriptOption("of", typed));
    expressions.empty() ? m_values->showInstead("Choose a column.")
                        : m_values->showReport([&] { return statisticsReport(table, expressions, selections); }, names);
    m_fits->setVisible(view != nullptr && view->isDensity());
    m_fits->isHidden() ? m_fits->stop()
                       : m_fits->showReport([&] { return fitReport(table, fitOf(*view), selections); }, names);
}

} // namespace milliard
