#include "core/engine/derived/made_columns.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/expr/scope.h"

#include <set>

namespace milliard {

std::vector<ColumnInfo> extractedColumns(const Extract& extract) {
    std::vector<ColumnInfo> columns;
    const Scope scope(extract.table->info());
    for (const Definition& definition : extract.columns) {
        ColumnInfo& column = columns.emplace_back(scope.describe(definition.expression));
        column.name = definition.name;
        column.isRagged = false;
        column.revision = 0;
    }
    return columns;
}

std::vector<ColumnInfo> pairedColumns(std::vector<ColumnInfo> left, const std::vector<ColumnInfo>& right) {
    const auto namesOf = [](const std::vector<ColumnInfo>& columns) {
        std::set<std::string> names;
        for (const ColumnInfo& column : columns) {
            names.insert(lowered(column.name));
        }
        return names;
    };
    const std::set<std::string> leftNames = namesOf(left);
    const std::set<std::string> rightNames = namesOf(right);
    for (ColumnInfo& column : left) {
        column.name += rightNames.contains(lowered(column.name)) ? "_1" : "";
    }
    for (const ColumnInfo& column : right) {
        left.emplace_back(column).name += leftNames.contains(lowered(column.name)) ? "_2" : "";
    }
    return left;
}

std::vector<ColumnInfo> stackedColumns(const Stacking& stacking) {
    std::vector<ColumnInfo> stacked =
        stacking.parts.empty() ? std::vector<ColumnInfo>() : extractedColumns(stacking.parts[0]);
    std::vector<bool> isTyped(stacked.size());
    for (const Extract& part : stacking.parts) {
        const std::vector<ColumnInfo> columns = extractedColumns(part);
        for (std::size_t index = 0; index < std::max(columns.size(), stacked.size()); ++index) {
            if (columns.size() != stacked.size()) {
                fail("tables with different numbers of columns cannot be stacked");
            }
            const ColumnInfo& column = columns[index];
            const bool isNull = part.columns[index].expression == Expression();
            if (!isNull && !isTyped[index] && (&part == stacking.parts.data() || !column.isArray())) {
                stacked[index] = column;
                isTyped[index] = true;
            }
            if (column.shape != stacked[index].shape ||
                (!isNull && (column.type != stacked[index].type || column.timeUnit != stacked[index].timeUnit))) {
                fail("the column {} cannot be both {} and {}", quotedName(column.name), stacked[index].fullTypeName(),
                     column.fullTypeName());
            }
            stacked[index].mayHoldNulls = true;
            stacked[index].isBlank = false;
        }
    }
    return stacked;
}

} // namespace milliard
