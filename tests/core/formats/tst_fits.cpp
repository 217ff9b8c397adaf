#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/tables.h"

#include <fmt/format.h>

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
    TUCD5='pos.eq.ra', TCOMM5='Right ascension', OBSERVER='O\'Neil ' * 20 + 'et al.')
odd = table('ODD',
    C('x', 'E', array=[1, 2]), C('list', 'PJ()', array=[[1], [2, 3]]), C('z', 'C', array=[1j, 2j]),
    C('bits', '10X', array=np.arange(20).reshape(2, 10) % 3 == 0), C('words', 'PA()', array=['long text', '']),
    C('far', 'QD()', array=[[], [0.5]]), C('y', 'I', array=[3, 4]))
text = fits.TableHDU.from_columns([C('a', 'I4', array=[1])], name='TEXT')
fits.HDUList([fits.PrimaryHDU(np.ones((3, 3))), types, fits.ImageHDU(np.ones(5)), text, odd]).writeto('many.fits')

table('S', C('t', 'I', null=-1, array=[-1, 4]), C('i8', 'B', array=[0, 255]),
    C('id', 'K', array=[4295806720123456789, 1])).writeto('scaled.fits')
with fits.open('scaled.fits', 'update') as hdus:
    hdus[1].header.update(TSCAL1=0.5, TZERO1=100, TZERO2=-128, TZERO3=1000)
table('C', C('x', '3D', dim='(1,3)', array=[[[1], [2], [3]]]),
    C('v', '6I', dim='(2,3)', array=np.arange(6).reshape(1, 3, 2))).writeto('columns.fits')
fits.PrimaryHDU(np.ones((3, 3))).writeto('image.fits')
)py";

} // namespace

/// Holds the reader against files that astropy, fpack and STILTS have written.
class FitsTest : public QObject {
    Q_OBJECT

    Folder m_folder;

private Q_SLOTS:
    void initTestCase() { COMPARE_TEXT(m_folder.python(fitsSamples), ""); }

    void readsFitsTypes() {
        COMPARE_TEXT(m_folder.read("many.fits"), "id int64: 4295806720123456789 4295806720123456790\n"
                                                 "u64 uint64: 1 18446744073709551615\n"
                                                 "u16 uint16: 0 65535\n"
                                                 "n int32: null 7\n"
                                                 "ra float64 deg: 0.1 null\n"
                                                 "pos float32[3]: 1 2 3 4 5 6\n"
                                                 "matrix uint8[2,3]: 0 1 2 3 4 5 6 7 8 9 10 11\n"
                                                 "ok bool: true false\n"
                                                 "name string: <Vega> null\n");
        COMPARE_TEXT(m_folder.read("scaled.fits"),
                     "t float64: null 102\ni8 int8: -128 127\nid int64: 4295806720123457789 1001\n");
        COMPARE_TEXT(m_folder.read("columns.fits"), "x float64: 1 2 3\nv int16[2]: 0 1 2 3 4 5\n");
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
        QCOMPARE(all.size(), 3U);
        COMPARE_TEXT(all[2].source.table.value_or(""), "ODD");
        COMPARE_TEXT(m_folder.open("many.fits#2")->info.name, "ODD");
        COMPARE_TEXT(m_folder.open("many.fits#odd")->info.name, "ODD");
        COMPARE_TEXT(m_folder.complaints("many.fits#3"),
                     "many.fits has no table '3'; it has #0 TYPES, #1 TEXT, #2 ODD");
        VERIFY_CONTAINS(m_folder.complaints("image.fits"), "image.fits is a FITS file that holds no table");
    }

    void aTableOfOneRowCanBeToldFromColfits() {
        COMPARE_TEXT(
            m_folder.python(
                "from astropy.table import Table\nTable({'m': np.arange(4).reshape(1, 2, 2)}).write('one.fits')"),
            "");
        VERIFY_CONTAINS(m_folder.complaints("one.fits"), "if it has one row, use --colfits no");
        COMPARE_TEXT(m_folder.read("one.fits#?colfits=no"), "m int64[2,2]: 0 1 2 3\n");
    }

    void appliesAstropysMasks() {
        COMPARE_TEXT(m_folder.python(R"(
from astropy.table import MaskedColumn, Table
for name in ('masked.fits', 'masked.ecsv'):
    Table([MaskedColumn([1, 2], 'n', mask=[1, 0])]).write(name, serialize_method='data_mask'))"),
                     "");
        COMPARE_TEXT(m_folder.read("masked.fits") + m_folder.read("masked.ecsv"), "n int64: null 2\nn int64: null 2\n");
    }

    void readsPackedCells() {
        COMPARE_TEXT(m_folder.read("many.fits#ODD"),
                     "x float32: 1 2\n"
                     "list int32[≤2]: 1 null 2 3\n"
                     "z float32[2]: 0 1 0 2\n"
                     "bits bool[10]: true false false true false false true false false true "
                     "false false true false false true false false true false\n"
                     "words string: <long text> null\n"
                     "far float64[≤1]: null 0.5\n"
                     "y int16: 3 4\n");
    }

