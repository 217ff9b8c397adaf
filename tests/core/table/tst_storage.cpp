#include "core/table/cache_folder.h"
#include "core/table/column_builder.h"
#include "core/table/column_cache.h"
#include "core/table/decoded_columns.h"
#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/properties.h"
#include "tests/support/tables.h"

#include <QScopeGuard>

#include <fstream>
#include <thread>

using namespace milliard;
using namespace milliard::test;

namespace {

void addValues(CacheWriter& entry, double value, std::size_t rows) {
    const std::vector<double> values(rows, value);
    const TableInfo table{.rows = static_cast<std::int64_t>(rows), .columns = {{"x"}}};
    std::vector<ColumnAppender> appenders = entry.appenders(table.columns, 0);
    appenders[0].append(Chunk::of(std::span(values)));
    entry.addTable(table, appenders);
}

LoadedTable store(int key, std::size_t rows) {
    CacheWriter entry(Digest().with(key), 0);
    addValues(entry, key, rows);
    return entry.commit().front();
}

bool isCached(int key) {
    return findInCache(Digest().with(key)).has_value();
}

std::filesystem::path onlyEntry() {
    return std::filesystem::directory_iterator(cacheEntryFolder())->path();
}

} // namespace

/// Mapped columns and the column cache.
class StorageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsAnyAlignmentStrideAndByteOrder() {
        const Folder folder;
        folder.put("bytes", "\1\2\3\4\5\6\7\10\11");
        const auto file = std::make_shared<MappedFile>(folder / "bytes");
        const auto secondRow = [&](const CellLayout& layout) {
            ChunkBuffer buffer;
            const Chunk chunk = mappedNumbers(file, layout, DataType::UInt16)->read({1, 1}, buffer);
            return chunk.values<std::uint16_t>().back();
        };
        QCOMPARE(secondRow({.offset = 0, .rows = 2}), 0x0403);
        QCOMPARE(secondRow({.offset = 1, .rows = 2}), 0x0504);
        QCOMPARE(secondRow({.offset = 1, .rows = 2, .bigEndian = true}), 0x0405);
        QCOMPARE(secondRow({.offset = 0, .rows = 2, .valuesPerRow = 2, .stride = 5}), 0x0908);
        VERIFY_CONTAINS(errorOf([&] { secondRow({.offset = 1, .rows = 2, .valuesPerRow = 2, .stride = 5}); }),
                        "is truncated: it has 9 bytes, but its data reach to byte 10");
        VERIFY_CONTAINS(errorOf([&] { secondRow({.rows = std::int64_t{1} << 62, .stride = 8}); }), "is truncated");
    }

    void picksEqualTheRowsThatTheyName() {
        const Folder folder;
        const std::vector<std::int16_t> pairs{1, 2, 3, 4, 5, 6, 7, 8};
        const auto table =
            TableBuilder()
                .add<double>("real", {0.5, NAN, 2, 3})
                .add<int>("masked", {1, 2, 3, 4}, {0, 0, 0, 1})
                .add<std::string_view>("text", {"a", "bb", "", "dddd"}, {0, 0, 1, 0})
                .add({"flag", DataType::Bool}, {DataType::Bool, 4, "\1\0\0\1"})
                .add({.name = "pair", .type = DataType::Int16, .shape = {2}}, Chunk::of(std::span(pairs)))
                .build();
        folder.write("t.hdf5", table);
        folder.write("t.fits", table);
        constexpr std::array<std::uint32_t, 3> picks{2, 0, 1};
        for (const auto& stored : {table, folder.open("t.hdf5"), folder.open("t.fits")}) {
            for (const ColumnPtr& column : stored->columns) {
                ChunkBuffer wholeBuffer;
                ChunkBuffer pickedBuffer;
                const Chunk whole = column->read({0, 4}, wholeBuffer);
                const Chunk picked = column->read({1, picks.size(), picks.data()}, pickedBuffer);
                const std::size_t width = whole.size / 4;
                QCOMPARE(picked.size, picks.size() * width);
                for (std::size_t index = 0; index < picked.size; ++index) {
                    QVERIFY(valueAt(picked, index) ==
                            valueAt(whole, (1 + picks.at(index / width)) * width + index % width));
                }
            }
        }
    }

    void noticesAFileThatIsOverwritten() {
        const Folder folder;
        folder.put("bytes", "old");
        const MappedFile file(folder / "bytes");
        std::ofstream(folder / "bytes") << "new";
        VERIFY_CONTAINS(errorOf([&] { file.checkIntact(); }), "bytes has changed since it was opened");
    }

    void refusesACategoryBeyondItsDictionary() {
        const auto codes = TableBuilder().add<std::int8_t>("code", {1, 2}).build()->columns[0];
        const auto names = TableBuilder().add<std::string_view>("name", {"disc", "halo"}).build()->columns[0];
        const ColumnPtr column = lookedUp(codes, names, 2, "kind");
        ChunkBuffer buffer;
        COMPARE_TEXT(column->read({0, 1}, buffer).values<std::string_view>()[0], "halo");
        COMPARE_TEXT(errorOf([&] { column->read({0, 2}, buffer); }), "kind is damaged: it refers to category 2 of 2");
    }

    void showsAnEntryOnlyOnceItIsWhole() {
        const Folder folder;
        {
            const CacheWriter abandoned(Digest().with(1), 0);
            QVERIFY(!isCached(1));
        }
        QVERIFY(is_empty(cacheEntryFolder()));
        store(1, 2);
        QVERIFY(isCached(1));
        COMPARE_TEXT(tableText(findInCache(Digest().with(1))->front().table), "x float64: 1 1\n");
    }

    /// However the rows came, and whichever are asked for.
    void givesBackWhatWasAppended() {
        const Folder folder;
        const auto property = [] {
            const bool isText = drawChance(0.5);
            ColumnInfo column{.type = isText ? DataType::String : DataType::Int64, .isRagged = drawChance(0.4)};
            column.shape.assign(column.isRagged || drawChance(0.3) ? 1 : 0, 2);
            CacheWriter entry(Digest(), 0);
            std::vector<ColumnAppender> appenders = entry.appenders({column}, drawInteger(0, 20));
            std::vector<std::vector<Value>> cells(drawInteger(1, 60));
            ColumnBuilder builder(column);
            for (std::vector<Value>& cell : cells) {
                for (auto left = drawInteger(0, column.isRagged ? 5 : column.isArray() ? 2 : 1); left > 0; --left) {
                    const std::int64_t number = drawInteger(-1, 30);
                    const std::string text(number + 1, 'x');
                    cell.push_back(number < 0 ? Value() : isText ? Value(text) : Value(number));
                    number < 0 ? builder.addNull() : isText ? builder.add<std::string_view>(text) : builder.add(number);
                }
                builder.endCell();
                if (drawChance(0.3) || &cell == &cells.back()) {
                    appenders[0].append(builder.chunk());
                    builder.clear();
                }
            }
            entry.addTable({.rows = std::ssize(cells), .columns = {column}}, appenders);
            const Table table = entry.useOnce().front().table;

            const std::int64_t first = drawInteger(0, std::ssize(cells) - 1);
            std::vector<std::uint32_t> picks(drawInteger(1, std::ssize(cells) - first));
            std::ranges::generate(picks, [&] { return drawInteger(0, std::ssize(cells) - first - 1); });
            const RowRange rows{first, picks.size(), drawChance(0.5) ? picks.data() : nullptr};
            ChunkBuffer buffer;
            const Chunk read = table.columns[0]->read(rows, buffer);
            const std::size_t width = table.info.columns[0].valuesPerRow();
            RC_ASSERT(read.size == rows.count * width);
            for (std::size_t index = 0; index < read.size; ++index) {
                const std::vector<Value>& cell = cells[rows.rowAt(index / width)];
                RC_ASSERT(cell.size() <= width);
                RC_ASSERT(toText(valueAt(read, index)) ==
                          toText(index % width < cell.size() ? cell[index % width] : Value()));
            }
        };
        checkProperty(property, 400);
    }

    void largeWritesSideBySideLeaveTheirNeighboursWhole() {
        const Folder folder;
        constexpr std::size_t partBytes = 1'500'007;
        const std::string letters = "dbeac";
        PendingEntry entry("letters", 0);
        std::vector<std::jthread> writers;
        for (const char letter : letters) {
            writers.emplace_back(
                [&entry, letter] { entry.file().writeAt((letter - 'a') * partBytes, std::string(partBytes, letter)); });
        }
        writers.clear();
        const MappedFilePtr file = entry.commit();
        QCOMPARE(file->bytes().size(), letters.size() * partBytes);
        for (const char letter : letters) {
            QVERIFY(file->bytes().substr((letter - 'a') * partBytes, partBytes) == std::string(partBytes, letter));
        }
    }

    void ignoresADamagedEntry() {
        const Folder folder;
        store(1, 1000);
        std::fstream(onlyEntry()).seekp(4000) << "damage";
        QVERIFY(!isCached(1));
        store(1, 1000);
        const auto sealed = last_write_time(onlyEntry());
        resize_file(onlyEntry(), 4000);
        last_write_time(onlyEntry(), sealed);
        QVERIFY(!isCached(1));
    }

    void distrustsWhatAPowerCutMayHaveLeftWithHoles() {
        const Folder folder;
        store(1, 1000);
        rename(onlyEntry(), onlyEntry().replace_extension(".unflushed-before-the-restart"));
        QVERIFY(!isCached(1));
        QCOMPARE(cacheSize(), 0U);
    }

    void evictsTheLeastRecentlyUsed() {
        const Folder folder;
        qputenv("MILLIARD_CACHE_GB", "0.002");
        const auto restore = qScopeGuard([] { qunsetenv("MILLIARD_CACHE_GB"); });
        store(1, 100'000);
        const LoadedTable evicted = store(2, 100'000);
        QVERIFY(isCached(1));
        store(3, 100'000);
        QVERIFY(isCached(1) && !isCached(2) && isCached(3));
        QVERIFY(columnText(evicted.table, "x").ends_with(" 2"));
        COMPARE_TEXT(errorOf(evicted.table.checkIntact), "no error");
    }

    void mayBeDeletedAtAnyTime() {
        const Folder folder;
        const LoadedTable inUse = store(1, 2);
        remove_all(cacheDirectory());
        COMPARE_TEXT(columnText(inUse.table, "x"), "1 1");
        COMPARE_TEXT(columnText(store(2, 1).table, "x"), "2");

        CacheWriter halfWritten(Digest().with(3), 0);
        addValues(halfWritten, 3, 2);
        remove_all(cacheDirectory());
        COMPARE_TEXT(columnText(halfWritten.commit().front().table, "x"), "3 3");
    }
};

QTEST_GUILESS_MAIN(StorageTest)
#include "tst_storage.moc"
