#include "tests/support/tables.h"

#include "core/base/error.h"

#include <algorithm>

namespace milliard::test {

TableBuilder& TableBuilder::add(ColumnInfo info, const Chunk& values) {
    Chunk typed = values;
    typed.type = info.type;
    m_table.info.rows = static_cast<std::int64_t>(values.size / info.valuesPerRow());
    m_table.columns.push_back(std::make_shared<MemoryColumn>(typed, info.valuesPerRow()));
    m_table.info.columns.push_back(std::move(info));
    return *this;
}

std::string columnText(const Table& table, std::string_view name) {
    const auto place = std::ranges::find(table.info.columns, name, &ColumnInfo::name) - table.info.columns.begin();
    ChunkBuffer buffer;
    const Chunk chunk = table.columns.at(place)->read({0, static_cast<std::size_t>(table.info.rows)}, buffer);
    std::string text;
    for (std::size_t index = 0; index < chunk.size; ++index) {
        text += (index == 0 ? "" : " ") + toText(valueAt(chunk, index));
    }
    return text;
}

std::string errorOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

} // namespace milliard::test
