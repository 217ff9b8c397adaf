#pragma once

#include "widgets/controls/expression_edit.h"
#include "widgets/session/action_registry.h"
#include "widgets/session/asker.h"

#include <QTreeWidget>

namespace milliard {

/// The current table's selections, each with its colour, count and switch, over the current one's definition.
class SelectionsPanel : public QWidget {
public:
    SelectionsPanel(Session& session, ActionRegistry& actions);

    /// Call once the actions that its buttons stand for exist.
    void addButtons(const ActionRegistry& actions);

    QSize sizeHint() const override { return {200, 170}; }

private:
    enum Column : std::uint8_t { Name, Count, Switch };

    void addActions(ActionRegistry& actions);
    void followSession();
    void askForCounts(const TableState& table);
    void showCounts();
    void chooseColour();
    void toggleVisible();

    Session& m_session;
    QTreeWidget* m_list = new QTreeWidget;
    ExpressionEdit* m_definition;
    /// The names in the list, which an edit in place has already changed there.
    std::vector<std::string> m_listed;
    /// By the digest of the resolved condition, so that no count is ever shown beside another definition.
    std::map<Digest, QString> m_counts;
    /// By place in the list.
    QStringList m_latestCounts;
    Asker m_asker{m_session, "Counting"};
};

} // namespace milliard
