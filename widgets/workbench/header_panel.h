#pragma once

#include "widgets/controls/following_panel.h"
#include "widgets/scripting/script_runner.h"
#include "widgets/session/action_registry.h"
#include "widgets/workbench/text_list.h"

#include <QLineEdit>

namespace milliard {

/// The columns' labels and the table's keywords, under one search.
class HeaderPanel : public FollowingPanel {
public:
    HeaderPanel(ScriptRunner& runner, const ActionRegistry& actions);

private:
    void follow(const TableState& table) override;
    void applySearch();

    QLineEdit* m_search = new QLineEdit;
    TextList* m_columns = new TextList("Columns' labels");
    TextList* m_keywords = new TextList("Keywords");
    TableRef m_listedTable;
    std::vector<Definition> m_listedDefinitions;
};

} // namespace milliard
