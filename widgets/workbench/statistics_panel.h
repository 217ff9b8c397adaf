#pragma once

#include "widgets/controls/expression_edit.h"
#include "widgets/controls/following_panel.h"
#include "widgets/session/action_registry.h"
#include "widgets/workbench/text_list.h"

namespace milliard {

/// Exact statistics of the current view's axes, or of any expression, with the selection beside the whole.
class StatisticsPanel : public FollowingPanel {
public:
    StatisticsPanel(Session& session, const ActionRegistry& actions);

private:
    void follow(const TableState& table) override;
    void rest() override {
        m_values->stop();
        m_fits->stop();
    }

    ExpressionEdit* m_box;
    /// What has been typed, for each table.
    std::map<TableId, std::optional<Expression>> m_typed;
    ReportList* m_values;
    ReportList* m_fits;
};

} // namespace milliard
