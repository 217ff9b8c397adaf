#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/tables.h"

using namespace milliard;
using namespace milliard::test;

namespace {

constexpr const char* fitsSamples = R"py(
C = fits.Column
def table(name, *columns, **keywords):
    hdu = fits.BinTableHDU.from_columns(columns, name=name)
    hdu.header.update(keywords)
    return hdu
types = table('TYPES',
    C('id', 'K', array=[4295806720123456789, 4295806720123456790]),
    C('u64', 'K', bzero=2**63, array=np.array([1, 2**64 - 1], 'u8')),
    C('u16', 'I', bzero=2**15, array=np.array([0, 65535], 'u2')),
    C('n', 'J', null=-99, array=[-99, 7]),
    C('ra', 'D', unit='deg', array=[0.1, np.nan]),
    C('pos', '3E', array=[[1, 2, 3], [4, 5, 6]]),
    C('matrix', '6B', dim='(3,2)', array=np.arange(12).reshape(2, 2, 3)),
    C('ok', 'L', array=[True, False]),
    C('name', '6A', array=['Vega', '']),
    TUCD5='pos.eq.ra', TCOMM5='Right ascension', OBSERVER="O'Neil " * 20 + 'et al.')
odd = table('ODD',
    C('x', 'E', array=[1, 2]), C('list', 'PJ()', array=[[1], [2, 3]]), C('z', 'C', array=[1j, 2j]),
    C('bits', '3X', array=np.ones((2, 3), bool)), C('y', 'I', array=[3, 4]))
text = fits.TableHDU.from_columns([C('a', 'I4', array=[1])], name='TEXT')
fits.HDUList([fits.PrimaryHDU(np.ones((3, 3))), types, fits.ImageHDU(np.ones(5)), text, odd]).writeto('many.fits')

table('S', C('t', 'I', null=-1, array=[-1, 4]), C('i8', 'B', array=[0, 255])).writeto('scaled.fits')
with fits.open('scaled.fits', 'update') as hdus:
    hdus[1].header.update(TSCAL1=0.5, TZERO1=100, TZERO2=-128)
table('C', C('x', '3D', dim='(1,3)', array=[[[1], [2], [3]]]),
    C('v', '6I', dim='(2,3)', array=np.arange(6).reshape(1, 3, 2))).writeto('columns.fits')
fits.PrimaryHDU(np.ones((3, 3))).writeto('image.fits')
)py";

constexpr const char* hdf5Samples = R"py(
with h5py.File('plain.h5', 'w', userblock_size=512) as f:
    f.create_dataset('g/x', data=np.arange(5.), chunks=(2,), compression='gzip', shuffle=True)
    f['g/y'] = np.arange(5, dtype='>i4')
    f['g/y'].attrs['unit'] = np.bytes_('km/s')
    f['g/loop'] = f['g']
    f['g/outside'] = h5py.ExternalLink('vaex1.h5', '/data/a')
    f['h/fixed'] = np.array([b'ab', b''], 'S4')
    f['h/free'] = ['α', 'long text']
    f['h/half'] = np.array([0.5, 2], 'f2')
    f['h/ok'] = [True, False]
    f['h/pos'] = np.arange(6, dtype='f4').reshape(2, 3)
    f['h/short'] = [1]
    f.create_dataset('h/squeezed', data=[1, 2], compression='lzf')
    f['rows'] = np.zeros(2, [('a', 'f8')])

with h5py.File('vaex1.h5', 'w') as f:
    f['data/a'] = [1., 2.]
    f['data/b'] = np.array([2**64 - 1, 0], 'u8')
    f['data'].attrs['column_order'] = 'b,a'
    f['data/a'].attrs.update(unit='None', alias='a/b')