    void readsAsciiTables() {
        COMPARE_TEXT(m_folder.python(R"(
rows = [' Vega  12   1.5D+02  1234', '       -9   -2.5-01 *****', '     -  7       150      ']
header = fits.TableHDU().header
header.update(NAXIS1=25, TFIELDS=4)
for n, (name, form, start) in enumerate([('name', 'A6', 1), ('n', 'I3', 7), ('flux', 'D10.1', 10), ('mag', 'F6.2', 20)], 1):
    header.update({f'TTYPE{n}': name, f'TFORM{n}': form, f'TBCOL{n}': start})
header.update(NAXIS2=3, TNULL2='-9', TNULL1='-', TUNIT3='Jy', TZERO4=100)
open('ascii.fits', 'w').write(fits.PrimaryHDU().header.tostring() + header.tostring() + ''.join(rows).ljust(2880)))"),
                     "");
        COMPARE_TEXT(m_folder.read("ascii.fits"), "name string: < Vega> null null\n"
                                                  "n int64: 12 null 7\n"
                                                  "flux float64 Jy: 150 -0.25 15\n"
                                                  "mag float64: 112.34 null null\n");
        VERIFY_CONTAINS(m_folder.complaints("ascii.fits"), "null: 1, such as '*****' in row 2 of column 'mag'");
    }

    void takesOneColumnForEachHduAsOneTable() {
        COMPARE_TEXT(m_folder.python(R"(
def write(name, *hdus):
    fits.HDUList([fits.PrimaryHDU(), *hdus]).writeto(name)
def column(name, values):
    return fits.BinTableHDU.from_columns([fits.Column(name, 'D', array=values)])
write('split.fits', column('ra', [1, 2]), column('dec', [3, 4]))
write('unrelated.fits', column('ra', [1, 2]), column('dec', [3]))
flux = fits.ImageHDU(np.array([0, 65535], 'u2'), name='FLUX')
flux.header['BUNIT'] = 'adu'
write('spectrum.fits', fits.ImageHDU(np.array([4000, 4001.5], 'f4'), name='WAVE'), flux))"),
                     "");
        COMPARE_TEXT(m_folder.read("split.fits"), "ra float64: 1 2\ndec float64: 3 4\n");
        QCOMPARE(m_folder.openAll("unrelated.fits").size(), 2U);
        COMPARE_TEXT(m_folder.read("spectrum.fits"), "WAVE float32: 4000 4001.5\nFLUX uint16 adu: 0 65535\n");
    }

    void expandsWhatFpackCompressed() {
        if (!isInstalled("fpack")) {
            QSKIP("fpack is not installed");
        }
        COMPARE_TEXT(m_folder.python(R"(
random, C = np.random.default_rng(1), fits.Column
def lists(kind):
    return [random.integers(0, 9, random.choice([0, 1, 300])).astype(kind) for _ in range(700)]
plain = fits.BinTableHDU.from_columns(
    [C(form, form, array=random.integers(0, 99, (700, int(form[:-1] or 1))).squeeze()) for form in ('B', 'I', 'J', '3J', 'K', 'E', 'D')] +
    [C('text', '9A', array=random.choice(['disc', 'halo'], 700)), C('ok', 'L', array=random.random(700) < 0.5),
     C('z', 'C', array=random.random(700) * 1j), C('pj', 'PJ()', array=lists('i4')), C('qd', 'QD()', array=lists('f8'))])
plain.header.update(FZTILELN=300, FZALG1='RICE_1', FZALG2='RICE_1', FZALG4='GZIP_2', FZALG6='GZIP_1', TNULL3=7)
plain.writeto('plain.fits'))"),
                     "");
        m_folder.run("fpack", {"-table", "plain.fits"});
        const std::string packed = m_folder.bytesOf("plain.fits.fz");
        QVERIFY(packed.find("ZCTYP2  = 'RICE_1") != std::string::npos &&
                packed.find("ZTILELEN=                  300") != std::string::npos);
        COMPARE_TEXT(m_folder.read("plain.fits.fz"), m_folder.read("plain.fits"));
    }

    void readsWhatStiltsWrote() {
        if (!isInstalled("stilts")) {
            QSKIP("STILTS is not installed");
        }
        std::string fields = "<FIELD name='α' datatype='int' unit='deg'><DESCRIPTION>It’s here</DESCRIPTION></FIELD>";
        std::string cells = "<TD>0</TD>";
        for (int number = 1; number < 1002; ++number) {
            fields += fmt::format("<FIELD name='c{}' datatype='int'/>", number);
            cells += fmt::format("<TD>{}</TD>", number);
        }
        m_folder.put(
            "wide.vot",
            fmt::format("<?xml version='1.0'?><VOTABLE><RESOURCE><TABLE>{0}<DATA><TABLEDATA><TR>{1}</TR><TR>{1}</TR>"
                        "</TABLEDATA></DATA></TABLE></RESOURCE></VOTABLE>",
                        fields, cells));
        for (const char* format : {"ofmt=fits-plus", "ofmt=colfits-plus"}) {
            m_folder.run("stilts", {"tcopy", "in=wide.vot", "out=wide.fits", format});
            COMPARE_TEXT(m_folder.read("wide.fits"), m_folder.read("wide.vot"));
            COMPARE_TEXT(m_folder.open("wide.fits")->info.columns[0].description, "It’s here");
        }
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

QTEST_GUILESS_MAIN(FitsTest)
#include "tst_fits.moc"
