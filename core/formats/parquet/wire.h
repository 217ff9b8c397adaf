#pragma once

#include "core/table/schema.h"

// What passes through the pipe between Milliard and milliard-parquet, in either direction: a version, a TableInfo, and
// then batches, of which one without rows is the last. Both programs compile this header, so it needs no library.
namespace milliard::parquet {

inline constexpr std::uint64_t wireVersion = 0x4d494c4c'00000001;

/// The rows of one readable column in a batch.
struct WireColumn {
    /// Of an array column: the number of values in each cell.
    std::vector<std::uint64_t> lengths;
    /// For each value.
    std::vector<std::uint8_t> nulls;
    /// As they lie in memory, or strings joined together.
    std::vector<char> values;
    /// Of strings: where each begins, and where the last ends.
    std::vector<std::int64_t> bounds;
};

struct WireBatch {
    std::uint64_t rows = 0;
    std::vector<WireColumn> columns;
};

// `pipe(bytes, count)` either sends those bytes or fills them, so each of these does both.

template <class Pipe, class T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T>
void transfer(Pipe& pipe, T& number) {
    pipe(&number, sizeof number);
}

template <class Pipe, class List>
    requires requires(List list) { list.resize(0); }
void transfer(Pipe& pipe, List& list) {
    std::uint64_t size = list.size();
    transfer(pipe, size);
    list.resize(size);
    if constexpr (std::is_arithmetic_v<typename List::value_type>) {
        pipe(list.data(), size * sizeof(typename List::value_type));
    } else {
        for (auto& item : list) {
            transfer(pipe, item);
        }
    }
}

template <class Pipe>
void transfer(Pipe& pipe, TableInfo& table);

template <class Pipe, class... Parts>
void transferAll(Pipe& pipe, Parts&... parts) {
    (transfer(pipe, parts), ...);
}

template <class Pipe>
void transfer(Pipe& pipe, TableInfo& table) {
    std::uint64_t entries = table.header.size();
    std::uint64_t columns = table.columns.size();
    transferAll(pipe, table.rows, entries, columns);
    table.header.resize(entries);
    table.columns.resize(columns);
    for (HeaderEntry& entry : table.header) {
        transferAll(pipe, entry.key, entry.value);
    }
    for (ColumnInfo& column : table.columns) {
        transferAll(pipe, column.name, column.type, column.unit, column.ucd, column.description, column.shape,
                    column.timeUnit, column.isRagged, column.unreadableBecause);
    }
}

template <class Pipe>
void transfer(Pipe& pipe, WireColumn& column) {
    transferAll(pipe, column.lengths, column.nulls, column.values, column.bounds);
}

template <class Pipe>
void transfer(Pipe& pipe, WireBatch& batch) {
    transferAll(pipe, batch.rows, batch.columns);
}

} // namespace milliard::parquet
