#pragma once

#include "core/table/data_type.h"

#include <string>
#include <vector>

namespace milliard {

struct ColumnInfo {
    std::string name;
    /// Of the elements, in an array column.
    DataType type = DataType::Float64;
    std::string unit;
    std::string ucd;
    std::string description;
    /// Empty for a scalar column; otherwise the shape of each cell, slowest axis first.
    std::vector<std::int64_t> shape;
    TimeUnit timeUnit = TimeUnit::Second;
    /// False promises that no value is null, which spares writers a look.
    bool mayHoldNulls = true;
    /// When not empty, the column is listed but cannot be read, and this says why.
    std::string unreadableBecause;
    /// Goes into every cache key that depends on the values, and must change when they do.
    std::uint64_t revision = 0;

    bool isArray() const { return !shape.empty(); }
    bool isReadable() const { return unreadableBecause.empty(); }
    /// A readable scalar of numbers or bools.
    bool isNumeric() const;
    std::size_t valuesPerRow() const;
    /// "array", or the name of the type.
    std::string_view typeName() const;
};

struct HeaderEntry {
    std::string key;
    std::string value;
    std::string comment;
};

/// All that is known of a table without reading a row. Column names are unique.
struct TableInfo {
    std::string name;
    std::int64_t rows = 0;
    std::vector<ColumnInfo> columns;
    std::string description;
    std::vector<HeaderEntry> header;
};

} // namespace milliard
