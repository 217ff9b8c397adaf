#include "core/base/text.h"
#include "core/formats/hdf5/tables.h"
#include "core/table/joined_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

namespace milliard::hdf5 {
namespace {

struct NamedPlan {
    /// Of the group or dataset, which an alias may hide.
    std::string storedName;
    ColumnPlan plan;
};

/// Columns that `column_order` leaves out follow in name order.
std::vector<ColumnPlan> inOrder(const std::vector<NamedPlan>& columns, const std::string& order) {
    std::map<std::string, std::size_t> ranks;
    for (const auto name : std::views::split(order, ',')) {
        ranks.emplace(std::string(name.begin(), name.end()), ranks.size());
    }
    std::multimap<std::size_t, const ColumnPlan*> sorted;
    for (const auto& [storedName, plan] : columns) {
        const auto rank = ranks.find(ranks.contains(plan.info.name) ? plan.info.name : storedName);
        sorted.emplace(rank != ranks.end() ? rank->second : ranks.size(), &plan);
    }
    std::vector<ColumnPlan> plans;
    plans.reserve(sorted.size());
    for (const auto& [rank, plan] : sorted) {
        plans.push_back(*plan);
    }
    return plans;
}

/// The length that most readable columns have, unless they are only short lists beside far longer ones.
std::int64_t commonLength(const std::vector<ColumnPlan>& plans) {
    std::map<std::int64_t, std::int64_t> votes{{0, 0}};
    for (const ColumnPlan& plan : plans) {
        votes[plan.rows] += plan.info.isReadable() ? 1 : 0;
    }
    const auto byVotes = [](const auto& length) {
        return std::pow(length.second, 2) * static_cast<double>(length.first);
    };
    return std::ranges::max_element(votes, {}, byVotes)->first;
}

} // namespace

TableInfo describeTable(const Handle& object) {
    constexpr std::size_t mostNumbers = 16;
    TableInfo info;
    for (const std::string& key : attributeNames(object)) {
        const std::vector<double> numbers = numbersAttribute(object, key);
        std::string value = numbers.empty() || numbers.size() > mostNumbers
                                ? textAttribute(object, key)
                                : fmt::format("{}", fmt::join(numbers, ", "));
        if (key == "description" || key == "TITLE") {
            info.description = std::move(value);
        } else if (!value.empty() && key != "type" && key != "column_order" && key != "milliard_format" &&
                   !key.starts_with("FIELD_")) {
            info.header.push_back({key, std::move(value)});
        }
    }
    return info;
}

Table assemble(TableInfo info, const std::vector<ColumnPlan>& plans, Opening& opening) {
    Table table{std::move(info)};
    table.info.rows = commonLength(plans);
    const Progress whole = opening.progress;
    for (const ColumnPlan& plan : plans) {
        const auto done = static_cast<double>(table.columns.size());
        const auto all = static_cast<double>(plans.size());
        opening.progress = whole.part(done / all, (done + 1) / all);
        ColumnInfo& column = table.info.columns.emplace_back(plan.info);
        if (column.isReadable() && plan.rows != table.info.rows) {
            column.unreadableBecause = fmt::format("it has {} rows, and the table {}", plan.rows, table.info.rows);
        }
        if (column.isReadable() && plan.openRagged) {
            const OpenedField ragged = plan.openRagged(opening);
            column.shape = ragged.info.shape;
            column.unreadableBecause = ragged.info.unreadableBecause;
            table.columns.push_back(ragged.column);
        } else {
            table.columns.push_back(column.isReadable() ? plan.open(opening) : nullptr);
        }
    }
    return table;
}

bool isVaexTable(const Handle& group, const std::vector<Member>& members) {
    return hasGroup(members, "columns") &&
           std::ranges::any_of(membersOf(openMember(group, "columns")), &Member::isGroup);
}

Table openVaexTable(const Handle& group, Opening& opening) {
    const Handle columnGroup = openMember(group, "columns");
    std::vector<NamedPlan> columns;
    for (const Member& member : membersOf(columnGroup)) {
        columns.push_back({member.name, member.isGroup
                                            ? vaexColumn(openMember(columnGroup, member.name), member.name)
                                            : datasetColumn(Dataset(columnGroup, member.name), member.name)});
    }
    return assemble(describeTable(group), inOrder(columns, textAttribute(columnGroup, "column_order")), opening);
}

std::vector<ColumnPlan> plainColumns(const Handle& group, const std::vector<std::string>& datasets) {
    std::vector<NamedPlan> columns;
    columns.reserve(datasets.size());
    for (const std::string& name : datasets) {
        columns.push_back({name, datasetColumn(Dataset(group, name), name)});
    }
    return inOrder(columns, textAttribute(group, "column_order"));
}

void addGadgetMasses(std::vector<ColumnPlan>& plans, const Handle& root, std::string_view path) {
    constexpr std::string_view stem = "/PartType";
    const auto isMasses = [](const ColumnPlan& plan) { return plan.info.name.starts_with("Mass"); };
    if (!path.starts_with(stem) || std::ranges::any_of(plans, isMasses) || !hasGroup(membersOf(root), "Header")) {
        return;
    }
    const std::vector<double> masses = numbersAttribute(openMember(root, "Header"), "MassTable");
    const std::size_t type = numberIn<std::size_t>(path.substr(stem.size())).value_or(masses.size());
    if (type < masses.size() && masses[type] > 0) {
        plans.push_back({{.name = "Masses", .description = "from the header's MassTable"},
                         commonLength(plans),
                         [mass = masses[type]](Opening&) { return repeated(Chunk::of(std::span(&mass, 1))); }});
    }
}

Table openPandasTable(const Handle& group, Opening& opening) {
    const std::vector<Member> members = membersOf(group);
    std::vector<NamedPlan> columns;
    for (int block = 0; hasDataset(members, fmt::format("block{}_items", block)); ++block) {
        const Dataset values(group, fmt::format("block{}_values", block));
        const ColumnPlan cells = datasetColumn(values, "");
        const std::vector<std::string> names = textsOf(Dataset(group, fmt::format("block{}_items", block)), opening);
        const bool isMatrix =
            cells.info.isReadable() && !cells.info.isRagged && cells.info.valuesPerRow() == names.size();
        const ColumnPtr matrix = isMatrix ? cells.open(opening) : nullptr;
        for (std::size_t place = 0; place < names.size(); ++place) {
            ColumnPlan plan{cells.info.element(place), cells.rows,
                            [=, width = names.size()](Opening&) { return elementOf(matrix, width, place); }};
            plan.info.name = names[place];
            if (!isMatrix && plan.info.isReadable()) {
                plan.info.unreadableBecause = "pandas has stored it as Python objects";
            }
            columns.push_back({names[place], plan});
        }
    }
    const std::vector<std::string> order =
        hasDataset(members, "axis0") ? textsOf(Dataset(group, "axis0"), opening) : std::vector<std::string>();
    std::vector<ColumnPlan> plans = inOrder(columns, fmt::format("{}", fmt::join(order, ",")));
    if (hasDataset(members, "axis1")) {
        plans.push_back(datasetColumn(Dataset(group, "axis1"), "index"));
    }
    return assemble({}, plans, opening);
}

} // namespace milliard::hdf5
