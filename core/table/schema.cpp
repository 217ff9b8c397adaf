#include "core/table/schema.h"

#include "core/base/limits.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <set>

namespace milliard {

bool ColumnInfo::isNumeric() const {
    return isReadable() && !isArray() && type != DataType::String && type != DataType::Time;
}

std::size_t ColumnInfo::valuesPerRow() const {
    return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<std::size_t>());
}

std::size_t ColumnInfo::valuesPerStep() const {
    return std::accumulate(shape.begin() + 1, shape.end(), std::size_t{1}, std::multiplies<std::size_t>());
}

void ColumnInfo::fitLongestCell(std::uint64_t values, std::int64_t rows) {
    constexpr std::int64_t rowsReadAtOnce = 8192;
    const auto paddedCells = static_cast<std::uint64_t>(std::clamp<std::int64_t>(rows, 1, rowsReadAtOnce));
    const std::uint64_t most = std::min(limits::cellBytes, limits::paddedBytes / paddedCells) / byteSize(type);
    if (values > most) {
        unreadableBecause = fmt::format("its longest cell has {} values, and the limit is {}", values, most);
    }
    const std::uint64_t steps = (std::min(values, most) + valuesPerStep() - 1) / valuesPerStep();
    shape.front() = std::max<std::int64_t>(static_cast<std::int64_t>(steps), 1);
}

ColumnInfo ColumnInfo::element(std::size_t index) const {
    ColumnInfo scalar = *this;
    scalar.name += isArray() ? fmt::format("[{}]", index) : "";
    scalar.shape.clear();
    scalar.isRagged = false;
    return scalar;
}

std::string ColumnInfo::fullTypeName() const {
    const std::string axes = isArray() ? fmt::format("[{}{}]", isRagged ? "≤" : "", fmt::join(shape, ",")) : "";
    return std::string(milliard::typeName(type)) + axes;
}

std::string_view ColumnInfo::typeName() const {
    return isArray() ? "array" : milliard::typeName(type);
}

void makeNamesUnique(std::vector<ColumnInfo>& columns) {
    std::set<std::string> taken;
    std::vector<std::size_t> toRename;
    for (std::size_t index = 0; index < columns.size(); ++index) {
        if (columns[index].name.empty() || !taken.insert(columns[index].name).second) {
            toRename.push_back(index);
        }
    }
    std::map<std::string, int> copies;
    for (const std::size_t index : toRename) {
        std::string& name = columns[index].name;
        const std::string stem = name.empty() ? fmt::format("col{}", index + 1) : name;
        name = stem;
        while (!taken.insert(name).second) {
            name = fmt::format("{}_{}", stem, ++copies[stem] + 1);
        }
    }
}

void adoptLabels(TableInfo& table, const TableInfo& labels) {
    std::map<std::string_view, const ColumnInfo*> byName;
    for (const ColumnInfo& label : labels.columns) {
        byName.emplace(label.name, &label);
    }
    const auto adopt = [](std::string& own, const std::string& other) { own = other.empty() ? own : other; };
    for (ColumnInfo& column : table.columns) {
        if (const auto found = byName.find(column.name); found != byName.end()) {
            adopt(column.unit, found->second->unit);
            adopt(column.ucd, found->second->ucd);
            adopt(column.description, found->second->description);
        }
    }
    adopt(table.description, labels.description);
    table.header.insert(table.header.end(), labels.header.begin(), labels.header.end());
}

} // namespace milliard
