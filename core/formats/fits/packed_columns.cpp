#include "core/formats/fits/packed_columns.h"

#include "core/base/error.h"
#include "core/table/byte_order.h"

#include <algorithm>

namespace milliard::fits {

ColumnPtr logicals(ColumnPtr letters) {
    return columnOf([letters = std::move(letters)](RowRange rows, ChunkBuffer& buffer) {
        ChunkBuffer scratch;
        const std::span<const std::uint8_t> stored = letters->read(rows, scratch).values<std::uint8_t>();
        std::uint8_t* values = buffer.values<std::uint8_t>(stored.size()).data();
        std::uint8_t* nulls = buffer.nulls(stored.size()).data();
        std::ranges::transform(stored, values, [](std::uint8_t letter) { return letter == 'T'; });
        std::ranges::transform(stored, nulls, [](std::uint8_t letter) { return letter != 'T' && letter != 'F'; });
        return Chunk{DataType::Bool, stored.size(), values, unionOfBytes(nulls, stored.size()) != 0 ? nulls : nullptr};
    });
}

ColumnPtr mappedBits(MappedFilePtr file, const CellLayout& layout) {
    const std::size_t width = layout.valuesPerRow;
    const std::uint64_t stride = layout.stride != 0 ? 8 * layout.stride : width;
    const std::uint64_t bits = layout.rows > 0 ? static_cast<std::uint64_t>(layout.rows - 1) * stride + width : 0;
    const std::string_view bytes = file->slice(layout.offset, (bits + 7) / 8);
    return columnOf([file = std::move(file), bytes, width, stride](RowRange rows, ChunkBuffer& buffer) {
        const std::span<std::uint8_t> values = buffer.values<std::uint8_t>(rows.count * width);
        for (std::size_t index = 0; index < values.size(); ++index) {
            values[index] =
                bitAt(bytes, static_cast<std::uint64_t>(rows.rowAt(index / width)) * stride + index % width);
        }
        return Chunk{DataType::Bool, values.size(), values.data()};
    });
}

std::vector<HeapCells::Cell> HeapCells::read(RowRange rows) const {
    ChunkBuffer scratch;
    const Chunk pairs = descriptors->read(rows, scratch);
    const auto number = [&](std::size_t index) -> std::uint64_t {
        return pairs.type == DataType::UInt32 ? pairs.values<std::uint32_t>()[index]
                                              : pairs.values<std::uint64_t>()[index];
    };
    std::vector<Cell> cells(rows.count);
    for (std::size_t row = 0; row < rows.count; ++row) {
        const std::uint64_t elements = number(2 * row);
        const std::uint64_t offset = elements > 0 ? number(2 * row + 1) : 0;
        if (offset > heap.size() || elements > (heap.size() - offset) * 8 / bitsPerElement) {
            fail("{} is damaged or truncated: the cell in row {} lies outside the heap", place, rows.rowAt(row));
        }
        cells[row] = {elements, heap.substr(offset, (elements * bitsPerElement + 7) / 8)};
    }
    return cells;
}

std::uint64_t HeapCells::findLongest(std::int64_t rows) const {
    constexpr std::int64_t rowsAtOnce = 8192;
    std::uint64_t longest = 0;
    for (std::int64_t first = 0; first < rows; first += rowsAtOnce) {
        for (const Cell& cell : read({first, static_cast<std::size_t>(std::min(rowsAtOnce, rows - first))})) {
            longest = std::max(longest, cell.elements);
        }
    }
    return longest;
}

ColumnPtr heapText(HeapCells cells) {
    return columnOf([cells = std::move(cells)](RowRange rows, ChunkBuffer& buffer) {
        const std::span<std::string_view> texts = buffer.values<std::string_view>(rows.count);
        std::ranges::transform(cells.read(rows), texts.begin(), withoutPadding, &HeapCells::Cell::bytes);
        std::uint8_t* nulls = buffer.nulls(rows.count).data();
        std::ranges::transform(texts, nulls, [](std::string_view text) { return text.empty(); });
        return Chunk::of(texts, nulls);
    });
}

ColumnPtr heapNumbers(HeapCells cells, DataType type, std::size_t length) {
    return columnOf([cells = std::move(cells), type, length](RowRange rows, ChunkBuffer& buffer) {
        return visitType(type, [&]<class T>(T) {
            const std::span<T> values = buffer.values<T>(rows.count * length);
            const std::span<std::uint8_t> nulls = buffer.nulls(values.size());
            std::ranges::fill(values, nullValue<T>());
            std::ranges::fill(nulls, 1);
            std::size_t first = 0;
            for (const auto [elements, bytes] : cells.read(rows)) {
                const std::size_t count = type == DataType::Bool ? elements : bytes.size() / sizeof(T);
                if (count > length) {
                    fail("{} is damaged: a cell is longer than its TFORM says that any is", cells.place);
                }
                if constexpr (std::is_arithmetic_v<T>) {
                    for (std::size_t index = 0; index < count; ++index) {
                        values[first + index] =
                            type == DataType::Bool ? bitAt(bytes, index) : loadBigEndian<T>(&bytes[index * sizeof(T)]);
                    }
                }
                std::fill_n(&nulls[first], count, 0);
                first += length;
            }
            return Chunk{type, values.size(), values.data(), isFloat(type) ? nullptr : nulls.data()};
        });
    });
}

} // namespace milliard::fits
