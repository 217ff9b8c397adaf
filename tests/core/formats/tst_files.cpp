#include "core/base/text.h"
#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/properties.h"
#include "tests/support/tables.h"

#include <sys/resource.h>

#include <csignal>
#include <numeric>
#include <random>

using namespace milliard;
using namespace milliard::test;

namespace {

/// Never empty and never ending in a blank, which FITS cannot tell from padding.
std::string drawText() {
    std::string text;
    for (int pieces = drawOneOf({0, 1, 3}); pieces > 0; --pieces) {
        text += drawOneOf({" ", ",", ";", "\t", "|", "\"", "'", "\n", "\r", "#", "=", "-", "/", "&", "\\u0041", "🌌"});
    }
    return text + drawOneOf({"x", "α", "007", "1.5", "null", "true", "2024-02-29", "&", "#N/A"});
}

template <class T>
T drawValue(DataType type, ChunkBuffer& buffer) {
    if constexpr (std::is_same_v<T, std::string_view>) {
        return buffer.keep(drawText());
    } else if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(drawAwkward());
    } else {
        if (type == DataType::Bool || type == DataType::Time) {
            return static_cast<T>(type == DataType::Bool ? drawInteger(0, 1) : drawInteger(-500'000, 500'000));
        }
        const auto any = static_cast<T>(drawInteger(-(std::int64_t{1} << 61), std::int64_t{1} << 61));
        return drawOneOf<T>({any, any, 0, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()});
    }
}

/// What docs/formats.md says that a format changes.
bool isChangedBy(const QByteArray& file, const ColumnInfo& column) {
    using enum DataType;
    const bool isText = column.type == String || column.type == Time;
    if (file.endsWith(".vot")) {
        return (isText && column.isArray()) || column.type == Int8 || (column.type >= UInt16 && column.type <= UInt64);
    }
    if (file.endsWith(".parquet")) {
        return column.type == Time && column.timeUnit == TimeUnit::Second;
    }
    return column.isArray() && (file.endsWith(".ecsv") ? column.type == Time : file.endsWith("sv"));
}

/// Of every type that the format of `file` keeps, and full of the values and the text that formats stumble over.
std::shared_ptr<const Table> drawTable(const QByteArray& file) {
    const std::size_t rows = drawOneOf({0, 1, 2, 9, 30});
    TableBuilder builder;
    for (int left = drawOneOf({1, 2, 8}); left > 0; --left) {
        ColumnInfo info{.name = drawText() + std::to_string(left),
                        .type = static_cast<DataType>(drawInteger(0, static_cast<int>(DataType::Time))),
                        .unit = drawOneOf({"", "km/s", "µm"}),
                        .ucd = drawOneOf({"", "pos.eq.ra;meta.main"}),
                        .description = std::string(drawInteger(0, 100), drawOneOf({'\'', ' ', '&'})) + drawText(),
                        .timeUnit = static_cast<TimeUnit>(drawInteger(0, static_cast<int>(TimeUnit::Nanosecond)))};
        info.shape = drawOneOf<std::vector<std::int64_t>>({{}, {}, {3}, {2, 3}});
        if (isChangedBy(file, info)) {
            info.shape.clear();
            info.type = isChangedBy(file, info) ? DataType::String : info.type;
        }
        if (file.endsWith(".vot")) {
            std::erase(info.description, '\r');
            info.description = trimmed(info.description);
        }
        visitType(info.type, [&]<class T>(T) {
            ChunkBuffer buffer;
            const std::span<T> values = buffer.values<T>(rows * info.valuesPerRow());
            const std::span<std::uint8_t> nulls = buffer.nulls(values.size());
            std::ranges::generate(values, [&] { return drawValue<T>(info.type, buffer); });
            std::ranges::generate(nulls, [] { return drawChance(0.25); });
            builder.add(info, Chunk::of(values, isFloat(info.type) || drawChance(0.5) ? nullptr : nulls.data()));
        });
    }
    return builder.build();
}

std::shared_ptr<const Table> countingTable(std::size_t rows) {
    std::vector<double> values(rows);
    std::iota(values.begin(), values.end(), 0.5);
    return TableBuilder().add("x", values).build();
}

void addFormats(std::string_view except = {}) {
    QTest::addColumn<QByteArray>("name");
    for (const FormatInfo& format : writableFormats()) {
        if (format.suffixes.front() != except) {
            QTest::newRow(format.name.c_str()) << QByteArray::fromStdString("t" + format.suffixes.front());
        }
    }
}

} // namespace

