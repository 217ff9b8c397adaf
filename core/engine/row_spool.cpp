#include "core/engine/row_spool.h"

#include "core/table/cache_folder.h"

// Each chunk is a byte that tells whether it has null flags, those flags, and its values. A text is its length and its
// bytes.
namespace milliard {

RowSpool::RowSpool(std::vector<ColumnInfo> columns)
    : m_columns(std::move(columns)), m_file(cacheEntryFolder() / "spool"),
      m_stream(m_file.temporaryPath(), std::ios::binary | std::ios::in | std::ios::out) {}

void RowSpool::check() const {
    if (!m_stream) {
        fail("cannot keep the rows in {}: {}", m_file.temporaryPath().parent_path().string(),
             std::generic_category().message(errno));
    }
}

void RowSpool::add(std::size_t rows, std::span<const Chunk> columns) {
    const auto write = [this](const void* bytes, std::size_t count) {
        m_stream.write(static_cast<const char*>(bytes), static_cast<std::streamsize>(count));
    };
    for (const Chunk& column : columns) {
        m_stream.put(column.nulls != nullptr ? 1 : 0);
        if (column.nulls != nullptr) {
            write(column.nulls, column.size);
        }
        if (column.type != DataType::String) {
            write(column.data, column.size * byteSize(column.type));
            continue;
        }
        for (const std::string_view text : column.values<std::string_view>()) {
            const std::size_t length = text.size();
            write(&length, sizeof length);
            write(text.data(), length);
        }
    }
    check();
    m_batches.push_back(rows);
    m_rows += static_cast<std::int64_t>(rows);
}

void RowSpool::replay(const RowSource::Consumer& consume, const Progress& progress) {
    const auto read = [this](auto values) {
        m_stream.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(values.size_bytes()));
        check();
        return values.data();
    };
    m_stream.seekg(0);
    std::vector<ChunkBuffer> buffers(m_columns.size());
    std::vector<Chunk> chunks(m_columns.size());
    std::string text;
    for (double done = 0; const std::size_t rows : m_batches) {
        progress.report(done++ / static_cast<double>(m_batches.size()));
        for (std::size_t place = 0; place < m_columns.size(); ++place) {
            ChunkBuffer& buffer = buffers[place];
            Chunk& chunk = chunks[place] = {m_columns[place].type, rows * m_columns[place].valuesPerRow()};
            chunk.nulls = m_stream.get() == 1 ? read(buffer.nulls(chunk.size)) : nullptr;
            if (chunk.type != DataType::String) {
                chunk.data = read(buffer.values<char>(chunk.size * byteSize(chunk.type)));
                continue;
            }
            const std::span<std::string_view> texts = buffer.values<std::string_view>(chunk.size);
            for (std::string_view& each : texts) {
                std::size_t length = 0;
                text.resize(*read(std::span(&length, 1)));
                read(std::span(text));
                each = buffer.keep(text);
            }
            chunk.data = texts.data();
        }
        consume(rows, chunks);
    }
}

} // namespace milliard
