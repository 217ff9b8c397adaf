#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/tables.h"

#include <fmt/format.h>

using namespace milliard;
using namespace milliard::test;

namespace {

std::shared_ptr<const Table> everyKindOfColumn() {
    const std::vector<double> angles{0.1, nullNumber};
    const std::vector<float> positions{1, 2, 3, 4, 5, 6};
    const std::vector<std::uint8_t> flags{1, 0};
    const std::vector<std::int64_t> ticks{0, 86'400};
    return TableBuilder()
        .add<std::int64_t>("id", {4295806720123456789, std::numeric_limits<std::int64_t>::min()})
        .add<std::uint64_t>("u/64", {0, std::numeric_limits<std::uint64_t>::max()}, {1, 0})
        .add<std::int16_t>("B-V", {-32768, 5}, {0, 1})
        .add({"ra", DataType::Float64, "deg", "pos.eq.ra", "Right ascension"}, Chunk::of(std::span(angles)))
        .add({.name = "pos", .type = DataType::Float32, .shape = {3}}, Chunk::of(std::span(positions)))
        .add({"ok", DataType::Bool}, Chunk::of(std::span(flags)))
        .add<std::string_view>("name", {"Vega", "hidden"}, {0, 1})
        .add({"seen", DataType::Time}, Chunk::of(std::span(ticks)))
        .build();
}

/// Only of kinds that all the formats and readers have.
std::shared_ptr<const Table> commonColumns() {
    const std::vector<double> angles{0.1, nullNumber, -1e-300};
    const std::vector<std::uint8_t> flags{1, 0, 1};
    Table table =
        *TableBuilder()
             .add<std::int64_t>("id", {4295806720123456789, -4295806720123456790, 0}, {0, 0, 1})
             .add<std::int16_t>("n", {-32768, 5, 0}, {0, 1, 0})
             .add({"ra", DataType::Float64, "deg", "pos.eq.ra", "Right ascension"}, Chunk::of(std::span(angles)))
             .add<float>("mag", {12.3F, 1e30F, NAN})
             .add({"ok", DataType::Bool}, Chunk::of(std::span(flags)))
             .add<std::string_view>("name", {"Vega", "a, b", "hidden"}, {0, 0, 1})
             .build();
    table.info.origin = {"/data/gaia.fits#2", "mag < 13 and name != 'x'"};
    return std::make_shared<Table>(table);
}

} // namespace

/// What we write, as other programs read it.
class ExportsTest : public QObject {
    Q_OBJECT

    Folder m_folder;

private Q_SLOTS:
    void astropyReadsOurFits() {
        m_folder.write("out.fits", everyKindOfColumn());
        COMPARE_TEXT(m_folder.python(R"(
hdus = fits.open('out.fits')
hdus.verify('exception')
for column in hdus[1].columns:
    print(column.name, column.format, column.unit, column.null, hdus[1].data[column.name].tolist())
print(hdus[1].header['TUCD4'], hdus[1].header['TCOMM4'], hdus[1].header['TTICK8']))"),
                     "id K None None [4295806720123456789, -9223372036854775808]\n"
                     "u/64 K None 9223372036854775806 [18446744073709551614, 18446744073709551615]\n"
                     "B-V I None -32767 [-32768, -32767]\n"
                     "ra D deg None [0.1, nan]\n"
                     "pos 3E None None [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]\n"
                     "ok L None None [True, False]\n"
                     "name 4A None None ['Vega', '']\n"
                     "seen K None None [0, 86400]\n"
                     "pos.eq.ra Right ascension datetime64[s]\n");
    }

    void fitsWidensAColumnWithNoValueLeftForNull() {
        std::vector<std::uint8_t> values(257);
        std::iota(values.begin(), values.end(), 0);
        std::vector<std::uint8_t> nulls(257);
        nulls.back() = 1;
        const auto table = TableBuilder().add("n", values, nulls).build();
        m_folder.write("out.fits", table);
        QCOMPARE(m_folder.open("out.fits")->info.columns[0].type, DataType::Int16);
        COMPARE_TEXT(columnText(*m_folder.open("out.fits"), "n"), columnText(*table, "n"));
    }