with h5py.File('vaex2.h5', 'w') as f:
    columns = f.create_group('table/columns')
    columns.attrs['column_order'] = 'x,gone,n'
    def strings(group, joined, bounds):
        columns[group + '/data'] = np.frombuffer(joined, 'S1')
        columns[group + '/data'].attrs['dtype'] = 'str'
        columns[group + '/indices'] = np.array(bounds, 'i4')
    strings('s', b'abc', [0, 3, 3, 3])
    columns['s/null_bitmap'] = np.array([0b011], 'u1')
    columns['x/data'], columns['x/mask'] = [1., 2., 3.], [False, True, False]
    columns['x'].attrs['unit'] = 'kpc'
    columns['n/data'], columns['n/null_bitmap'] = np.array([1, 2, 3], 'i2'), np.array([0b110], 'u1')
    columns['t/data'] = [0, -2**63, 1500]
    columns['t/data'].attrs['dtype'] = 'datetime64[ms]'
    strings('kind/dictionary', b'dischalo', [0, 4, 8])
    columns['kind/indices/data'] = np.array([1, 0, -1], 'i1')
    columns['kind'].attrs['type'] = 'dictionary_encoded'

with h5py.File('damaged.h5', 'w') as f:
    columns = f.create_group('table/columns')
    strings('s', b'abc', [0, 1, 400])
with h5py.File('future.h5', 'w') as f:
    f.create_group('table').attrs['milliard_format'] = 2
with h5py.File('bare.h5', 'w') as f:
    f.create_group('nothing')
)py";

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

} // namespace

/// Holds FITS against astropy and HDF5 against h5py, in both directions.
class BinaryFormatsTest : public QObject {
    Q_OBJECT

    Folder m_folder;

    std::string read(std::string_view source) { return tableText(*m_folder.open(source)); }

private Q_SLOTS:
    void initTestCase() {
        COMPARE_TEXT(m_folder.python(fitsSamples), "");
        COMPARE_TEXT(m_folder.python(hdf5Samples), "");
    }

    void readsFitsTypes() {
        COMPARE_TEXT(read("many.fits"), "id int64: 4295806720123456789 4295806720123456790\n"
                                        "u64 uint64: 1 18446744073709551615\n"
                                        "u16 uint16: 0 65535\n"
                                        "n int32: null 7\n"
                                        "ra float64 deg: 0.1 null\n"
                                        "pos float32[3]: 1 2 3 4 5 6\n"
                                        "matrix uint8[2,3]: 0 1 2 3 4 5 6 7 8 9 10 11\n"
                                        "ok bool: true false\n"
                                        "name string: <Vega> null\n");
        COMPARE_TEXT(read("scaled.fits"), "t float64: null 102\ni8 int8: -128 127\n");
        COMPARE_TEXT(read("columns.fits"), "x float64: 1 2 3\nv int16[2]: 0 1 2 3 4 5\n");
    }

    void keepsFitsMetadata() {
        const TableInfo info = m_folder.open("many.fits")->info;
        COMPARE_TEXT(info.columns[4].ucd, "pos.eq.ra");
        COMPARE_TEXT(info.columns[4].description, "Right ascension");
        const auto observer = std::ranges::find(info.header, "OBSERVER", &HeaderEntry::key);
        QVERIFY(observer != info.header.end());
        COMPARE_TEXT(observer->value, QByteArray("O'Neil ").repeated(20).toStdString() + "et al.");
    }

    void picksATableByPlaceOrName() {
        const std::vector<OpenedTable> all = m_folder.openAll("many.fits");
        QCOMPARE(all.size(), 2U);
        COMPARE_TEXT(all[1].source.table.value_or(""), "ODD");
        COMPARE_TEXT(m_folder.open("many.fits#2")->info.name, "ODD");
        COMPARE_TEXT(m_folder.open("many.fits#odd")->info.name, "ODD");
        COMPARE_TEXT(m_folder.open("plain.h5#h")->info.name, "/h");
        COMPARE_TEXT(m_folder.complaints("many.fits#3"),
                     "many.fits has no table '3'; it has #0 TYPES, #1 TEXT, #2 ODD");
    }

