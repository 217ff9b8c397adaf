#include "core/table/column_writer.h"

#include <algorithm>
#include <array>

namespace milliard {

ColumnWriter::ColumnWriter(const OutputFile& file, const ColumnExtents& extents, DataType type, ColumnPosition start,
                           std::size_t bufferBytes)
    : m_values(file, extents.values + (type == DataType::String ? start.textBytes : start.values * byteSize(type)),
               bufferBytes),
      m_ends(file, extents.bounds + (start.values + 1) * sizeof(std::int64_t), bufferBytes),
      m_textBytes(start.textBytes) {
    if (extents.mask) {
        m_mask.emplace(file, *extents.mask + start.values, bufferBytes);
    }
}

void ColumnWriter::append(const Chunk& chunk) {
    if (chunk.type == DataType::String) {
        appendText(chunk);
    } else {
        m_values.put(chunk.data, chunk.size * byteSize(chunk.type));
    }
    if (m_mask && chunk.nulls != nullptr) {
        m_mask->put(chunk.nulls, chunk.size);
    } else if (m_mask) {
        static constexpr std::array<std::uint8_t, 4096> noNulls{};
        for (std::size_t done = 0; done < chunk.size; done += noNulls.size()) {
            m_mask->put(noNulls.data(), std::min(noNulls.size(), chunk.size - done));
        }
    }
}

void ColumnWriter::appendText(const Chunk& chunk) {
    const std::span<const std::string_view> texts = chunk.values<std::string_view>();
    for (std::size_t index = 0; index < texts.size(); ++index) {
        if (chunk.nulls == nullptr || chunk.nulls[index] == 0) {
            m_values.put(texts[index].data(), texts[index].size());
            m_textBytes += texts[index].size();
        }
        m_ends.put(&m_textBytes, sizeof m_textBytes);
    }
}

void ColumnWriter::flush() {
    m_values.flush();
    m_ends.flush();
    if (m_mask) {
        m_mask->flush();
    }
}

std::uint64_t textBytesOf(const Chunk& chunk) {
    std::uint64_t bytes = 0;
    for (std::size_t index = 0; index < chunk.size; ++index) {
        bytes += chunk.isNull(index) ? 0 : chunk.values<std::string_view>()[index].size();
    }
    return bytes;
}

} // namespace milliard