    void h5pyReadsOurHdf5() {
        m_folder.write("out.hdf5", everyKindOfColumn());
        COMPARE_TEXT(m_folder.python(R"(
f = h5py.File('out.hdf5')
print(list(f), dict(f['table'].attrs), f['table/columns'].attrs['column_order'])
for name, group in f['table/columns'].items():
    for part, dataset in group.items():
        assert dataset.chunks is None and dataset.id.get_offset() % 64 == 0
        print(name, part, dataset.dtype, dataset[:].tolist(), *dataset.attrs.values(), *group.attrs.values()))"),
                     "['table'] {'milliard_format': 1, 'type': 'table'} id,u/64,B-V,ra,pos,ok,name,seen\n"
                     "B-V data int16 [-32768, 5]\n"
                     "B-V mask bool [False, True]\n"
                     "id data int64 [4295806720123456789, -9223372036854775808]\n"
                     "name data |S1 [b'V', b'e', b'g', b'a'] str\n"
                     "name indices int64 [0, 4, 4]\n"
                     "name null_bitmap uint8 [1]\n"
                     "ok data bool [True, False]\n"
                     "pos data float32 [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]\n"
                     "ra data float64 [0.1, nan] Right ascension pos.eq.ra deg\n"
                     "seen data int64 [0, 86400] datetime64[s]\n"
                     "u_64 data uint64 [0, 18446744073709551615] u/64\n"
                     "u_64 mask bool [True, False] u/64\n");
    }

    void nativeColumnsAreNotCopied() {
        m_folder.write("out.hdf5", everyKindOfColumn());
        const auto table = m_folder.open("out.hdf5");
        ChunkBuffer first;
        ChunkBuffer second;
        const double* start = table->columns[3]->read({0, 2}, first).values<double>().data();
        QCOMPARE(table->columns[3]->read({1, 1}, second).values<double>().data(), start + 1);
    }

    void astropyReadsTheSameFromEveryFormat() {
        for (const char* name : {"t.fits", "t.vot", "t.ecsv", "t.csv", "t.tsv", "t.txt"}) {
            m_folder.write(name, commonColumns());
        }
        const std::string values = " 4295806720123456789 -4295806720123456790 -- -32768 -- 0 0.1 -- -1e-300 12.3 1e+30 "
                                   "-- true false true vega a, b --";
        COMPARE_TEXT(
            m_folder.python(R"(
from astropy.table import Table
for name, form in dict(fits=None, vot='votable', ecsv=None, csv=None, tsv='ascii.tab', txt='ascii.basic').items():
    table = Table.read('t.' + name, format=form)
    cells = [cell for column in table.columns.values() for cell in column]
    print(name, *(str(cell or '--' if isinstance(cell, str) else cell).lower() for cell in cells), table['ra'].unit))"),
            fmt::format("fits{0} deg\nvot{0} deg\necsv{0} deg\ncsv{0} None\ntsv{0} None\ntxt{0} None\n", values));
    }

