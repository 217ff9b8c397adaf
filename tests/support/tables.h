#pragma once

#include "core/table/memory_column.h"
#include "core/table/value.h"

namespace milliard::test {

/// Builds a small table in memory, a column at a time.
class TableBuilder {
public:
    TableBuilder& add(ColumnInfo info, const Chunk& values);

    template <class T>
    TableBuilder& add(std::string name, const std::vector<T>& values, const std::vector<std::uint8_t>& nulls = {}) {
        return add({std::move(name), dataTypeOf<T>()},
                   Chunk::of(std::span(values), nulls.empty() ? nullptr : nulls.data()));
    }

    std::shared_ptr<const Table> build() const { return std::make_shared<Table>(m_table); }

private:
    Table m_table;
};

/// Every value of a column, as text joined by blanks: "1 null 2.5".
std::string columnText(const Table& table, std::string_view name);

/// The message of the Error that `action` throws, or "no error".
std::string errorOf(const std::function<void()>& action);

} // namespace milliard::test
