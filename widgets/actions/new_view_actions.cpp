#include "widgets/actions/new_view_actions.h"

#include "core/document/column_roles.h"
#include "core/document/first_views.h"
#include "widgets/views/view_kinds.h"

namespace milliard {
namespace {

/// Numeric columns for a new view: fractions before whole numbers, of each first those that no view shows, and ids
/// last.
std::vector<Expression> freshColumns(const Session& session, std::size_t count) {
    std::vector<const ColumnInfo*> columns;
    for (const ColumnInfo& column : session.table()->info().columns) {
        if (column.isNumeric()) {
            columns.push_back(&column);
        }
    }
    const auto isUnseen = [&](const ColumnInfo* column) {
        return std::ranges::none_of(session.workspace().views, [&](const ViewSettings& view) {
            return view.table == session.table()->id &&
                   (view.x.expression.mentions(column->name) || view.y.expression.mentions(column->name));
        });
    };
    std::ranges::stable_partition(columns, isUnseen);
    std::ranges::stable_partition(columns, [](const ColumnInfo* column) { return isFloat(column->type); });
    std::ranges::stable_partition(columns, [](const ColumnInfo* column) { return !isIdentifier(*column); });
    std::vector<Expression> names;
    while (names.size() < count) {
        names.push_back(columns.empty() ? Expression::literal(std::int64_t{0})
                                        : Expression::named(columns[names.size() % columns.size()]->name));
    }
    return names;
}

void addSuggested(Session& session, const ViewKind& kind) {
    const Scope scope = session.table()->scope();
    const std::vector<Expression> columns = freshColumns(session, 4);
    ViewSettings view =
        kind.suggest != nullptr ? kind.suggest({scope, columns, session.view()}) : customaryView(scope, kind, columns);
    view.table = session.table()->id;
    session.run(commands::addView(view));
}

} // namespace

void addNewViewActions(Session& session, ActionRegistry& actions) {
    auto* asker = new Asker(session, "Choosing columns");
    asker->setParent(&actions);
    for (int number = 1; const ViewMaker& maker : viewMakers()) {
        const auto run = [&session, &maker, asker] {
            maker.addNew != nullptr ? maker.addNew(session, *asker) : addSuggested(session, *maker.kind);
        };
        QAction* action = actions.add({maker.actionId(), maker.menuText, maker.iconName(),
                                       number < 10 ? QString("Ctrl+%1").arg(number++) : QString(), run,
                                       [&session] { return session.table() != nullptr; }});
        if (!maker.toolText.isEmpty()) {
            action->setIconText(maker.toolText);
        }
    }
}

} // namespace milliard