    void astropyReadsArraysAndWideTypes() {
        m_folder.put("in.ecsv",
                     "# %ECSV 1.0\n# ---\n# datatype: [{name: list, datatype: string, subtype: 'int32[null]'},\n"
                     "#   {name: grid, datatype: string, subtype: 'float32[2,2]'}, {name: u32, datatype: uint32},\n"
                     "#   {name: u64, datatype: uint64}, {name: i8, datatype: int8}, {name: star, datatype: string}]\n"
                     "list grid u32 u64 i8 star\n[1,null,3] [[1,2],[3,4]] 4294967295 18446744073709551615 -128 α\n"
                     "[7] [[5,6],[7,8]] 0 1 127 β\n");
        m_folder.write("t.vot", m_folder.open("in.ecsv"));
        m_folder.write("t.ecsv", m_folder.open("in.ecsv"));
        const std::string lists =
            "[[1, None, 3], [7]] [[[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0], [7.0, 8.0]]] [4294967295, 0]";
        COMPARE_TEXT(m_folder.python(R"(
from astropy.table import Table
for name in ('t.vot', 't.ecsv'):
    print(*([cell.tolist() if hasattr(cell, 'tolist') else cell for cell in column] for column in Table.read(name).columns.values())))"),
                     lists + " ['18446744073709551615', '1'] [-128, 127] ['α', 'β']\n" + lists +
                         " [18446744073709551615, 1] [-128, 127] ['α', 'β']\n");
    }

    void stiltsReadsTheSameFromEveryFormat() {
        if (!isInstalled("stilts")) {
            QSKIP("STILTS is not installed");
        }
        for (const auto& [name, format] :
             {std::pair("t.fits", "fits"), {"t.colfits", "colfits-basic"}, {"t.vot", "votable"}, {"t.csv", "csv"}}) {
            m_folder.write(name, commonColumns());
            COMPARE_TEXT(
                m_folder.run("stilts", {"tpipe", QString("in=") + name, QString("ifmt=") + format, "ofmt=csv"}),
                "id,n,ra,mag,ok,name\n4295806720123456789,-32768,0.1,12.3,true,Vega\n"
                "-4295806720123456790,,,1.0E30,false,\"a, b\"\n,0,-1.0E-300,,true,\n");
        }
        m_folder.write("t.vot", everyKindOfColumn());
        const std::string lint = m_folder.run("stilts", {"votlint", "t.vot"});
        QVERIFY2(lint.find("ERROR") == std::string::npos && lint.find("WARNING") == std::string::npos, lint.c_str());
    }

    void fitsverifyFindsNoFault() {
        if (!isInstalled("fitsverify")) {
            QSKIP("fitsverify is not installed");
        }
        for (const char* name : {"t.fits", "t.colfits"}) {
            m_folder.write(name, commonColumns());
            VERIFY_CONTAINS(m_folder.run("fitsverify", {name}), "found 0 warning(s) and 0 error(s)");
        }
    }

    void headersSayWhereTheRowsCameFrom() {
        for (const char* name : {"t.hdf5", "t.fits", "t.vot", "t.ecsv"}) {
            m_folder.write(name, commonColumns());
        }
        COMPARE_TEXT(m_folder.python(R"(
from astropy.io import votable
from astropy.table import Table
hdf5, header, ecsv = h5py.File('t.hdf5')['table'].attrs, fits.getheader('t.fits', 1), Table.read('t.ecsv').meta
infos = [info.value for info in votable.parse_single_table('t.vot').infos]
print({(hdf5['source'], hdf5['selection']), (header['SRCTABLE'], header['SELECTED']), tuple(infos), (ecsv['source'], ecsv['selection'])}))"),
                     "{('/data/gaia.fits#2', \"mag < 13 and name != 'x'\")}\n");
    }

    void alignedTextLinesUp() {
        m_folder.write("t.txt", commonColumns());
        COMPARE_TEXT(m_folder.bytesOf("t.txt"), "                  id       n       ra    mag     ok  name\n"
                                                " 4295806720123456789  -32768      0.1   12.3   true  Vega\n"
                                                "-4295806720123456790      \"\"       \"\"  1e+30  false  \"a, b\"\n"
                                                "                  \"\"       0  -1e-300     \"\"   true  \"\"\n");
        const auto written = commonColumns();
        for (const ColumnInfo& column : written->info.columns) {
            COMPARE_TEXT(columnText(*m_folder.open("t.txt"), column.name), columnText(*written, column.name));
        }
    }
};

QTEST_GUILESS_MAIN(ExportsTest)
#include "tst_exports.moc"
