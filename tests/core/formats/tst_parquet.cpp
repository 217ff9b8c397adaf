#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/workbench.h"

#include <QFile>

using namespace milliard;
using namespace milliard::test;

/// Holds milliard-parquet against pyarrow.
class ParquetTest : public QObject {
    Q_OBJECT

    Folder m_folder;

    std::string pyarrow(const QString& script) const {
        return m_folder.run(qEnvironmentVariable("MILLIARD_PYARROW"),
                            {"-X", "utf8", "-c", "import pyarrow as pa, pyarrow.parquet as pq\n" + script});
    }

private Q_SLOTS:
    void saysWhatToInstall() {
        const QByteArray helper = qgetenv("MILLIARD_PARQUET");
        qputenv("MILLIARD_PARQUET", "/no/such/program");
        m_folder.put("t.parquet", "PAR1\x15");
        const std::string reading = m_folder.complaints("t.parquet");
        const std::string writing =
            errorOf([&] { m_folder.write("t.parquet", TableBuilder().add<double>("x", {1}).build()); });
        qputenv("MILLIARD_PARQUET", helper);
        VERIFY_CONTAINS(reading, "cannot read t.parquet: Parquet needs the program milliard-parquet");
        VERIFY_CONTAINS(writing, "install Arrow (conda-forge's libparquet)");
    }

    void init() {
        if (QTest::currentTestFunction() != QByteArray("saysWhatToInstall") &&
            !QFile::exists(qEnvironmentVariable("MILLIARD_PYARROW"))) {
            QSKIP("Apache Arrow and pyarrow were not found");
        }
    }

    void editsAreSavedIntoTheFile() {
        COMPARE_TEXT(pyarrow("pq.write_table(pa.table({'n': pa.array([1, 2], 'int8'), 's': ['a', 'b']}), 'e.parquet')"),
                     "");
        Workbench bench;
        const TableRef table =
            bench.edit(bench.open(m_folder / "e.parquet"),
                       {CellEdit{"n", 0}, NewRows(), CellEdit{"s", 2, "longer"}, LabelEdit{"n", "m", "ct"}});
        bench.engine().save(table, table->stamp(), table->stamp().nextTime(), {});
        COMPARE_TEXT(m_folder.read("e.parquet"), "m int8 ct: null 2 null\ns string: <a> <b> <longer>\n");
        COMPARE_TEXT(pyarrow("print(pq.read_table('e.parquet').to_pydict())"),
                     "{'m': [None, 2, None], 's': ['a', 'b', 'longer']}\n");
    }

    void readsEveryKindOfColumn() {
        COMPARE_TEXT(pyarrow(R"(
from decimal import Decimal
table = pa.table({
    'id': pa.array([2**64 - 1, None], 'uint64'), 'ra': pa.array([None, 0.5], 'float32'), 'ok': [True, None],
    'kind': pa.array(['α', None]).dictionary_encode(), 'day': pa.array([1, None], 'date32'),
    'seen': pa.array([1, -1], pa.timestamp('us', 'UTC')), 'price': [Decimal('0.009'), None], 'raw': [b'ok', b'\xff\0'],
    'long': pa.array([Decimal(10**20 + 1), None], pa.decimal128(25)), 'nothing': [None, None],
    'pos': pa.array([[[1, 2]], [[3, None]]], pa.list_(pa.list_(pa.int8(), 2), 1)), 'words': [None, ['a', 'b']],
    'fit': [{'chi': 1.5}, None], 'curve': [[{'t': 1}, {'t': 2}], []], 'deep': [[[1]], []]})
units = {'table_meta_yaml': 'datatype: [{name: ra, unit: deg, datatype: float32}]'}
pq.write_table(table.replace_schema_metadata(units), 'all.parquet', row_group_size=1, compression='zstd'))"),
                     "");
        COMPARE_TEXT(m_folder.read("all.parquet"), "id uint64: 18446744073709551615 null\n"
                                                   "ra float32 deg: null 0.5\n"
                                                   "ok bool: true null\n"
                                                   "kind string: <α> null\n"
                                                   "day time: 1970-01-02 null\n"
                                                   "seen time: 1970-01-01T00:00:00.000001 1969-12-31T23:59:59.999999\n"
                                                   "price float64: 0.009 null\n"
                                                   "raw string: <ok> <FF00>\n"
                                                   "long string: <100000000000000000001> null\n"
                                                   "nothing float64: null null\n"
                                                   "pos int8[1,2]: 1 2 3 null\n"
                                                   "words string[≤2]: null null <a> <b>\n"
                                                   "fit.chi float64: 1.5 null\n"
                                                   "curve.t int64[≤2]: 1 2 null null\n"
                                                   "deep float64[≤1]: (its Parquet type is list<element: int64>)\n");
    }

    void pyarrowReadsOurs() {
        m_folder.put(
            "in.ecsv",
            "# %ECSV 1.0\n# ---\n# datatype: [{name: id, datatype: uint64}, {name: ra, datatype: float32, unit: deg},\n"
            "#   {name: ok, datatype: bool}, {name: star, datatype: string}, {name: day, datatype: datetime64},\n"
            "#   {name: list, datatype: string, subtype: 'int16[null]'}]\n"
            "id ra ok star day list\n18446744073709551615 nan True α 2024-02-29 [1,null,3]\n\"\" 0.5 \"\" \"\" \"\" "
            "[7]\n");
        m_folder.write("out.parquet", m_folder.open("in.ecsv"));
        COMPARE_TEXT(pyarrow("table = pq.ParquetFile('out.parquet').read()\nprint(table.to_pydict(), "
                             "table.field('ra').metadata, *table.schema.types)"),
                     "{'id': [18446744073709551615, None], 'ra': [None, 0.5], 'ok': [True, None], 'star': ['α', None], "
                     "'day': [datetime.date(2024, 2, 29), None], 'list': [[1, None, 3], [7]]} {b'unit': b'deg'} "
                     "uint64 float bool string date32[day] list<element: int16>\n");
    }

    /// The margin repeats rows of the catalogue, and the files beside the partitions describe them.
    void readsAHatsCollection() {
        for (const char* name :
             {"stars/dataset/Norder=1/Dir=0/Npix=44.parquet", "stars/dataset/Norder=0/Dir=0/Npix=4.parquet",
              "margin/dataset/Norder=0/Dir=0/Npix=4.parquet", "stars/dataset/data_thumbnail.parquet"}) {
            m_folder.put(std::string("hats/") + name, "");
            m_folder.write(std::string("hats/") + name,
                           TableBuilder().add<std::int64_t>("id", {std::ssize(std::string(name))}).build());
        }
        m_folder.put("hats/stars/partition_info.csv", "Norder,Npix\n0,4\n1,44\n");
        m_folder.put("hats/collection.properties", "obs_collection=test\nhats_primary_table_url=stars\n");
        COMPARE_TEXT(m_folder.read("hats"), "id int64: 43 44\nNorder int64: 0 1\nDir int64: 0 0\n");
    }

    void refusesADamagedFile() {
        m_folder.write("t.parquet", TableBuilder().add("x", std::vector<double>(100)).build());
        m_folder.put("t.parquet", m_folder.bytesOf("t.parquet").substr(0, 100));
        VERIFY_CONTAINS(m_folder.complaints("t.parquet"),
                        "cannot read t.parquet: Parquet magic bytes not found in footer");
    }
};

QTEST_GUILESS_MAIN(ParquetTest)
#include "tst_parquet.moc"
