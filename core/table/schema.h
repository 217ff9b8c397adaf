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
    /// The cells differ in length. The first axis of `shape` is the longest's, and nulls fill up the others.
    bool isRagged = false;
    /// True promises that every value is null, so that the type may be no more than a guess.
    bool isBlank = false;
    /// When not empty, the column is listed but cannot be read, and this says why.
    std::string unreadableBecause;
    /// Goes into every cache key that depends on the values, and must change when they do.
    std::uint64_t revision = 0;

    bool isArray() const { return !shape.empty(); }
    bool isReadable() const { return unreadableBecause.empty(); }
    /// A readable scalar of numbers or bools.
    bool isNumeric() const;
    std::size_t valuesPerRow() const;
    /// Of a ragged column: the values for each step along the first axis.
    std::size_t valuesPerStep() const;
    /// Gives a ragged column room for cells of `values` values, or makes it unreadable if padding would cost too much.
    void fitLongestCell(std::uint64_t values, std::int64_t rows);
    /// One value of each cell as a column of its own, named like pos[0]. A scalar column is its own.
    ColumnInfo element(std::size_t index) const;
    /// Such as "float32[3]", or "int16[≤20]" for a ragged column.
    std::string fullTypeName() const;
    /// "array", or the name of the type.
    std::string_view typeName() const;
};

/// An empty name becomes colN, and a repeated one gets _2, _3 and so on. No column loses its name to a made-up one.
void makeNamesUnique(std::vector<ColumnInfo>& columns);

struct HeaderEntry {
    std::string key;
    std::string value;
    std::string comment;
};

/// Where the rows of an export came from.
struct Origin {
    std::string source;
    /// The condition that chose them; empty for all rows.
    std::string selection;
    /// More about them, for a FITS header.
    std::vector<HeaderEntry> keywords;
};

/// All that is known of a table without reading a row. Column names are unique.
struct TableInfo {
    std::string name;
    std::int64_t rows = 0;
    std::vector<ColumnInfo> columns;
    std::string description;
    std::vector<HeaderEntry> header;
    Origin origin;
};

/// Gives `table` the units, UCDs and descriptions that `labels` has for columns of the same names, and its header.
void adoptLabels(TableInfo& table, const TableInfo& labels);

} // namespace milliard
