#include "core/base/atomic_file.h"
#include "core/table/cache_folder.h"
#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/planes.h"
#include "tests/support/properties.h"
#include "tests/support/queries.h"
#include "tests/support/tables.h"

#include <sys/resource.h>

#include <csignal>
#include <fstream>

using namespace milliard;
using namespace milliard::test;

namespace {

namespace fs = std::filesystem;
using Way = Answer::Way;

constexpr Box square{{0, 100}, {0, 100}};
constexpr Box corner{{0, 30}, {0, 30}};

std::vector<fs::path> entries(std::string_view extension) {
    std::vector<fs::path> found;
    for (const fs::directory_entry& entry : fs::directory_iterator(cacheEntryFolder())) {
        if (entry.path().extension() == extension) {
            found.push_back(entry.path());
        }
    }
    return found;
}

/// As a failing disk would: the file's times stay.
void flipByte(const fs::path& path, std::uintmax_t place) {
    const auto modified = fs::last_write_time(path);
    std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
    const int byte = file.seekg(static_cast<std::streamoff>(place)).get();
    file.seekp(static_cast<std::streamoff>(place)).put(static_cast<char>(~byte));
    file.close();
    fs::last_write_time(path, modified);
}

/// A file of evenly spread points, which can be opened again and again.
struct Saved {
    Saved() { folder.write("points.hdf5", plane.table); }

    QueriedTable open() const { return {asIfLarge, folder.open("points.hdf5")}; }

    /// Uses the index's tiles, positions and rows, and the surveys.
    bool isAlwaysRight(QueriedTable& table) const {
        const std::string lasso = "in_ellipse(x, y, 40, 60, 25, 20)";
        const auto isRight = [&](const GridRequest& request, std::string_view where) {
            return table.matchesScan(table.watch(request, where), request, where);
        };
        return isRight(plane.gridOf(square, 100), "") && isRight(plane.gridOf(square, 100), lasso) &&
               isRight(plane.gridOf(corner, 600), "");
    }

    Folder folder;
    DrawnPlane plane = DrawnPlane::even(1500);
};

} // namespace

/// An index in the cache: it serves the next opening, and nothing that befalls it gives a wrong picture.
class TestStoredIndex : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void itServesTheNextOpening() {
        const Saved saved;
        QCOMPARE(saved.open().watch(saved.plane.gridOf(square)).way, Way::Scan);
        QueriedTable again = saved.open();
        QCOMPARE(again.watch(saved.plane.gridOf(corner)).way, Way::Index);
        QVERIFY(saved.isAlwaysRight(again));
        QVERIFY(!again.engine().indexing().latest);
    }

    void aChangedSourceGetsANewOne() {
        const Saved saved;
        QueriedTable before = saved.open();
        before.watch(saved.plane.gridOf(square));
        const fs::path file = saved.folder / "points.hdf5";
        saved.folder.write("sorted.hdf5", DrawnPlane::even(1500, DrawnPlane::Order::ByX).table);
        const auto modified = fs::last_write_time(file);
        std::fstream(file, std::ios::in | std::ios::out | std::ios::binary) << saved.folder.bytesOf("sorted.hdf5");
        VERIFY_CONTAINS(errorOf([&] { before.watch(saved.plane.gridOf(corner)); }), "has changed since it was opened");

        // The same size, inode and modification time, as after `cp --preserve`.
        fs::last_write_time(file, modified);
        QueriedTable after = saved.open();
        QCOMPARE(after.watch(saved.plane.gridOf(corner)).way, Way::Scan);
        QVERIFY(saved.isAlwaysRight(after));
    }

    void noDamagedByteGoesIntoAPicture() {
        const Saved saved;
        int rebuilt = 0;
        checkProperty(
            [&] {
                clearCache();
                saved.open().watch(saved.plane.gridOf(square));
                const std::vector<fs::path> surveys = entries(".survey");
                const fs::path victim =
                    drawChance(0.8) ? entries(".index").at(0) : surveys.at(drawInteger(0, std::ssize(surveys) - 1));
                const auto size = static_cast<std::int64_t>(fs::file_size(victim));
                // The rows come first and the directory last, and both are small beside the tiles.
                const std::int64_t near = drawInteger(0, std::min<std::int64_t>(size - 1, 10'000));
                flipByte(victim, drawOneOf({near, near, size - 1 - near, drawInteger(0, size - 1)}));
                QueriedTable table = saved.open();
                RC_ASSERT(saved.isAlwaysRight(table));
                rebuilt += table.engine().indexing().latest ? 1 : 0;
            },
            40);
        QCOMPARE_GT(rebuilt, 8);
    }

    void itMayBeCutOverwrittenOrDeletedWhileInUse() {
        const Saved saved;
        const std::vector<std::function<void(const fs::path&)>> mishaps{
            [](const fs::path& index) { fs::resize_file(index, 100); },
            [](const fs::path& index) { std::fstream(index) << std::string(20'000, 'x'); },
            [](const fs::path&) { fs::remove_all(cacheDirectory()); }};
        for (const auto& mishap : mishaps) {
            QueriedTable table = saved.open();
            table.watch(saved.plane.gridOf({{90, 99}, {90, 99}}));
            mishap(entries(".index").at(0));
            QVERIFY(saved.isAlwaysRight(table));
        }
    }

    void aFullDiskLeavesTheScan() {
        const Saved saved;
        rlimit before{};
        getrlimit(RLIMIT_FSIZE, &before);
        const rlimit tight{50'000, before.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        QueriedTable table = saved.open();
        setrlimit(RLIMIT_FSIZE, &tight);
        const bool isRight = saved.isAlwaysRight(table);
        setrlimit(RLIMIT_FSIZE, &before);

        QVERIFY(isRight);
        VERIFY_CONTAINS(table.engine().indexing().problem, "x, y cannot be indexed: cannot write");
        QVERIFY(entries(".index").empty() && entries(".part").empty());
    }

    void itKeepsToTheDiskBudget() {
        const Saved saved;
        setDiskBudget(100'000);
        QueriedTable table = saved.open();
        QVERIFY(saved.isAlwaysRight(table));
        VERIFY_CONTAINS(table.engine().indexing().problem, "the disk budget leaves 0.0001 GB");
        QVERIFY(cacheSize() > 0 && cacheSize() <= 100'000);

        setDiskBudget(1'000'000'000);
        table.engine().setMemoryBudget(Engine::defaultMemoryBudget);
        table.watch(saved.plane.gridOf(square));
        QCOMPARE(entries(".index").size(), 1U);
        table.engine().dropCaches();
        clearCache();
        QCOMPARE(cacheSize(), 0U);
        QCOMPARE(table.watch(saved.plane.gridOf(square)).way, Way::Scan);
    }

    void whatAKilledBuildLeftIsSweptUp() {
        const Saved saved;
        std::ofstream(cacheEntryFolder() / ".milliard-00000000.part") << "half an index";
        const AtomicFile anotherCopysWork(cacheEntryFolder() / "other.index");
        QueriedTable table = saved.open();
        QVERIFY(saved.isAlwaysRight(table));
        QCOMPARE(entries(".part"), std::vector{anotherCopysWork.temporaryPath()});
    }
};

QTEST_GUILESS_MAIN(TestStoredIndex)
#include "tst_stored_index.moc"
