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
        const Chunk run = m_values.part(first, rows.count * m_valuesPerRow);
        return rows.picks != nullptr ? buffer.gather(run, {rows.picks, rows.count}, m_valuesPerRow) : run;
    }

private:
    ChunkBuffer m_storage;
    Chunk m_values;
    std::size_t m_valuesPerRow;
};

} // namespace milliard
