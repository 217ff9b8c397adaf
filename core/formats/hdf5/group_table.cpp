#include "core/formats/hdf5/group_table.h"

#include "core/formats/hdf5/columns.h"

#include <algorithm>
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
std::vector<const ColumnPlan*> inOrder(const std::vector<NamedPlan>& columns, const std::string& order) {
    std::map<std::string, std::size_t> ranks;
    for (const auto name : std::views::split(order, ',')) {
        ranks.emplace(std::string(name.begin(), name.end()), ranks.size());
    }
    std::multimap<std::size_t, const ColumnPlan*> sorted;
    for (const auto& [storedName, plan] : columns) {
        const auto rank = ranks.find(ranks.contains(plan.info.name) ? plan.info.name : storedName);
        sorted.emplace(rank != ranks.end() ? rank->second : ranks.size(), &plan);
    }
    std::vector<const ColumnPlan*> plans;
    for (const auto& [rank, plan] : sorted) {
        plans.push_back(plan);
    }
    return plans;
}

/// The length that most readable columns have, and the greater of two that are as common.
std::int64_t commonLength(const std::vector<const ColumnPlan*>& plans) {
    std::map<std::int64_t, int> votes{{0, 0}};
    for (const ColumnPlan* plan : plans) {
        votes[plan->rows] += plan->info.isReadable() ? 1 : 0;
    }
    const auto byVotes = [](const auto& length) { return std::pair(length.second, length.first); };
    return std::ranges::max_element(votes, {}, byVotes)->first;
}

void describe(TableInfo& info, const Handle& group) {
    for (const std::string& key : attributeNames(group)) {
        std::string value = textAttribute(group, key);
        if (key == "description") {
            info.description = std::move(value);
        } else if (!value.empty() && key != "type" && key != "column_order") {
            info.header.push_back({key, std::move(value)});
        }
    }
}

Table assemble(const Handle& group, const std::vector<const ColumnPlan*>& plans, const MappedFilePtr& file,
               const Progress& progress) {
    Table table;
    describe(table.info, group);
    table.info.rows = commonLength(plans);
    Opening opening{file};
    for (const ColumnPlan* plan : plans) {
        const auto done = static_cast<double>(table.columns.size());
        const auto all = static_cast<double>(plans.size());
        opening.progress = progress.part(done / all, (done + 1) / all);
        ColumnInfo& info = table.info.columns.emplace_back(plan->info);
        if (info.isReadable() && plan->rows != table.info.rows) {
            info.unreadableBecause = fmt::format("it has {} rows, and the table {}", plan->rows, table.info.rows);
        }
        table.columns.push_back(info.isReadable() ? plan->open(opening) : nullptr);
    }
    table.checkIntact = [file, cacheChecks = std::move(opening.cacheChecks)] {
        file->checkIntact();
        for (const std::function<void()>& checkEntry : cacheChecks) {
            checkEntry();
        }
    };
    return table;
}

} // namespace

bool isVaexTable(const Handle& group, const std::vector<Member>& members) {
    return hasGroup(members, "columns") &&
           std::ranges::any_of(membersOf(openMember(group, "columns")), &Member::isGroup);
}

Table openVaexTable(const Handle& group, const MappedFilePtr& file, const Progress& progress) {
    const Handle columnGroup = openMember(group, "columns");
    std::vector<NamedPlan> columns;
    for (const Member& member : membersOf(columnGroup)) {
        columns.push_back({member.name, member.isGroup
                                            ? vaexColumn(openMember(columnGroup, member.name), member.name)
                                            : datasetColumn(Dataset(columnGroup, member.name), member.name)});
    }
    return assemble(group, inOrder(columns, textAttribute(columnGroup, "column_order")), file, progress);
}

Table openPlainTable(const Handle& group, const std::vector<std::string>& datasets, const MappedFilePtr& file,
                     const Progress& progress) {
    std::vector<NamedPlan> columns;
    columns.reserve(datasets.size());
    for (const std::string& name : datasets) {
        columns.push_back({name, datasetColumn(Dataset(group, name), name)});
    }
    return assemble(group, inOrder(columns, textAttribute(group, "column_order")), file, progress);
}

} // namespace milliard::hdf5
