#include "tests/fuzz/fuzzing.h"

#include "core/formats/registry.h"
#include "core/table/cache_folder.h"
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

} // namespace milliard::test
