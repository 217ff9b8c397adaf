#pragma once

#include "widgets/controls/following_panel.h"
#include "widgets/session/action_registry.h"
#include "widgets/workbench/text_list.h"

namespace milliard {

/// The chain of selections that the current one is in: what each cut lets through, and a switch for it.
class CutsPanel : public FollowingPanel {
public:
    CutsPanel(Session& session, const ActionRegistry& actions);

private:
    void follow(const TableState& table) override;
    void rest() override { m_list->stop(); }
    void showSwitches();

    ReportList* m_list;
};

} // namespace milliard
