#include "tests/fuzz/fuzzing.h"

#include "core/formats/registry.h"
#include "core/table/cache_folder.h"
#include "core/table/memory_column.h"
#include "core/table/value.h"

#include <QTemporaryDir>

#include <fstream>

namespace milliard::test {
namespace {

void readSome(const Table& table) {
    constexpr std::size_t mostValues = 2000;
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        const ColumnInfo& info = table.info.columns[index];
        if (!info.isReadable()) {
            continue;
        }
        const std::size_t rows =
            std::min(static_cast<std::size_t>(table.info.rows), mostValues / info.valuesPerRow() + 1);
        ChunkBuffer buffer;
        const Chunk last =
            table.columns[index]->read({table.info.rows - static_cast<std::int64_t>(rows), rows}, buffer);
        if (last.type != info.type || last.size != rows * info.valuesPerRow()) {
            throw std::logic_error("a column does not give what its description promises");
        }
        for (std::size_t value = 0; value < std::min(last.size, mostValues); ++value) {
            valueAt(last, last.size - 1 - value);
        }
    }
}

} // namespace

void openAndRead(std::string_view bytes, std::string_view format, std::string_view options) {
    static const QTemporaryDir folder;
    static const Executor executor(1, Executor::Threads::OfItsOwn);
    qputenv("MILLIARD_CACHE_DIR", folder.path().toUtf8());
    clearCache();
    const std::filesystem::path file = folder.filePath("input").toStdString();
    std::ofstream(file, std::ios::binary) << bytes;
    try {
        if (readerFor(Input(file)).info().name == format) {
            for (const OpenedTable& opened :
                 openTables({file, {}, ReadOptions::parse(options)}, Tables::All, executor)) {
                readSome(*opened.table);
            }
        }
    } catch (const Error&) {
        return;
    }
}

namespace {

template <class T>
void addColumn(Table& table, const ColumnInfo& info, const std::vector<T>& values) {
    Chunk chunk = Chunk::of(std::span(values));
    chunk.type = info.type;
    table.info.columns.push_back(info);
    table.columns.push_back(std::make_shared<MemoryColumn>(chunk, info.valuesPerRow()));
}

} // namespace

Table awkwardTable() {
    Table table{{.rows = 3}};
    addColumn<double>(table, {"x"}, {-1e308, 0, nullNumber});
    addColumn<std::int64_t>(table, {"n", DataType::Int64}, {INT64_MIN, -1, INT64_MAX});
    addColumn<std::uint64_t>(table, {"u", DataType::UInt64}, {0, 64, UINT64_MAX});
    addColumn<std::int64_t>(table, {"t", DataType::Time}, {INT64_MIN, 0, INT64_MAX});
    addColumn<std::uint8_t>(table, {"ok", DataType::Bool}, {0, 1, 1});
    addColumn<std::string_view>(table, {"s", DataType::String}, {"", "α%", "-00:30:00"});
    addColumn<float>(table, {.name = "v", .type = DataType::Float32, .shape = {2}}, {1, 2, 3, 4, 5, 6});
    return table;
}

} // namespace milliard::test
