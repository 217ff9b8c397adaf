#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/tables.h"

using namespace milliard;
using namespace milliard::test;

namespace {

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

} // namespace

/// Holds the reader against files that h5py and astropy have written.
class Hdf5Test : public QObject {
    Q_OBJECT

    Folder m_folder;

private Q_SLOTS:
    void initTestCase() { COMPARE_TEXT(m_folder.python(hdf5Samples), ""); }

    void namesWhatItCannotRead() {
        VERIFY_CONTAINS(m_folder.complaints("future.h5"), "future.h5: it has version 2 of the native format");
        COMPARE_TEXT(m_folder.complaints("bare.h5"), "bare.h5 holds no table");
        VERIFY_CONTAINS(errorOf([&] { m_folder.read("damaged.h5"); }), "damaged.h5 is damaged: the string in row 1");
    }

    void readsPlainHdf5Groups() {
        COMPARE_TEXT(m_folder.read("plain.h5"), "x float64: 0 1 2 3 4\ny int32 km/s: 0 1 2 3 4\n");
        COMPARE_TEXT(m_folder.read("plain.h5#h"),
                     "fixed string: <ab> null\n"
                     "free string: <α> <long text>\n"
                     "half float32: 0.5 2\n"
                     "ok bool: true false\n"
                     "pos float32[3]: 0 1 2 3 4 5\n"
                     "short int64: (it has 1 rows, and the table 2)\n"
                     "squeezed int64: (it needs the HDF5 filter lzf (32000), which is not installed)\n");
    }

    void readsBothVaexLayouts() {
        COMPARE_TEXT(m_folder.read("vaex1.h5"), "b uint64: 18446744073709551615 0\na/b float64: 1 2\n");
        COMPARE_TEXT(m_folder.read("vaex2.h5"), "x float64 kpc: 1 null 3\n"
                                                "n int16: null 2 3\n"
                                                "kind string: <halo> <disc> null\n"
                                                "s string: <abc> <> null\n"
                                                "t time: 1970-01-01T00:00:00.000 null 1970-01-01T00:00:01.500\n");
    }

    void readsRecords() {
        COMPARE_TEXT(m_folder.python(R"(
plain = [('id', '>u8'), ('name', 'S4'), ('pos', '<f2', (2,)), ('fit', [('ok', '?'), ('chi', '>f4')])]
rows = [(2**64 - 1, b'ab', (1, 2), (True, 0.5)), (7, b'', (3, 4), (False, np.nan))]
with h5py.File('records.h5', 'w') as f:
    f['mapped'] = np.array(rows, np.dtype(plain, align=True))
    f.create_dataset('packed', data=np.array(rows, plain), chunks=(1,), compression='gzip', shuffle=True)
    f['free'] = np.array([(1, 'α', np.array([1, 2], 'i2')), (2, '', np.array([], 'i2'))],
                         [('n', 'i4'), ('text', h5py.string_dtype()), ('list', h5py.vlen_dtype('i2'))])
    f.create_dataset('g/list', (2,), h5py.vlen_dtype('f4'))[1] = [1, 2, 3]
    f.create_dataset('g/unwritten', (2,), 'i4', fillvalue=9)
from astropy.table import MaskedColumn, Table
Table([MaskedColumn([1, 2], 'n', mask=[1, 0], unit='km / s', description='speed')]).write('astropy.h5', path='t', serialize_meta=True))"),
                     "");
        COMPARE_TEXT(m_folder.read("records.h5#mapped"), "id uint64: 18446744073709551615 7\n"
                                                         "name string: <ab> null\n"
                                                         "pos float32[2]: 1 2 3 4\n"
                                                         "fit.ok bool: true false\n"
                                                         "fit.chi float32: 0.5 null\n");
        COMPARE_TEXT(m_folder.read("records.h5#packed"), m_folder.read("records.h5#mapped"));
        COMPARE_TEXT(m_folder.read("records.h5#free"),
                     "n int32: 1 2\ntext string: <α> <>\nlist int16[≤2]: 1 2 null null\n");
        COMPARE_TEXT(m_folder.read("records.h5#g"), "list float32[≤3]: null null null 1 2 3\nunwritten int32: 9 9\n");
        COMPARE_TEXT(m_folder.read("astropy.h5"), "n int64 km / s: null 2\n");
        COMPARE_TEXT(m_folder.open("astropy.h5")->info.columns[0].description, "speed");
    }

    void readsAPandasFrame() {
        COMPARE_TEXT(m_folder.python(R"(
with h5py.File('pandas.h5', 'w') as f:
    frame = f.create_group('stars')
    frame.attrs['pandas_type'] = np.bytes_('frame')
    frame['axis0'], frame['axis1'] = np.array([b'ra', b'seen', b'name', b'dec']), [10, 11]
    frame['block0_items'], frame['block0_values'] = np.array([b'ra', b'dec']), [[1., 2.], [3., 4.]]
    frame['block1_items'], frame['block1_values'] = np.array([b'seen']), [[10**9], [-2**63]]
    frame['block1_values'].attrs['value_type'] = np.bytes_('datetime64')
    frame['block2_items'] = np.array([b'name'])
    frame.create_dataset('block2_values', (1,), h5py.vlen_dtype('u1'))[0] = [128, 5])"),
                     "");
        COMPARE_TEXT(m_folder.read("pandas.h5"), "ra float64: 1 3\n"
                                                 "seen time: 1970-01-01T00:00:01.000000000 null\n"
                                                 "name uint8: (pandas has stored it as Python objects)\n"
                                                 "dec float64: 2 4\n"
                                                 "index int64: 10 11\n");
    }

    /// Chunks that cut every axis, overhang the edges, were never written, or fill several blocks.
    void inflatesChunksOfAnyShape() {
        COMPARE_TEXT(m_folder.python(R"(
random = np.random.default_rng(2)
with h5py.File('chunks.h5', 'w') as f:
    for number in range(40):
        shape = (3_000_000,) if number == 0 else tuple(random.integers(1, 12, random.integers(1, 4)))
        chunks = tuple(int(random.integers(max(length // 99, 1), length + 1)) for length in shape) if number else (9999,)
        values = random.integers(0, 99, shape).astype(random.choice(['<f8', '>i4', 'u1', '<i2']) if number else '<f8')
        packed = f.create_dataset(f'{number}/packed', shape, values.dtype, chunks=chunks, compression=1,
                                  shuffle=number % 2 == 0, fletcher32=number % 7 == 6, fillvalue=5)
        written = shape[0] // 2 if number % 5 == 4 else shape[0]
        packed[:written] = values[:written]
        f[f'{number}/plain'] = packed[:])"),
                     "");
        const std::vector<OpenedTable> all = m_folder.openAll("chunks.h5");
        QCOMPARE(all.size(), 40U);
        for (const OpenedTable& opened : all) {
            const RowRange rows{0, static_cast<std::size_t>(opened.table->info.rows)};
            std::array<ChunkBuffer, 2> buffers;
            const Chunk packed = opened.table->columns[0]->read(rows, buffers[0]);
            const Chunk plain = opened.table->columns[1]->read(rows, buffers[1]);
            QCOMPARE(packed.size, plain.size);
            QVERIFY2(std::memcmp(packed.data, plain.data, plain.size * byteSize(plain.type)) == 0,
                     opened.table->info.name.c_str());
        }
    }
};

QTEST_GUILESS_MAIN(Hdf5Test)
#include "tst_hdf5.moc"
