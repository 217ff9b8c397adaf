#include "core/formats/hdf5/field_decoder.h"

#include "core/table/byte_order.h"
#include "core/table/mapped_columns.h"

namespace milliard::hdf5 {

FieldDecoder::FieldDecoder(const Field& field, std::size_t rowBytes)
    : m_field(field), m_rowBytes(rowBytes), m_valueBytes(field.valueBytes()), m_isVariableText(field.isVariableText()),
      m_isNative(m_valueBytes == 1 || (field.isPlain() && !field.isBigEndian())), m_cells(field.info) {}

Chunk FieldDecoder::decode(const char* rows, std::size_t count) {
    const char* from = rows + m_field.offset;
    if (m_field.info.isRagged) {
        return raggedCells(from, count);
    }
    const std::size_t width = m_field.info.valuesPerRow();
    return m_field.info.type == DataType::String ? texts(from, count) : numbers(from, count * width, width, m_rowBytes);
}

Chunk FieldDecoder::numbers(const char* from, std::size_t count, std::size_t run, std::size_t stride) {
    const DataType type = m_field.info.type;
    const std::size_t runBytes = run * m_valueBytes;
    if (m_isNative && m_valueBytes == byteSize(type) && runBytes == stride) {
        return {type, count, from};
    }
    char* values = m_buffer.values<char>(count * std::max(m_valueBytes, byteSize(type))).data();
    for (std::size_t index = 0; index * run < count; ++index) {
        std::memcpy(values + index * runBytes, from + index * stride, runBytes);
    }
    if (!m_isNative || m_valueBytes != byteSize(type)) {
        const auto lock = lockLibrary();
        check(H5Tconvert(m_field.type, memoryType(type), count, values, nullptr, H5P_DEFAULT));
    }
    return {type, count, values};
}

Chunk FieldDecoder::texts(const char* from, std::size_t rows) {
    const std::size_t width = m_field.info.valuesPerRow();
    const std::span<std::string_view> values = m_buffer.values<std::string_view>(rows * width);
    const std::span<std::uint8_t> nulls = m_buffer.nulls(values.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        const char* stored = from + index / width * m_rowBytes + index % width * m_valueBytes;
        const char* allocated = m_isVariableText ? loadUnaligned<const char*>(stored) : nullptr;
        values[index] = !m_isVariableText      ? withoutPadding({stored, m_valueBytes})
                        : allocated != nullptr ? allocated
                                               : "";
        nulls[index] = !m_isVariableText && values[index].empty();
    }
    return Chunk::of(values, nulls.data());
}

Chunk FieldDecoder::raggedCells(const char* from, std::size_t rows) {
    m_cells.clear();
    for (std::size_t row = 0; row < rows; ++row) {
        const auto cell = loadUnaligned<hvl_t>(from + row * m_rowBytes);
        if (cell.len > 0) {
            m_cells.addAll(numbers(static_cast<const char*>(cell.p), cell.len, cell.len, cell.len * m_valueBytes));
        }
        m_cells.endCell();
    }
    return m_cells.chunk();
}

} // namespace milliard::hdf5
