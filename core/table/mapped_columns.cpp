#include "core/table/mapped_columns.h"

#include "core/base/error.h"
#include "core/table/byte_order.h"
#include "core/table/stored_numbers.h"

#include <algorithm>

namespace milliard {
namespace {

/// A CellLayout that has been checked against its file.
class Cells {
public:
    Cells(MappedFilePtr file, const CellLayout& layout, std::size_t valueBytes)
        : m_file(std::move(file)), m_valuesPerRow(layout.valuesPerRow), m_valueBytes(valueBytes),
          m_stride(layout.stride != 0 ? layout.stride : valueBytes * m_valuesPerRow) {
        if (layout.rows > 0) {
            const auto rowsBeforeLast = static_cast<std::uint64_t>(layout.rows - 1);
            const std::size_t lastRow = m_file->slice(layout.offset, rowsBeforeLast, m_stride).size();
            m_file->slice(layout.offset + lastRow, m_valuesPerRow, valueBytes);
            m_first = m_file->bytes().data() + layout.offset;
        }
    }

    const char* row(std::int64_t number) const { return m_first + static_cast<std::size_t>(number) * m_stride; }
    std::size_t stride() const { return m_stride; }
    std::size_t valuesIn(RowRange rows) const { return rows.count * m_valuesPerRow; }
    bool arePacked(RowRange rows) const { return rows.picks == nullptr && m_stride == m_valueBytes * m_valuesPerRow; }
    bool areAligned() const { return reinterpret_cast<std::uintptr_t>(m_first) % m_valueBytes == 0; }

    /// Stores `decode(address)` for every value of `rows`.
    template <class T, class Decode>
    void decodeInto(T* to, RowRange rows, Decode decode) const {
        // Local copies, since stores through `to` might otherwise change the members.
        const char* from = row(rows.first);
        const std::size_t stride = m_stride;
        const std::size_t valuesPerRow = m_valuesPerRow;
        const std::size_t valueBytes = m_valueBytes;
        if (valuesPerRow == 1 && rows.picks == nullptr) {
            for (std::size_t index = 0; index < rows.count; ++index) {
                to[index] = decode(from + index * stride);
            }
        } else if (valuesPerRow == 1) {
            constexpr std::size_t ahead = 64;
            for (const std::uint32_t pick : std::span(rows.picks, std::min(ahead, rows.count))) {
                __builtin_prefetch(from + pick * stride);
            }
            for (std::size_t index = 0; index < rows.count; ++index) {
                __builtin_prefetch(from + rows.picks[std::min(index + ahead, rows.count - 1)] * stride);
                to[index] = decode(from + rows.picks[index] * stride);
            }
        } else {
            for (std::size_t index = 0; index < rows.count; ++index) {
                const char* cell = row(rows.rowAt(index));
                for (std::size_t element = 0; element < valuesPerRow; ++element) {
                    *to++ = decode(cell + element * valueBytes);
                }
            }
        }
    }

private:
    MappedFilePtr m_file;
    std::size_t m_valuesPerRow;
    std::size_t m_valueBytes;
    std::size_t m_stride;
    const char* m_first = nullptr;
};

template <class T>
class NumberColumn : public StoredNumbers {
public:
    NumberColumn(Cells cells, DataType type, bool swapped)
        : m_cells(std::move(cells)), m_type(type), m_swapped(swapped && sizeof(T) > 1) {}

    Place place() const override { return {m_cells.row(0), m_cells.stride(), m_swapped}; }

    Chunk read(RowRange rows, ChunkBuffer& buffer) const override {
        const std::size_t count = m_cells.valuesIn(rows);
        if (!m_swapped && m_cells.arePacked(rows) && m_cells.areAligned()) {
            return {m_type, count, m_cells.row(rows.first)};
        }
        T* values = buffer.values<T>(count).data();
        if (m_swapped) {
            m_cells.decodeInto(values, rows, [](const char* from) { return loadBigEndian<T>(from); });
        } else if (m_cells.arePacked(rows)) {
            std::copy_n(m_cells.row(rows.first), count * sizeof(T), reinterpret_cast<char*>(values));
        } else {
            m_cells.decodeInto(values, rows, [](const char* from) { return loadUnaligned<T>(from); });
        }
        return {m_type, count, values};
    }

private:
    Cells m_cells;
    DataType m_type;
    bool m_swapped;
};

/// A file may hold any byte for true, but a Chunk only 1.
class BoolColumn : public Column {
public:
    explicit BoolColumn(Cells cells) : m_cells(std::move(cells)) {}

    Chunk read(RowRange rows, ChunkBuffer& buffer) const override {
        const std::size_t count = m_cells.valuesIn(rows);
        const auto* stored = reinterpret_cast<const std::uint8_t*>(m_cells.row(rows.first));
        if (m_cells.arePacked(rows) && unionOfBytes(stored, count) <= 1) {
            return {DataType::Bool, count, stored};
        }
        std::uint8_t* values = buffer.values<std::uint8_t>(count).data();
        m_cells.decodeInto(values, rows, [](const char* from) { return *from != 0; });
        return {DataType::Bool, count, values};
    }

private:
    Cells m_cells;
};

class PaddedTextColumn : public Column {
public:
    PaddedTextColumn(Cells cells, std::size_t width) : m_cells(std::move(cells)), m_width(width) {}

