#include "core/document/name_uses.h"

#include "core/base/text.h"
#include <algorithm>

namespace milliard {
namespace {

Expression renamed(const Expression& expression, const std::string& name, const std::string& newName) {
    if (expression.kind() == Expression::Kind::Name && expression.name() == name) {
        return Expression::named(newName);
    }
    return expression.mapArguments([&](const Expression& part) { return renamed(part, name, newName); });
}

} // namespace

void forEachUse(Workspace& workspace, TableState& state,
                const std::function<void(Expression&, const std::string& owner)>& visit) {
    for (Definition& column : state.virtualColumns) {
        visit(column.expression, "the column " + quotedName(column.name));
    }
    for (NamedSelection& named : state.selections) {
        Expression condition = named.selection.condition();
        visit(condition, "the selection " + quotedName(named.name));
        named.selection = Selection(condition);
        if (!named.refines.empty()) {
            Expression refined = Expression::named(named.refines);
            visit(refined, "the selection " + quotedName(named.name));
            named.refines = refined.name();
        }
    }
    for (auto& [name, look] : state.looks) {
        for (std::optional<Expression>* partner : {&look.error, &look.upperLimit}) {
            if (*partner) {
                visit(**partner, "the format of " + quotedName(name));
            }
        }
    }
    if (state.sheet.order) {
        visit(state.sheet.order->expression, "the order of the rows");
    }
    for (ViewSettings& view : workspace.views) {
        if (view.table == state.id) {
            const std::string owner =
                fmt::format("the {} of {}", lowered(view.kind->title), shortened(view.x.expression.text()));
            view.forEachExpression([&](Expression& expression) { visit(expression, owner); });
        }
        for (LayerSettings& layer : view.layers) {
            if (layer.table == state.id) {
                layer.forEachExpression([&](Expression& expression) { visit(expression, "a layer"); });
            }
        }
    }
}

void followNewName(Workspace& workspace, TableState& state, const std::string& name, const std::string& newName) {
    forEachUse(workspace, state, [&](Expression& use, const std::string&) { use = renamed(use, name, newName); });
    if (state.filter) {
        state.filter->condition = renamed(state.filter->condition, name, newName);
    }
    if (auto look = state.looks.extract(name)) {
        state.looks[newName] = look.mapped();
    }
    std::ranges::replace(state.sheet.first, name, newName);
    std::ranges::replace(state.sheet.hidden, name, newName);
}

} // namespace milliard
