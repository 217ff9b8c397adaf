#pragma once

#include "core/table/table.h"

namespace milliard {

/// A column that owns its values.
class MemoryColumn : public Column {
public:
    explicit MemoryColumn(const Chunk& values, std::size_t valuesPerRow = 1)
        : m_values(m_storage.copy(values)), m_valuesPerRow(valuesPerRow) {}

    Chunk read(RowRange rows, ChunkBuffer& buffer) const override {
        const std::size_t first = static_cast<std::size_t>(rows.first) * m_valuesPerRow;
        const Chunk run{m_values.type, rows.count * m_valuesPerRow,
                        static_cast<const std::byte*>(m_values.data) + first * byteSize(m_values.type),
                        m_values.nulls != nullptr ? m_values.nulls + first : nullptr};
        return rows.picks != nullptr ? buffer.gather(run, {rows.picks, rows.count}, m_valuesPerRow) : run;
    }

private:
    ChunkBuffer m_storage;
    Chunk m_values;
    std::size_t m_valuesPerRow;
};

} // namespace milliard
