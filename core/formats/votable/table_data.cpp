#include "core/formats/votable/table_data.h"

#include "core/base/text.h"
#include "core/formats/time_text.h"
#include "core/table/byte_order.h"

#include <QByteArray>

namespace milliard::votable {

TableData::TableData(std::vector<Field> fields, CacheWriter& entry)
    : m_fields(std::move(fields)), m_entry(entry), m_columns(gatheredColumns()), m_rows(entry, m_columns) {}

std::vector<ColumnInfo> TableData::gatheredColumns() {
    std::vector<ColumnInfo> columns;
    std::ranges::transform(m_fields, std::back_inserter(columns), &Field::info);
    for (std::size_t index = 0; index < m_fields.size(); ++index) {
        if (const std::optional<TimeUnit> unit = m_fields[index].timeUnit()) {
            m_times.push_back({index});
            columns.push_back(m_fields[index].info);
            columns.back().type = DataType::Time;
            columns.back().timeUnit = *unit;
        }
    }
    return columns;
}

void TableData::addCell(std::string_view text) {
    if (m_cellsInRow < m_fields.size()) {
        m_fields[m_cellsInRow].addText(text, m_rows.column(m_cellsInRow));
    }
    ++m_cellsInRow;
}

void TableData::endRow() {
    if (const std::size_t cells = std::exchange(m_cellsInRow, 0); cells != m_fields.size()) {
        fail("the row has {} cell{}, but the table has {} columns", cells, cells == 1 ? "" : "s", m_fields.size());
    }
    completeRow();
}

void TableData::completeRow() {
    for (std::size_t index = 0; index < m_times.size(); ++index) {
        const std::size_t column = m_fields.size() + index;
        if (const std::string_view text = m_rows.column(m_times[index].field).textOfCell(); !text.empty()) {
            const std::optional<WrittenTime> time = parseTime(text);
            const std::optional<std::int64_t> ticks = time ? time->ticks(m_columns[column].timeUnit) : std::nullopt;
            m_times[index].fits = m_times[index].fits && ticks;
            m_rows.column(column).add(ticks.value_or(0));
        }
    }
    m_rows.endRow();
}

void TableData::addBase64(std::string_view text, bool hasNullFlags) {
    if (text.find(' ') == std::string_view::npos && text.find('\t') == std::string_view::npos && text != "\n") {
        m_base64 += text;
    } else {
        std::ranges::copy_if(text, std::back_inserter(m_base64), [](unsigned char letter) { return letter > ' '; });
    }
    if (m_base64.size() >= std::max(std::size_t{1} << 18, m_bytes.size())) {
        decodePending(hasNullFlags);
    }
}

void TableData::endStream(bool hasNullFlags) {
    m_base64.append((4 - m_base64.size() % 4) % 4, '=');
    decodePending(hasNullFlags);
    if (!m_bytes.empty()) {
        fail("the binary stream ends inside row {}: it is truncated, or does not match the FIELDs", m_rows.rows() + 1);
    }
}

void TableData::decodePending(bool hasNullFlags) {
    // Some writers encode piece by piece, each with its own padding.
    std::string_view letters = std::string_view(m_base64).substr(0, m_base64.size() / 4 * 4);
    while (!letters.empty()) {
        const std::size_t end = std::min(std::min(letters.find('='), letters.size()) / 4 * 4 + 4, letters.size());
        const auto decoded = QByteArray::fromBase64Encoding(QByteArrayView(letters.substr(0, end)).toByteArray(),
                                                            QByteArray::AbortOnBase64DecodingErrors);
        if (!decoded) {
            fail("the binary stream is not base64");
        }
        m_bytes.append(decoded.decoded.begin(), decoded.decoded.end());
        letters.remove_prefix(end);
    }
    m_base64.erase(0, m_base64.size() / 4 * 4);

    std::string_view rest = m_bytes;
    for (std::optional<std::size_t> size; (size = cutRow(rest, hasNullFlags)) > 0U; rest.remove_prefix(*size)) {
        for (std::size_t index = 0; index < m_fields.size(); ++index) {
            if (!hasNullFlags || !bitAt(rest, index)) {
                m_fields[index].addBinary(m_cells[index], m_rows.column(index));
            }
        }
        completeRow();
    }
    m_bytes.erase(0, m_bytes.size() - rest.size());
}

std::optional<std::size_t> TableData::cutRow(std::string_view bytes, bool hasNullFlags) {
    std::size_t end = hasNullFlags ? (m_fields.size() + 7) / 8 : 0;
    m_cells.clear();
    for (const Field& field : m_fields) {
        const std::optional<std::size_t> size = end <= bytes.size() ? field.cellBytes(bytes.substr(end)) : std::nullopt;
        if (!size || *size > bytes.size() - end) {
            return std::nullopt;
        }
        m_cells.push_back(bytes.substr(end, *size));
        end += *size;
    }
    return end;
}

void TableData::finish(TableInfo table, std::int64_t declaredRows) {
    std::vector<ColumnAppender> appenders = m_rows.finish();
    std::vector<ColumnAppender> chosen;
    auto time = m_times.begin();
    for (std::size_t index = 0; index < m_fields.size(); ++index) {
        std::size_t column = index;
        if (time != m_times.end() && time->field == index) {
            column = time->fits ? m_fields.size() + static_cast<std::size_t>(time - m_times.begin()) : index;
            ++time;
        }
        table.columns.push_back(m_columns[column]);
        chosen.push_back(std::move(appenders[column]));
    }
    table.rows = m_rows.rows();
    std::vector<std::string> warnings;
    if (table.rows < declaredRows) {
        warnings.push_back(fmt::format("rows may be missing: a table declares {} and holds {}",
                                       withCommas(declaredRows), withCommas(table.rows)));
    }
    m_entry.addTable(std::move(table), chosen, std::move(warnings));
}

} // namespace milliard::votable