    void namesWhatItCannotRead() {
        COMPARE_TEXT(read("many.fits#ODD"), "x float32: 1 2\n"
                                            "list float64[0]: (its cells have variable lengths)\n"
                                            "z float64[2]: (it holds complex numbers)\n"
                                            "bits bool[3]: (it holds packed bits)\n"
                                            "y int16: 3 4\n");
        VERIFY_CONTAINS(m_folder.complaints("many.fits"), "table #1 (TEXT) is an ASCII FITS table");
        VERIFY_CONTAINS(m_folder.complaints("image.fits"), "image.fits is a FITS file that holds no table");
        VERIFY_CONTAINS(m_folder.complaints("plain.h5#rows"), "(/rows) is a compound HDF5 dataset");
        VERIFY_CONTAINS(m_folder.complaints("future.h5"), "future.h5: it has version 2 of Milliard's format");
        COMPARE_TEXT(m_folder.complaints("bare.h5"), "bare.h5 holds no table");
        VERIFY_CONTAINS(errorOf([&] { read("damaged.h5"); }), "damaged.h5 is damaged: the string in row 1");
    }

    void refusesAFitsHeaderThatMakesNoSense() {
        const auto complaintAbout = [&](const char* key, const QByteArray& value) {
            std::string bytes = m_folder.bytesOf("scaled.fits");
            bytes.replace(bytes.find(key, 2880) + 10, 20, value.rightJustified(20).toStdString());
            m_folder.put("bad.fits", bytes);
            return m_folder.complaints("bad.fits");
        };
        VERIFY_CONTAINS(complaintAbout("TFIELDS", "1000"), "HDU 1 of bad.fits: TFIELDS is 1000");
        VERIFY_CONTAINS(complaintAbout("NAXIS2", "1000000000000"), "HDU 1 of bad.fits: the file is truncated");
        VERIFY_CONTAINS(complaintAbout("TFORM1", "'9D'"), "HDU 1 of bad.fits: ");
        VERIFY_CONTAINS(complaintAbout("TSCAL1", "'half'"), "HDU 1 of bad.fits: TSCAL1 is 'half'");
    }

    void readsPlainHdf5Groups() {
        COMPARE_TEXT(read("plain.h5"), "x float64: 0 1 2 3 4\ny int32 km/s: 0 1 2 3 4\n");
        COMPARE_TEXT(read("plain.h5#/h"),
                     "fixed string: <ab> null\n"
                     "free string: <α> <long text>\n"
                     "half float32: 0.5 2\n"
                     "ok bool: true false\n"
                     "pos float32[3]: 0 1 2 3 4 5\n"
                     "short int64: (it has 1 rows, and the table 2)\n"
                     "squeezed int64: (it needs the HDF5 filter lzf (32000), which is not installed)\n");
    }

    void readsBothVaexLayouts() {
        COMPARE_TEXT(read("vaex1.h5"), "b uint64: 18446744073709551615 0\na/b float64: 1 2\n");
        COMPARE_TEXT(read("vaex2.h5"), "x float64 kpc: 1 null 3\n"
                                       "n int16: null 2 3\n"
                                       "kind string: <halo> <disc> null\n"
                                       "s string: <abc> <> null\n"
                                       "t time: 1970-01-01T00:00:00.000 null 1970-01-01T00:00:01.500\n");
    }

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

    /// The files are sparse: reading their 40 GB would take minutes.
    void opensFiveBillionRowsWithoutReadingThem() {
        COMPARE_TEXT(m_folder.python(R"(
rows = 5 * 10**9
with h5py.File('huge.h5', 'w') as f:
    f.create_dataset('x', (rows,), 'f8')[-1] = 42
header = fits.BinTableHDU.from_columns([fits.Column('x', 'D')]).header
header['NAXIS2'] = rows
with open('huge.fits', 'wb') as f:
    f.write((fits.PrimaryHDU().header.tostring() + header.tostring()).encode())
    f.seek(8 * (rows - 1), 1)
    f.write(np.array(42, '>f8').tobytes()))"),
                     "");
        for (const char* name : {"huge.h5", "huge.fits"}) {
            const std::clock_t start = std::clock();
            const auto table = m_folder.open(name);
            ChunkBuffer buffer;
            QCOMPARE(table->info.rows, 5'000'000'000);
            QCOMPARE(table->columns[0]->read({4'999'999'999, 1}, buffer).values<double>()[0], 42);
            QVERIFY(std::clock() - start < CLOCKS_PER_SEC);
        }
    }
};

QTEST_GUILESS_MAIN(BinaryFormatsTest)
#include "tst_binary_formats.moc"
