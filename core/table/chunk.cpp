#include "core/table/chunk.h"

#include <algorithm>
#include <cmath>

namespace milliard {
namespace {

template <class T>
void gatherRows(const T* from, std::span<const std::uint32_t> rows, std::size_t valuesPerRow, T* to) {
    if (valuesPerRow == 1) {
        for (const std::uint32_t row : rows) {
            *to++ = from[row];
        }
        return;
    }
    for (const std::uint32_t row : rows) {
        to = std::copy_n(from + row * valuesPerRow, valuesPerRow, to);
    }
}

} // namespace

bool Chunk::isNull(std::size_t index) const {
    if (type == DataType::Float64) {
        return std::isnan(values<double>()[index]);
    }
    if (type == DataType::Float32) {
        return std::isnan(values<float>()[index]);
    }
    return nulls != nullptr && nulls[index] != 0;
}

std::size_t Chunk::sizeWithoutPadding() const {
    std::size_t end = size;
    while (end > 0 && isNull(end - 1)) {
        --end;
    }
    return end;
}

void* ChunkBuffer::Block::reserve(std::size_t bytes) {
    if (bytes > m_bytes || !m_lines) {
        const std::size_t lines = bytes / sizeof(Line) + 1;
        m_lines = std::make_unique_for_overwrite<Line[]>(lines);
        m_bytes = lines * sizeof(Line);
    }
    return m_lines.get();
}

std::string_view ChunkBuffer::keep(std::string_view text) {
    constexpr std::size_t pageBytes = 32'768;
    if (m_text.empty() || m_text.back().capacity() - m_text.back().size() < text.size()) {
        m_text.emplace_back().reserve(std::max(pageBytes, text.size()));
    }
    std::vector<char>& page = m_text.back();
    page.insert(page.end(), text.begin(), text.end());
    return {page.data() + page.size() - text.size(), text.size()};
}

Chunk ChunkBuffer::copy(const Chunk& chunk) {
    Chunk result = chunk;
    visitType(chunk.type, [&]<class T>(T) {
        const std::span<T> copies = values<T>(chunk.size);
        if constexpr (std::is_same_v<T, std::string_view>) {
            std::ranges::transform(chunk.values<T>(), copies.begin(), [this](T text) { return keep(text); });
        } else {
            std::ranges::copy(chunk.values<T>(), copies.begin());
        }
        result.data = copies.data();
    });
    if (chunk.nulls != nullptr) {
        std::uint8_t* copies = nulls(chunk.size).data();
        std::copy_n(chunk.nulls, chunk.size, copies);
        result.nulls = copies;
    }
    return result;
}

Chunk ChunkBuffer::gather(const Chunk& chunk, std::span<const std::uint32_t> rows, std::size_t valuesPerRow) {
    Chunk result{chunk.type, rows.size() * valuesPerRow};
    visitType(chunk.type, [&]<class T>(T) {
        T* gathered = values<T>(result.size).data();
        gatherRows(chunk.values<T>().data(), rows, valuesPerRow, gathered);
        result.data = gathered;
    });
    if (chunk.nulls != nullptr) {
        std::uint8_t* gathered = nulls(result.size).data();
        gatherRows(chunk.nulls, rows, valuesPerRow, gathered);
        result.nulls = gathered;
    }
    return result;
}

} // namespace milliard
