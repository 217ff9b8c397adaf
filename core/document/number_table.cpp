#include "core/document/number_table.h"

#include "core/formats/changes.h"
#include "core/table/memory_column.h"

#include <numeric>

namespace milliard {

void NumberTable::add(ColumnInfo column, std::span<const double> values) {
    const bool isWhole = column.type == DataType::Int64;
    const std::vector<std::int64_t> whole(values.begin(), isWhole ? values.end() : values.begin());
    m_table.columns.push_back(
        std::make_shared<MemoryColumn>(isWhole ? Chunk::of(std::span(whole)) : Chunk::of(values)));
    column.mayHoldNulls = !isWhole;
    m_table.info.rows = std::ssize(values);
    m_table.info.columns.push_back(std::move(column));
    makeNamesUnique(m_table.info.columns);
}

void NumberTable::addText(ColumnInfo column, std::span<const std::string> values) {
    const std::vector<std::string_view> views(values.begin(), values.end());
    m_table.columns.push_back(std::make_shared<MemoryColumn>(Chunk::of(std::span(views))));
    m_table.info.rows = std::ssize(values);
    m_table.info.columns.push_back(std::move(column));
}

void NumberTable::write(const std::filesystem::path& file, const Executor& executor, const Progress& progress) const {
    std::vector<std::size_t> all(m_table.columns.size());
    std::iota(all.begin(), all.end(), 0);
    writeTable(*rowsOf(m_table, all), file, IfExists::Replace, executor, progress);
}

} // namespace milliard