    Chunk read(RowRange rows, ChunkBuffer& buffer) const override {
        const std::span<std::string_view> values = buffer.values<std::string_view>(m_cells.valuesIn(rows));
        m_cells.decodeInto(values.data(), rows, [this](const char* from) { return withoutPadding({from, m_width}); });
        std::uint8_t* nulls = buffer.nulls(values.size()).data();
        std::ranges::transform(values, nulls, [](std::string_view text) { return text.empty(); });
        return Chunk::of(values, unionOfBytes(nulls, values.size()) != 0 ? nulls : nullptr);
    }

private:
    Cells m_cells;
    std::size_t m_width;
};

class JoinedTextColumn : public Column {
public:
    JoinedTextColumn(MappedFilePtr file, std::string_view text, ColumnPtr bounds, std::size_t valuesPerRow)
        : m_file(std::move(file)), m_text(text), m_bounds(std::move(bounds)), m_valuesPerRow(valuesPerRow) {}

    Chunk read(RowRange rows, ChunkBuffer& buffer) const override {
        const std::span<std::string_view> values = buffer.values<std::string_view>(rows.count * m_valuesPerRow);
        ChunkBuffer scratch;
        if (rows.picks == nullptr) {
            readRun(rows.first, values, scratch);
        }
        for (std::size_t index = 0; rows.picks != nullptr && index < rows.count; ++index) {
            readRun(rows.rowAt(index), values.subspan(index * m_valuesPerRow, m_valuesPerRow), scratch);
        }
        return Chunk::of(values);
    }

private:
    void readRun(std::int64_t firstRow, std::span<std::string_view> values, ChunkBuffer& scratch) const {
        const std::int64_t first = firstRow * static_cast<std::int64_t>(m_valuesPerRow);
        const Chunk bounds = m_bounds->read({first, values.size() + 1}, scratch);
        visitType(bounds.type, [&]<class T>(T) {
            if constexpr (std::is_integral_v<T>) {
                cut(bounds.values<std::make_unsigned_t<T>>().data(), firstRow, values);
            }
        });
    }

    template <class Bound>
    void cut(const Bound* bounds, std::int64_t firstRow, std::span<std::string_view> values) const {
        for (std::size_t index = 0; index < values.size(); ++index) {
            const std::uint64_t begin = bounds[index];
            const std::uint64_t end = bounds[index + 1];
            if (begin > end || end > m_text.size()) {
                m_file->checkIntact();
                fail("{} is damaged: the string in row {} lies outside its column's text", m_file->name(),
                     static_cast<std::uint64_t>(firstRow) + index / m_valuesPerRow);
            }
            values[index] = {m_text.data() + begin, end - begin};
        }
    }

    MappedFilePtr m_file;
    std::string_view m_text;
    ColumnPtr m_bounds;
    std::size_t m_valuesPerRow;
};

class ZeroBitsColumn : public Column {
public:
    ZeroBitsColumn(MappedFilePtr file, std::string_view bits) : m_file(std::move(file)), m_bits(bits) {}

    Chunk read(RowRange rows, ChunkBuffer& buffer) const override {
        std::uint8_t* values = buffer.values<std::uint8_t>(rows.count).data();
        const auto* bits = reinterpret_cast<const std::uint8_t*>(m_bits.data());
        for (std::size_t index = 0; index < rows.count; ++index) {
            const auto bit = static_cast<std::size_t>(rows.rowAt(index));
            values[index] = (bits[bit / 8] >> (bit % 8) & 1) == 0;
        }
        return {DataType::Bool, rows.count, values};
    }

private:
    MappedFilePtr m_file;
    std::string_view m_bits;
};

} // namespace

ColumnPtr mappedNumbers(MappedFilePtr file, const CellLayout& layout, DataType type) {
    Cells cells(std::move(file), layout, byteSize(type));
    if (type == DataType::Bool) {
        return std::make_shared<BoolColumn>(std::move(cells));
    }
    return visitType(type, [&]<class T>(T) -> ColumnPtr {
        if constexpr (std::is_arithmetic_v<T>) {
            return std::make_shared<NumberColumn<T>>(std::move(cells), type, layout.bigEndian);
        }
        return nullptr;
    });
}

ColumnPtr mappedPaddedText(MappedFilePtr file, const CellLayout& layout, std::size_t width) {
    return std::make_shared<PaddedTextColumn>(Cells(std::move(file), layout, width), width);
}

ColumnPtr mappedJoinedText(MappedFilePtr file, std::uint64_t textOffset, std::uint64_t textBytes, ColumnPtr bounds,
                           std::size_t valuesPerRow) {
    const std::string_view text = file->slice(textOffset, textBytes);
    return std::make_shared<JoinedTextColumn>(std::move(file), text, std::move(bounds), valuesPerRow);
}

ColumnPtr mappedZeroBits(MappedFilePtr file, std::uint64_t offset, std::int64_t rows) {
    const std::string_view bits = file->slice(offset, static_cast<std::uint64_t>(rows + 7) / 8);
    return std::make_shared<ZeroBitsColumn>(std::move(file), bits);
}

std::string_view withoutPadding(std::string_view text) {
    text = text.substr(0, text.find('\0'));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

} // namespace milliard
