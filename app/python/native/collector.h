#pragma once

#include "core/base/error.h"
#include "core/table/chunk.h"

#include <algorithm>

namespace milliard::python {

/// Joins chunks into one, whose size is known beforehand.
class Collector {
public:
    Collector(DataType type, std::size_t size, ChunkBuffer& buffer) : m_buffer(buffer), m_type(type), m_size(size) {
        visitType(type, [&]<class T>(T) { m_values = buffer.values<T>(size).data(); });
    }

    void add(const Chunk& part) {
        if (part.size > m_size - m_filled || part.type != m_type) {
            failForChange();
        }
        if (m_type == DataType::String) {
            std::ranges::transform(part.values<std::string_view>(), static_cast<std::string_view*>(m_values) + m_filled,
                                   [this](std::string_view text) { return m_buffer.keep(text); });
        } else {
            std::copy_n(static_cast<const char*>(part.data), part.size * byteSize(m_type),
                        static_cast<char*>(m_values) + m_filled * byteSize(m_type));
        }
        if (part.nulls != nullptr && m_nulls == nullptr) {
            m_nulls = m_buffer.nulls(m_size).data();
            std::fill_n(m_nulls, m_size, 0);
        }
        if (part.nulls != nullptr) {
            std::copy_n(part.nulls, part.size, m_nulls + m_filled);
        }
        m_filled += part.size;
    }

    Chunk chunk() const {
        if (m_filled != m_size) {
            failForChange();
        }
        return {m_type, m_size, m_values, m_nulls};
    }

private:
    [[noreturn]] static void failForChange() { fail("the rows have changed while they were being read"); }

    ChunkBuffer& m_buffer;
    DataType m_type;
    std::size_t m_size;
    std::size_t m_filled = 0;
    void* m_values = nullptr;
    std::uint8_t* m_nulls = nullptr;
};

} // namespace milliard::python
