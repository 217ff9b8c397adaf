#include "core/remote/federation/number_rows.h"

#include "core/formats/fits/fits.h"
#include "core/remote/temporary_file.h"

namespace milliard::remote {

void NumberRows::add(ColumnInfo column, Numbers numbers) {
    m_columns.push_back(std::move(numbers));
    const Chunk values = chunkOf(m_columns.size() - 1);
    column.type = values.type;
    column.mayHoldNulls = false;
    m_info.columns.push_back(std::move(column));
    m_info.rows = static_cast<std::int64_t>(values.size);
}

Chunk NumberRows::chunkOf(std::size_t column) const {
    return std::visit([](const auto& numbers) { return Chunk::of(std::span(numbers)); }, m_columns[column]);
}

void NumberRows::read(std::span<const std::size_t> columns, const Consumer& consume, const Progress& progress) const {
    constexpr std::size_t step = 8'192;
    const auto rows = static_cast<std::size_t>(m_info.rows);
    std::vector<Chunk> chunks(columns.size());
    for (std::size_t first = 0; first < rows; first += step) {
        progress.throwIfCancelled();
        const std::size_t count = std::min(step, rows - first);
        std::ranges::transform(columns, chunks.begin(),
                               [&](std::size_t column) { return chunkOf(column).part(first, count); });
        consume(count, chunks);
    }
}

TableRef openRows(Engine& engine, const Executor& executor, const RowSource& rows, const Progress& progress) {
    const TemporaryFile file;
    file.write(*fits::makeWriter(), rows, executor, progress);
    return engine.openFirst(file.path().native(), progress).table;
}

} // namespace milliard::remote
