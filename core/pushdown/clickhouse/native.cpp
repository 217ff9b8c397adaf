#include "core/pushdown/clickhouse/native.h"

#include "core/expr/expression.h"
#include "core/pushdown/clickhouse/spelling.h"
#include "core/pushdown/limits.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace milliard::clickhouse {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they come");

/// Past its end it gives nothing, and remembers that.
class Cursor {
public:
    explicit Cursor(std::string_view bytes) : m_rest(bytes) {}

    bool isShort() const { return m_isShort; }
    std::size_t left() const { return m_rest.size(); }

    std::string_view bytes(std::uint64_t count, std::size_t each = 1) {
        m_isShort |= count > m_rest.size() / each;
        const std::string_view taken = m_rest.substr(0, m_isShort ? 0 : count * each);
        m_rest.remove_prefix(taken.size());
        return taken;
    }

    std::uint64_t number() {
        std::uint64_t number = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const std::string_view next = bytes(1);
            const auto byte = static_cast<std::uint8_t>(next.empty() ? 0 : next[0]);
            number |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80) {
                break;
            }
        }
        return number;
    }

    std::string_view text() { return bytes(number()); }

private:
    std::string_view m_rest;
    bool m_isShort = false;
};

/// Nothing if it is not all there, or is no column.
std::optional<Chunk> readColumn(Cursor& cursor, std::size_t rows, ChunkBuffer& buffer) {
    cursor.text();
    const std::string_view spelled = cursor.text();
    const std::string_view plain = unwrapped(spelled, "Nullable");
    const std::optional<DataType> type = typeStoredAs(plain);
    const std::string_view flags = cursor.bytes(plain != spelled ? rows : 0);
    if (!type || cursor.isShort() || rows > cursor.left()) {
        return std::nullopt;
    }
    const std::span<std::uint8_t> nulls = buffer.nulls(flags.size());
    std::ranges::transform(flags, nulls.begin(), [](char flag) -> std::uint8_t { return flag != 0; });
    const Chunk chunk = visitType(*type, [&]<class T>(T) {
        const std::span<T> values = buffer.values<T>(rows);
        if constexpr (std::is_same_v<T, std::string_view>) {
            std::ranges::generate(values, [&] { return cursor.text(); });
        } else {
            std::ranges::copy(cursor.bytes(rows, sizeof(T)), reinterpret_cast<char*>(values.data()));
        }
        for (std::size_t row = 0; std::is_floating_point_v<T> && row < nulls.size(); ++row) {
            values[row] = nulls[row] != 0 ? nullValue<T>() : values[row];
        }
        return Chunk::of(values, isFloat(*type) || nulls.empty() ? nullptr : nulls.data());
    });
    return cursor.isShort() ? std::nullopt : std::optional(chunk);
}

void appendNumber(std::string& bytes, std::uint64_t number) {
    for (; number >= 0x80; number >>= 7) {
        bytes += static_cast<char>(number | 0x80);
    }
    bytes += static_cast<char>(number);
}

void appendText(std::string& bytes, std::string_view text) {
    appendNumber(bytes, text.size());
    bytes += text;
}

template <class Ticks>
void appendTimes(std::string& bytes, const Chunk& times, const BlockWriter::Field& field) {
    for (std::size_t row = 0; row < times.size; ++row) {
        const std::int64_t ticks = times.isNull(row) ? 0 : times.values<std::int64_t>()[row];
        if (!std::in_range<Ticks>(ticks)) {
            fail("{} has a time that ClickHouse's {} cannot hold", quotedName(field.name), field.type);
        }
        bytes.append(reinterpret_cast<const char*>(&ticks), sizeof(Ticks));
    }
}

} // namespace

void BlockReader::add(std::string_view bytes) {
    m_pending += bytes;
    if (m_pending.size() >= m_awaited) {
        readBlocks();
        m_awaited = m_pending.size() + m_pending.size() / 2;
    }
    if (m_pending.size() > limits::sqlBlockBytes) {
        fail("a block of the server's reply is longer than the limit of {} MiB", limits::sqlBlockBytes >> 20);
    }
}

std::string BlockReader::finish() {
    readBlocks();
    return std::move(m_pending);
}

void BlockReader::readBlocks() {
    std::vector<ChunkBuffer> buffers(m_columns);
    for (Cursor cursor(m_pending); cursor.number() == m_columns; cursor = Cursor(m_pending)) {
        const std::uint64_t rows = cursor.number();
        std::vector<Chunk> columns;
        for (ChunkBuffer& buffer : buffers) {
            const std::optional<Chunk> column = readColumn(cursor, rows, buffer);
            if (!column) {
                return;
            }
            columns.push_back(*column);
        }
        if (rows > 0) {
            m_consume(rows, columns);
        }
        m_pending.erase(0, m_pending.size() - cursor.left());
    }
}

void BlockWriter::add(std::size_t rows, std::span<const Chunk> columns) {
    m_rows += rows;
    for (std::size_t place = 0; place < m_fields.size(); ++place) {
        const Field& field = m_fields[place];
        const Chunk& values = columns[place];
        Part& part = m_parts[place];
        const std::string_view type = unwrapped(field.type, "Nullable");
        if (type != field.type) {
            for (std::size_t row = 0; row < rows; ++row) {
                part.nulls += static_cast<char>(values.isNull(row));
            }
        } else if (values.nulls != nullptr && std::memchr(values.nulls, 1, rows) != nullptr) {
            fail("{} has nulls, which the table's {} cannot hold", quotedName(field.name), field.type);
        }
        if (type == "String") {
            for (std::size_t row = 0; row < rows; ++row) {
                appendText(part.values, values.isNull(row) ? "" : values.values<std::string_view>()[row]);
            }
        } else if (type == "Date") {
            appendTimes<std::uint16_t>(part.values, values, field);
        } else if (type == "Date32") {
            appendTimes<std::int32_t>(part.values, values, field);
        } else if (type.starts_with("DateTime") && !digitsOfSeconds(type)) {
            appendTimes<std::uint32_t>(part.values, values, field);
        } else {
            part.values.append(static_cast<const char*>(values.data), rows * byteSize(values.type));
        }
    }
}

std::size_t BlockWriter::bytes() const {
    std::size_t total = 0;
    for (const Part& part : m_parts) {
        total += part.nulls.size() + part.values.size();
    }
    return total;
}

std::string BlockWriter::take() {
    std::string block;
    if (m_rows == 0) {
        return block;
    }
    appendNumber(block, m_fields.size());
    appendNumber(block, std::exchange(m_rows, 0));
    for (std::size_t place = 0; place < m_fields.size(); ++place) {
        appendText(block, m_fields[place].name);
        appendText(block, m_fields[place].type);
        const Part part = std::exchange(m_parts[place], {});
        block += part.nulls;
        block += part.values;
    }
    return block;
}

} // namespace milliard::clickhouse
