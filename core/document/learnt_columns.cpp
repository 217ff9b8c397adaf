#include "core/document/learnt_columns.h"

#include "core/base/text.h"
#include "core/document/column_roles.h"
#include "core/document/first_views.h"
#include "core/engine/derived/learning/learning.h"

#include <algorithm>
#include <ranges>

namespace milliard {
namespace {

/// What the column of that name shows; null unless it was learnt.
TableRef learntBehind(const TableState& table, const std::string& name) {
    const auto column = std::ranges::find(table.virtualColumns, name, &Definition::name);
    const auto annex = std::ranges::find_if(table.annexes, [&](const Guest& each) {
        return column != table.virtualColumns.end() && !each.pairs &&
               column->expression == Expression::named(each.name);
    });
    return annex != table.annexes.end() ? annex->source : nullptr;
}

/// Of a label and its probability, the first that is taken by anything but an earlier such pair.
std::optional<std::string> nameInTheWay(const TableState& table, const std::string& name) {
    const TableRef earlier = learntBehind(table, name);
    for (const std::string& each : {name, name + "_probability"}) {
        if (std::ranges::count(table.scope().names(), each) > 0 && (!earlier || learntBehind(table, each) != earlier)) {
            return each;
        }
    }
    return std::nullopt;
}

} // namespace

Learning learningOn(const TableState& table, std::string_view selection, Learning settings) {
    if (!table.stored->abilities().isHere) {
        fail("{} is not on this machine, so it cannot be learnt from; copy the rows that you need", table.title);
    }
    const Scope scope = table.scope();
    for (Expression& feature : settings.features) {
        feature = scope.resolve(feature);
    }
    std::vector<Expression> used = settings.features;
    if (settings.classes) {
        settings.classes = used.emplace_back(scope.resolve(*settings.classes));
    }
    settings.where = table.whereIn(selection);
    used.push_back(settings.where.value_or(Expression()));
    const auto uses = [&](auto test) { return std::ranges::any_of(used, std::bind_front(test, &table)); };
    settings.table = uses(&TableState::usesGuests)    ? table.table
                     : uses(&TableState::usesAnnexes) ? table.annexed
                                                      : table.stored;
    learntColumns(settings);
    return settings;
}

void learnFromSelections(Learning& settings, const TableState& table, const std::vector<std::string>& selections) {
    if (selections.size() == 1) {
        settings.background = selections[0] == "other" ? "rest" : "other";
    }
    Expression classes = settings.background ? Expression::literal(*settings.background) : Expression();
    for (const std::string& name : std::views::reverse(selections)) {
        if (table.findSelection(name) == nullptr) {
            fail("{} has no selection {}", table.title, quotedName(name));
        }
        classes = Expression::call("if", {Expression::named(name), Expression::literal(name), classes});
    }
    settings.classes = classes;
}

std::string usualLearntName(const TableState& table, const Learning& learning) {
    const std::string stem = learning.classifies() ? "class" : "cluster";
    std::string name = stem;
    for (int number = 2; nameInTheWay(table, name); ++number) {
        name = stem + std::to_string(number);
    }
    return name;
}

const Learning* learningBehind(const TableState& table, const std::string& name) {
    const TableRef learnt = learntBehind(table, name);
    return learnt ? Derivation::of<Learning>(*learnt) : nullptr;
}

void requireFreeForLearning(const TableState& table, const std::string& name) {
    if (trimmed(name).empty()) {
        fail("a name cannot be empty");
    }
    if (const std::optional<std::string> taken = nameInTheWay(table, name)) {
        fail("there is already a column or selection named {}", quotedName(*taken));
    }
}

std::vector<std::string> learntNames(const Learning& learning, const std::string& name) {
    return learning.method == Learning::Method::KMeans ? std::vector{name} : std::vector{name, name + "_probability"};
}

void addLearntColumns(TableState& table, const TableRef& learnt, const std::string& name) {
    const Learning& learning = *Derivation::of<Learning>(*learnt);
    requireFreeForLearning(table, name);
    const std::string method(methodNames.at(static_cast<std::size_t>(learning.method)));
    // Whatever uses the probabilities of an earlier method goes on working, even with those of k-means, which are
    // all 1.
    for (const std::string& shown :
         learntNames(learntBehind(table, name + "_probability") ? Learning() : learning, name)) {
        const std::string& source = learnt->info().columns[shown == name ? 0 : 1].name;
        const Definition column{shown, table.addAnnex({.name = fmt::format("{} {}", method, source),
                                                       .source = learnt,
                                                       .condition = Expression::named(source)})};
        if (const auto earlier = std::ranges::find(table.virtualColumns, shown, &Definition::name);
            earlier != table.virtualColumns.end()) {
            *earlier = column;
        } else {
            table.virtualColumns.push_back(column);
        }
    }
}

std::vector<ViewSettings> viewsOfLearnt(const TableState& table, const std::string& name,
                                        const std::vector<Expression>& features) {
    const Scope scope = table.scope();
    const Expression labels = Expression::named(name);
    const auto playing = [&](Role role, std::size_t otherwise) {
        const auto found = std::ranges::find_if(
            features, [&](const Expression& feature) { return playsRole(scope.describe(feature), role); });
        return found != features.end() ? *found : features[otherwise];
    };
    ViewSettings map = histogramView(scope, features[0]);
    if (features.size() > 1) {
        const Expression x = playing(Role::MotionInRightAscension, 0);
        map = densityView(scope, x, playing(Role::MotionInDeclination, x == features[0] ? 1 : 0));
        if (const DataType type = scope.describe(labels).type; !isFloat(type) && type != DataType::Time) {
            map.density.colourBy({}, labels);
        }
    }
    std::vector views{map, histogramView(scope, labels)};
    for (ViewSettings& view : views) {
        view.table = table.id;
    }
    return views;
}

} // namespace milliard
