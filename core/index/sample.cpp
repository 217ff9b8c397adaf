#include "core/index/sample.h"

#include "core/table/byte_order.h"
#include "core/table/memory_column.h"

namespace milliard {

SampleCollector::SampleCollector(const ColumnInfo& column, SamplePlan plan)
    : m_type(column.type), m_valuesPerRow(column.valuesPerRow()), m_plan(plan) {
    const std::size_t values = static_cast<std::size_t>(plan.size()) * m_valuesPerRow;
    m_type == DataType::String ? m_texts.resize(values) : m_values.resize(values * byteSize(m_type));
    m_nulls.resize(isFloat(m_type) ? 0 : values);
}

void SampleCollector::add(RowRange rows, const Chunk& values) {
    const std::size_t width = byteSize(m_type);
    const std::int64_t end = m_plan.countBefore(rows.rowAt(rows.count));
    for (std::int64_t index = m_plan.countBefore(rows.first); index < end; ++index) {
        const std::size_t from = static_cast<std::size_t>(m_plan.rowAt(index) - rows.first) * m_valuesPerRow;
        const std::size_t to = static_cast<std::size_t>(index) * m_valuesPerRow;
        if (m_type == DataType::String) {
            std::copy_n(&values.values<std::string_view>()[from], m_valuesPerRow, &m_texts[to]);
        } else {
            std::copy_n(static_cast<const char*>(values.data) + from * width, m_valuesPerRow * width,
                        &m_values[to * width]);
        }
        if (values.nulls != nullptr) {
            std::copy_n(values.nulls + from, m_valuesPerRow, &m_nulls[to]);
        }
    }
}

bool SampleCollector::restore(std::string_view bytes) {
    if (m_type == DataType::String || bytes.size() != m_values.size() + m_nulls.size()) {
        return false;
    }
    m_values = bytes.substr(0, m_values.size());
    m_nulls = bytes.substr(m_values.size());
    return true;
}

std::shared_ptr<const Column> SampleCollector::column() const {
    const std::vector<std::string_view> texts(m_texts.begin(), m_texts.end());
    const auto* nulls = reinterpret_cast<const std::uint8_t*>(m_nulls.data());
    const Chunk values{m_type, static_cast<std::size_t>(m_plan.size()) * m_valuesPerRow,
                       m_type == DataType::String ? static_cast<const void*>(texts.data()) : m_values.data(),
                       unionOfBytes(nulls, m_nulls.size()) != 0 ? nulls : nullptr};
    return std::make_shared<MemoryColumn>(values, m_valuesPerRow);
}

std::size_t SampleCollector::bytes() const {
    std::size_t bytes = m_values.size() + m_nulls.size();
    for (const std::string& text : m_texts) {
        bytes += sizeof(std::string_view) + text.size();
    }
    return bytes;
}

} // namespace milliard
