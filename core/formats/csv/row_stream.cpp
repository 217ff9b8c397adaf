#include "core/formats/csv/row_stream.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/formats/csv/encoding.h"
#include "core/formats/csv/first_rows.h"
#include "core/formats/csv/stream_parser.h"

#include <utility>

namespace milliard::csv {
namespace {

constexpr std::size_t longestByteOrderMark = 4;

/// A carriage return at the very end may be half of a line's end.
std::string_view wholeLines(std::string_view text, std::size_t openBytes, RowStream::Supply supply) {
    if (supply == RowStream::Supply::Ended) {
        return text;
    }
    text.remove_suffix(text.ends_with('\r') ? 1 : std::min(openBytes, text.size()));
    return text.substr(0, text.find_last_of("\r\n") + 1);
}

} // namespace

RowStream::RowStream(std::string name, ReadOptions options) : m_name(std::move(name)), m_options(std::move(options)) {}

RowStream::~RowStream() = default;

void RowStream::append(std::string_view bytes) {
    m_text.erase(0, std::exchange(m_parsedBytes, 0));
    if (m_text.size() > limits::streamRowBytes &&
        (!m_parser || wholeLines(m_text, m_openBytes, Supply::Flowing).empty())) {
        fail("cannot read {}: a row is longer than the limit of {} MiB", m_name, limits::streamRowBytes >> 20);
    }
    std::size_t searched = m_text.size();
    m_toUtf8 ? m_text.append(m_toUtf8(bytes)) : m_text.append(bytes);

    if (!m_knowsEncoding && m_text.size() >= longestByteOrderMark) {
        m_knowsEncoding = true;
        if (const std::string encoding = encodingOf(m_text, m_options.encoding); !encoding.empty()) {
            m_toUtf8 = utf8Converter(encoding, m_name);
            m_text = m_toUtf8(m_text);
            searched = m_openBytes = 0;
        }
    }
    const std::string_view added = std::string_view(m_text).substr(searched);
    const std::size_t lastEnd = added.find_last_of("\r\n");
    m_openBytes = lastEnd == std::string_view::npos ? m_openBytes + added.size() : added.size() - lastEnd - 1;
}

bool RowStream::begin(Supply supply) {
    const bool hasEnded = supply == Supply::Ended;
    if (m_parser || (!m_knowsEncoding && !hasEnded)) {
        return m_parser != nullptr;
    }
    if (m_text.substr(0, 4096).find('\0') != std::string::npos || m_text.starts_with("SIMPLE  =")) {
        fail("cannot read {}: a stream or a followed file must be plain text, such as CSV", m_name);
    }
    const std::string_view lines = wholeLines(m_text, m_openBytes, supply);
    const bool hasPlenty = lines.size() >= sampleBytes;
    if (!hasPlenty && supply == Supply::Flowing) {
        return false;
    }

    // Comments, and names without rows, are no table yet.
    const std::vector<Section> sections = findSections({lines, m_name});
    const auto hasRow = [&](const Section& section) {
        try {
            return !planTable(section, m_options, Medium::Stream).sample.lines.empty();
        } catch (const Error&) {
            if (hasPlenty && !firstRows(section.text, section.start, {}).empty()) {
                throw;
            }
            return false;
        }
    };
    if (!hasEnded && (sections.empty() || !hasRow(sections.front()))) {
        return false;
    }
    if (sections.empty()) {
        fail("{} holds no table", m_name);
    }
    const Plan plan = planTable(sections.front(), m_options, Medium::Stream);
    m_parser = std::make_unique<StreamParser>(plan);
    m_parsedBytes = plan.body.offset;
    return true;
}

const TableInfo& RowStream::info() const {
    return m_parser->info();
}

const std::vector<std::string>& RowStream::warnings() const {
    return m_parser->warnings();
}

const RowStream::Malformed& RowStream::malformed() const {
    return m_parser->malformed();
}

void RowStream::readOnly(std::span<const std::size_t> columns) {
    m_parser->readOnly(columns);
}

void RowStream::expectNumbers(std::size_t column) {
    m_parser->expectNumbers(column);
}

void RowStream::expectText(std::size_t column) {
    m_parser->expectText(column);
}

const Table* RowStream::next(Supply supply) {
    for (;;) {
        const std::string_view lines = wholeLines(std::string_view(m_text).substr(m_parsedBytes), m_openBytes, supply);
        const std::size_t taken = m_parser->parse({lines, m_name}, supply == Supply::Ended);
        m_parsedBytes += taken;
        if (m_parser->rows().info.rows > 0 || taken == 0) {
            return m_parser->rows().info.rows > 0 ? &m_parser->rows() : nullptr;
        }
    }
}

} // namespace milliard::csv
