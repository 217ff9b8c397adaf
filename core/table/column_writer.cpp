#include "core/table/column_writer.h"

#include <algorithm>
#include <array>

namespace milliard {

ColumnWriter::ColumnWriter(const OutputFile& file, const ColumnExtents& extents, std::size_t bufferBytes)
    : m_file(file), m_bufferBytes(bufferBytes), m_values(file, extents.values, bufferBytes),
      m_ends(file, extents.bounds + sizeof(std::int64_t), bufferBytes) {
    if (extents.mask) {
        beginMask(*extents.mask);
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
    const std::span<const std::string_view> texts = chunk.values<std::string_view>();
    for (std::size_t index = 0; index < texts.size(); ++index) {
        bytes += chunk.nulls != nullptr && chunk.nulls[index] != 0 ? 0 : texts[index].size();
    }
    return bytes;
}

} // namespace milliard