/// What holds for every format.
class FilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// Aligned text has no types.
    void readsBackWhatItWrote_data() { addFormats(".txt"); }

    void readsBackWhatItWrote() {
        QFETCH(QByteArray, name);
        const Folder folder;
        int files = 0;
        const auto property = [&] {
            const auto written = drawTable(name);
            const std::string file = std::to_string(++files) + name.toStdString();
            folder.write(file, written, drawInteger(1, 11));
            RC_ASSERT(folder.complaints(file).empty());
            const auto read = folder.open(file);
            RC_ASSERT(tableText(*read) == tableText(*written));
            for (std::size_t index = 0; index < read->columns.size(); ++index) {
                RC_ASSERT(read->info.columns[index].ucd == written->info.columns[index].ucd);
                RC_ASSERT(read->info.columns[index].description == written->info.columns[index].description);
            }
        };
        checkProperty(property, name.endsWith(".parquet") ? 60 : 300);
    }

    void saysWhatAFileIsInstead() {
        const Folder folder;
        COMPARE_TEXT(folder.complaints("gone.fits"), "cannot open gone.fits: No such file or directory");
        create_directory(folder / "stars");
        COMPARE_TEXT(folder.complaints("stars"), "cannot open stars: no file in that folder has a table's suffix");
        const std::pair<std::string_view, const char*> kinds[]{
            {"", "the file is empty"},
            {"BZh91AY", "it is compressed with bzip2"},
            {"[{\"ra\": 1}]", "it is JSON"},
            {{"\1\0\2", 3}, "it is binary data of an unknown kind"},
        };
        for (const auto& [bytes, kind] : kinds) {
            folder.put("t.fits", bytes);
            VERIFY_CONTAINS(folder.complaints("t.fits"), std::string("cannot open t.fits: ") + kind);
        }
    }

    void goesByContentAndTakesNamesLiterally() {
        const Folder folder;
        folder.write("t.fits", countingTable(2));
        rename(folder / "t.fits", folder / "run#1[2].csv");
        COMPARE_TEXT(tableText(*folder.open("run#1[2].csv")), "x float64: 0.5 1.5\n");
        COMPARE_TEXT(tableText(*folder.open("run#1[2].csv#0")), "x float64: 0.5 1.5\n");
    }

    void refusesATruncatedFile() {
        const Folder folder;
        for (const std::string name : {"t.hdf5", "t.fits"}) {
            folder.write(name, countingTable(3600));
            const std::string whole = folder.bytesOf(name);
            for (const std::size_t size : {std::size_t{100}, std::size_t{3000}, whole.size() / 2, whole.size() - 1}) {
                folder.put(name, whole.substr(0, size));
                VERIFY_CONTAINS(folder.complaints(name), name);
                VERIFY_CONTAINS(folder.complaints(name), "truncated");
            }
        }
    }

    void survivesAFileThatShrinks() {
        const Folder folder;
        for (const std::string name : {"t.hdf5", "t.fits"}) {
            folder.write(name, countingTable(100'000));
            const auto table = folder.open(name);
            COMPARE_TEXT(errorOf(table->checkIntact), "no error");
            resize_file(folder / name, 6000);
            QVERIFY(columnText(*table, "x").ends_with(" 0"));
            VERIFY_CONTAINS(errorOf(table->checkIntact), name + " has shrunk since it was opened");
        }
    }

    void replacesOnlyWhenTold_data() { addFormats(); }

    void replacesOnlyWhenTold() {
        QFETCH(QByteArray, name);
        const Folder folder;
        const std::string file = name.toStdString();
        folder.write(file, countingTable(1));
        const auto old = folder.open(file);
        const auto write = [&] {
            writeTable(TableRows(countingTable(2)), folder / file, IfExists::Refuse, Executor());
        };
        VERIFY_CONTAINS(errorOf(write), file + " already exists");
        COMPARE_TEXT(columnText(*folder.open(file), "x"), "0.5");

        folder.write(file, countingTable(2));
        COMPARE_TEXT(columnText(*folder.open(file), "x"), "0.5 1.5");
        COMPARE_TEXT(columnText(*old, "x") + ", " + errorOf(old->checkIntact), "0.5, no error");
    }

    void refusesABadDestination() {
        const Folder folder;
        const auto errorFor = [&](const char* name) { return errorOf([&] { folder.write(name, countingTable(1)); }); };
        VERIFY_CONTAINS(errorFor("t.xlsx"), "t.xlsx: its suffix must be one of .hdf5");
        VERIFY_CONTAINS(errorFor("gone/t.csv"), "t.csv: there is no folder");
        COMPARE_TEXT(folder.listing(), "");
    }

    void aFailedWriteChangesNothing_data() { addFormats(); }

    void aFailedWriteChangesNothing() {
        QFETCH(QByteArray, name);
        const Folder folder;
        const std::string file = name.toStdString();
        folder.write(file, countingTable(1));
        const std::string before = folder.listing() + folder.bytesOf(file);

        std::stop_source stop;
        const Progress cancelling(stop.get_token(), [&](double) { stop.request_stop(); });
        const TableRows rows(countingTable(100'000));
        QVERIFY_THROWS_EXCEPTION(Cancelled, writeTable(rows, folder / file, IfExists::Replace, Executor(), cancelling));
        QVERIFY(folder.listing() + folder.bytesOf(file) == before);

        // A limit on the size of files fails a write where a full disk would.
        for (const rlim_t bytes : {500, 50'000}) {
            rlimit usual{};
            getrlimit(RLIMIT_FSIZE, &usual);
            const rlimit tight{bytes, usual.rlim_max};
            std::signal(SIGXFSZ, SIG_IGN);
            setrlimit(RLIMIT_FSIZE, &tight);
            const std::string error = errorOf([&] { folder.write(file, countingTable(100'000)); });
            setrlimit(RLIMIT_FSIZE, &usual);
            COMPARE_TEXT(error, "cannot write " + (folder / file).string() + ": File too large");
            QVERIFY(folder.listing() + folder.bytesOf(file) == before);
        }
    }

    void refusesAtOnceWhatTheDiskCannotHold() {
        const Folder folder;
        const auto rows = static_cast<std::int64_t>(space(folder / "").capacity / sizeof(double) + 1);
        const auto huge = std::make_shared<Table>(Table{{.rows = rows, .columns = {{"x"}}}});
        for (const char* name : {"t.hdf5", "t.fits"}) {
            VERIFY_CONTAINS(errorOf([&] { folder.write(name, huge); }), "GB, and the disk has");
        }
        COMPARE_TEXT(folder.listing(), "");
    }

    void inflatesAnyFormat_data() { addFormats(); }

    void inflatesAnyFormat() {
        QFETCH(QByteArray, name);
        const Folder folder;
        const std::string file = name.toStdString();
        folder.write(file, countingTable(20'000));
        // In two members, as bgzip and `cat` make them.
        COMPARE_TEXT(folder.run("sh", {"-c", "(head -c 999 $0 | gzip; tail -c +1000 $0 | gzip) > packed", name}), "");
        COMPARE_TEXT(folder.read("packed"), folder.read(file));
        int reports = 0;
        folder.openAll("packed", Progress({}, [&](double) { ++reports; }));
        QCOMPARE(reports, 0);

        const std::string whole = folder.bytesOf("packed");
        folder.put("packed", whole.substr(0, whole.size() - 20));
        COMPARE_TEXT(folder.complaints("packed"), "cannot read packed: the compressed data are truncated");
        folder.put("packed", whole.substr(0, whole.size() - 8) + "checksum");
        VERIFY_CONTAINS(folder.complaints("packed"), "cannot read packed: the compressed data are damaged");
    }

    void estimatesTheSize_data() { addFormats(); }

    void estimatesTheSize() {
        QFETCH(QByteArray, name);
        const Folder folder;
        const auto noise = [](std::size_t rows) {
            std::vector<double> values(rows);
            std::ranges::generate(values, [random = std::mt19937(1)]() mutable { return std::sqrt(random()); });
            return TableBuilder().add("x", values).build();
        };
        folder.write(name.toStdString(), noise(100'000));
        const std::uint64_t estimate = estimateSize(TableRows(noise(10'000)), TableRows(noise(0)), 100'000,
                                                    name.sliced(1).toStdString(), Executor(), {});
        QVERIFY(std::abs(static_cast<double>(estimate) / file_size(folder / name.toStdString()) - 1) < 0.1);
    }

    void aSourceKeepsItsOptions() {
        const Folder folder;
        folder.put("a#b?.csv", "x");
        Source source{folder / "a#b?.csv", "one?"};
        source.options.set("separator", "&");
        source.options.set("type", "odd=#? %name=string");
        const Source again = Source::parse(source.text());
        COMPARE_TEXT(again.name(), source.name());
        QCOMPARE(again.options.separator, '&');
        QCOMPARE(again.options.types.at("odd=#? %name"), DataType::String);
        VERIFY_CONTAINS(errorOf([] { Source::parse("t.csv#?header=2"); }),
                        "there is no option 'header'; there are separator, header-row");
        folder.write("t.fits", countingTable(1));
        VERIFY_CONTAINS(folder.complaints("t.fits#?header-row=2"), "it is FITS, and only text takes options");
    }
};

QTEST_GUILESS_MAIN(FilesTest)
#include "tst_files.moc"
