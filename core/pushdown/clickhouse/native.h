#pragma once

#include "core/formats/row_source.h"

// ClickHouse's format Native: blocks that hold one column after another.
namespace milliard::clickhouse {

class BlockReader {
public:
    BlockReader(std::size_t columns, RowSource::Consumer consume) : m_columns(columns), m_consume(std::move(consume)) {}

    void add(std::string_view bytes);
    /// Returns what was no block, which is how an error comes once rows have been sent.
    std::string finish();

private:
    void readBlocks();

    std::size_t m_columns;
    RowSource::Consumer m_consume;
    std::string m_pending;
    /// A block does not tell its length, so reading is tried again once there is this much.
    std::size_t m_awaited = 0;
};

/// Gathers rows for one block.
class BlockWriter {
public:
    struct Field {
        std::string name;
        /// As the server spells it. It must hold the values as they are, or be the Date or DateTime of a time.
        std::string type;
    };

    explicit BlockWriter(std::vector<Field> fields) : m_fields(std::move(fields)), m_parts(m_fields.size()) {}

    /// Throws Error for a value that its field cannot hold.
    void add(std::size_t rows, std::span<const Chunk> columns);
    std::size_t bytes() const;
    /// Empty without rows. It starts afresh.
    std::string take();

private:
    struct Part {
        std::string nulls;
        std::string values;
    };

    std::vector<Field> m_fields;
    std::vector<Part> m_parts;
    std::size_t m_rows = 0;
};

} // namespace milliard::clickhouse
