#include "core/table/joined_columns.h"

#include "core/table/memory_column.h"

#include <algorithm>

namespace milliard {
namespace {

/// A Chunk that is filled from others, and owes nothing to them. It is null until then.
class Assembly {
public:
    Assembly(DataType type, std::size_t size, ChunkBuffer& buffer) : m_buffer(buffer), m_chunk{type, size} {
        visitType(type, [&]<class T>(T) {
            const std::span<T> values = buffer.values<T>(size);
            std::ranges::fill(values, nullValue<T>());
            m_chunk.data = m_values = values.data();
        });
        if (!isFloat(type)) {
            m_chunk.nulls = m_nulls = buffer.nulls(size).data();
            std::fill_n(m_nulls, size, 1);
        }
    }

    void put(std::size_t place, const Chunk& from) {
        visitType(from.type, [&]<class T>(T) {
            T* to = static_cast<T*>(m_values) + place;
            if constexpr (std::is_same_v<T, std::string_view>) {
                std::ranges::transform(from.values<T>(), to, [this](T text) { return m_buffer.keep(text); });
            } else {
                std::ranges::copy(from.values<T>(), to);
            }
        });
        if (m_nulls != nullptr && from.nulls != nullptr) {
            std::copy_n(from.nulls, from.size, m_nulls + place);
        } else if (m_nulls != nullptr) {
            std::fill_n(m_nulls + place, from.size, 0);
        }
    }

    const Chunk& chunk() const { return m_chunk; }

private:
    ChunkBuffer& m_buffer;
    Chunk m_chunk;
    void* m_values = nullptr;
    std::uint8_t* m_nulls = nullptr;
};

class ConcatenatedColumn : public Column {
public:
    ConcatenatedColumn(std::vector<ColumnPart> parts, DataType type, std::size_t valuesPerRow)
        : m_parts(std::move(parts)), m_type(type), m_valuesPerRow(valuesPerRow) {
        for (const ColumnPart& part : m_parts) {
            m_starts.push_back(m_starts.back() + part.rows);
        }
    }

    Chunk read(RowRange rows, ChunkBuffer& buffer) const override {
        std::vector<std::uint32_t> picks;
        if (rows.count > 0) {
            if (const auto [part, run] = runFrom(rows, 0, picks); run.count == rows.count) {
                return part->read(run, buffer);
            }
        }
        Assembly whole(m_type, rows.count * m_valuesPerRow, buffer);
        ChunkBuffer scratch;
        for (std::size_t done = 0; done < rows.count;) {
            const auto [part, run] = runFrom(rows, done, picks);
            whole.put(done * m_valuesPerRow, part->read(run, scratch));
            done += run.count;
        }
        return whole.chunk();
    }

private:
    /// As many of `rows` from `index` on as lie in one part, by that part's numbers. `picks` is room for theirs.
    std::pair<const Column*, RowRange> runFrom(RowRange rows, std::size_t index,
                                               std::vector<std::uint32_t>& picks) const {
        const auto after = std::ranges::upper_bound(m_starts, rows.rowAt(index));
        const Column* part = m_parts[static_cast<std::size_t>(after - m_starts.begin() - 1)].column.get();
        const std::int64_t start = after[-1];
        if (rows.picks == nullptr) {
            const auto left = static_cast<std::size_t>(*after - rows.rowAt(index));
            return {part, {rows.rowAt(index) - start, std::min(rows.count - index, left)}};
        }
        const std::int64_t first = std::max(rows.first, start);
        picks.clear();
        for (; index < rows.count && rows.rowAt(index) >= start && rows.rowAt(index) < *after; ++index) {
            picks.push_back(static_cast<std::uint32_t>(rows.rowAt(index) - first));
        }
        return {part, {first - start, picks.size(), picks.data()}};
    }

    std::vector<ColumnPart> m_parts;
    /// And the end of the last.
    std::vector<std::int64_t> m_starts{0};
    DataType m_type;
    std::size_t m_valuesPerRow;
};

} // namespace

ColumnPtr concatenated(std::vector<ColumnPart> parts, DataType type, std::size_t valuesPerRow) {
    if (parts.size() == 1) {
        return parts.front().column;
    }
    return std::make_shared<ConcatenatedColumn>(std::move(parts), type, valuesPerRow);
}

ColumnPtr padded(ColumnPtr cells, std::size_t from, std::size_t to) {
    return columnOf([cells = std::move(cells), from, to](RowRange rows, ChunkBuffer& buffer) {
        ChunkBuffer scratch;
        const Chunk narrow = cells->read(rows, scratch);
        Assembly wide(narrow.type, rows.count * to, buffer);
        for (std::size_t row = 0; row < rows.count; ++row) {
            wide.put(row * to, narrow.part(row * from, from));
        }
        return wide.chunk();
    });
}

ColumnPtr elementOf(ColumnPtr cells, std::size_t valuesPerRow, std::size_t place) {
    return columnOf([cells = std::move(cells), valuesPerRow, place](RowRange rows, ChunkBuffer& buffer) {
        ChunkBuffer scratch;
        const Chunk all = cells->read(rows, scratch);
        std::vector<std::uint32_t> places(rows.count);
        for (std::size_t row = 0; row < rows.count; ++row) {
            places[row] = static_cast<std::uint32_t>(row * valuesPerRow + place);
        }
        return buffer.gather(all, places);
    });
}

ColumnPtr repeated(const Chunk& value) {
    return columnOf([one = std::make_shared<MemoryColumn>(value)](RowRange rows, ChunkBuffer& buffer) {
        const std::vector<std::uint32_t> zeros(rows.count + 1);
        return one->read({0, rows.count, zeros.data()}, buffer);
    });
}

ColumnPtr allNull(DataType type, std::size_t valuesPerRow) {
    return columnOf([type, valuesPerRow](RowRange rows, ChunkBuffer& buffer) {
        return Assembly(type, rows.count * valuesPerRow, buffer).chunk();
    });
}

} // namespace milliard
