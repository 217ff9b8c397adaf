#include "core/engine/local_snapshot.h"
#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/workbench.h"

#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

using namespace milliard;
using namespace milliard::test;

namespace {

namespace fs = std::filesystem;

std::shared_ptr<const Table> twoStars() {
    const std::vector<float> mags{1.5, 12.3};
    const std::vector<std::uint8_t> flags{1, 0};
    Table table = *TableBuilder()
                       .add<std::int64_t>("id", {4295806720123456789, 2})
                       .add({.name = "mag", .type = DataType::Float32, .unit = "mag"}, Chunk::of(std::span(mags)))
                       .add<std::string_view>("name", {"007", "12"})
                       .add({"ok", DataType::Bool}, Chunk::of(std::span(flags)))
                       .build();
    table.info.origin = {"all.fits", "mag < 13"};
    return std::make_shared<Table>(table);
}

const std::vector<Edit> someOfEachKind{CellEdit{"id", 1},
                                       CellEdit{"mag", 0, "-0.25"},
                                       NewRows{2},
                                       CellEdit{"name", 2, "a longer name"},
                                       CellEdit{"ok", 2, "T"},
                                       LabelEdit{"mag", "g", "Jy", "phot.flux", "how bright"}};
constexpr std::string_view withSomeOfEachKind = "id int64: 4295806720123456789 null null null\n"
                                                "g float32 Jy: -0.25 12.3 null null\n"
                                                "name string: <007> <12> <a longer name> null\n"
                                                "ok bool: true false true null\n";

const std::string severalHdus = R"(
C = fits.Column
table = fits.BinTableHDU.from_columns([
    C('id', 'J', array=[1, 2]), C('u', 'I', bzero=32768, array=np.uint16([1, 40000])), C('b', 'B', array=[0, 1]),
    C('name', '2A', array=['a', 'bc']), C('x', 'E', unit='m', array=[0.5, 1.5]), C('pos', '2D', array=[[1, 2], [3, 4]]),
    C('curve', 'PJ()', array=[[7], [8, 9]])], name='STARS')
table.header['OBSERVER'] = 'Leavitt', 'who looked'
table.header['EXPTIME'] = 30.5
table.header['OLD'] = True
table.header['GAIN'] = 2, 'unknown'
table.header['HISTORY'] = 'made'
fits.HDUList([fits.PrimaryHDU(np.arange(6).reshape(2, 3)), fits.BinTableHDU.from_columns([C('z', 'D', array=[9])]), table,
              fits.ImageHDU(np.ones(2), name='LAST')]).writeto(name, checksum=True, overwrite=True)
)";

} // namespace

/// Edits that are written into the files they belong to.
class TestSaving : public QObject {
    Q_OBJECT

    std::unique_ptr<Folder> m_folder;
    Workbench m_bench;

    TableRef edited(std::string_view source, const std::vector<Edit>& edits) {
        return m_bench.edit(m_bench.open(*m_folder / source), edits);
    }

    FileStamp save(const TableRef& table, FileStamp stamp, const Progress& progress = {}) {
        return m_bench.engine().save(table, stamp, stamp.nextTime(), progress);
    }

    std::map<std::string, std::string> allFiles() const {
        std::map<std::string, std::string> files;
        for (const fs::directory_entry& entry : fs::directory_iterator(*m_folder / "")) {
            files[entry.path().filename()] = m_folder->bytesOf(entry.path().filename().native());
        }
        files.erase("cache");
        return files;
    }

    /// The table as it is read back, or else why it was refused, provided that no file has changed.
    std::string afterSaving(std::string_view source, const std::vector<Edit>& edits) {
        const TableRef table = edited(source, edits);
        const auto before = allFiles();
        const std::string error = errorOf([&] { save(table, table->stamp()); });
        if (error == "no error") {
            return m_folder->read(source) + m_folder->complaints(source);
        }
        return allFiles() == before ? error : "refused, but the files have changed";
    }

    void addFormats() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"t.fits", "t.hdf5", "t.csv", "t.tsv", "t.ecsv", "t.vot"}) {
            QTest::newRow(name) << name;
        }
    }

    std::string writeTwoStars() {
        QFETCH(const QString, name);
        m_folder->write(name.toStdString(), twoStars());
        return name.toStdString();
    }

private Q_SLOTS:
    void init() {
        m_folder.reset();
        m_folder = std::make_unique<Folder>();
    }

    void everyFormatKeepsEveryKindOfEdit_data() { addFormats(); }
    void everyFormatKeepsEveryKindOfEdit() {
        const std::string name = writeTwoStars();
        const std::string listing = m_folder->listing();
        const std::size_t keywords = m_folder->open(name)->info.header.size();
        fs::permissions(*m_folder / name, fs::perms(0640));
        COMPARE_TEXT(afterSaving(name, someOfEachKind), withSomeOfEachKind);
        COMPARE_TEXT(m_folder->open(name)->info.columns[1].description, "how bright");
        QCOMPARE(m_folder->open(name)->info.header.size(), keywords);
        COMPARE_TEXT(m_folder->listing(), listing);
        QVERIFY(fs::status(*m_folder / name).permissions() == fs::perms(0640));
    }

    void laterEditsAndTheirUndoingAreSavedToo_data() { addFormats(); }
    void laterEditsAndTheirUndoingAreSavedToo() {
        const std::string name = writeTwoStars();
        const std::string original = m_folder->read(name);
        const TableRef first = edited(name, someOfEachKind);
        const TableRef second = m_bench.set(m_bench.edit(first, {CellEdit{"id", 3, "-5"}}), "g", "g * 2", "ok");
        FileStamp stamp = save(first, first->stamp());
        VERIFY_CONTAINS(errorOf([&] { save(second, first->stamp()); }), "something else has changed");
        stamp = save(second, stamp);
        VERIFY_CONTAINS(m_folder->read(name), "null null -5\ng float32 Jy: -0.5 12.3 null null\n");
        save(withoutEdits(second), stamp);
        COMPARE_TEXT(m_folder->read(name) + m_folder->complaints(name), original);
    }

    void aSaveThatIsCancelledAnywhereChangesNothing_data() { addFormats(); }
    void aSaveThatIsCancelledAnywhereChangesNothing() {
        const std::string name = writeTwoStars();
        const TableRef table = edited(name, someOfEachKind);
        const auto before = allFiles();
        int point = 0;
        for (bool isSaved = false; !isSaved; ++point) {
            QVERIFY(allFiles() == before);
            std::stop_source stop;
            std::atomic<int> left = point;
            try {
                save(table, table->stamp(),
                     Progress(stop.get_token(), [&](double) { --left < 0 && stop.request_stop(); }));
                isSaved = true;
            } catch (const Cancelled&) {
                continue;
            }
        }
        QCOMPARE_GT(point, 1);
        COMPARE_TEXT(m_folder->read(name), withSomeOfEachKind);
    }

    void aKillAnywhereLeavesTheOldTableOrTheNew_data() { addFormats(); }
    void aKillAnywhereLeavesTheOldTableOrTheNew() {
        const std::string name = writeTwoStars();
        const std::string original = m_folder->read(name);
        const TableRef table = edited(name, someOfEachKind);
        int point = 0;
        for (int status = SIGKILL; WIFSIGNALED(status); ++point) {
            COMPARE_TEXT(m_folder->read(name) + m_folder->complaints(name), original);
            const pid_t child = fork();
            if (child == 0) {
                // A child has none of the pool's threads.
                const Executor alone(1, Executor::Threads::OfItsOwn);
                const Progress progress({}, [&](double) { point-- == 0 && raise(SIGKILL) == 0; });
                _exit(errorOf([&] {
                          saveTable(Source::parse(table->source()), *tableOf(table), table->stamp(),
                                    table->stamp().nextTime(), alone, progress);
                      }) != "no error");
            }
            QCOMPARE(waitpid(child, &status, 0), child);
            QVERIFY(status == 0 || WTERMSIG(status) == SIGKILL);
        }
        QCOMPARE_GT(point, 1);
        COMPARE_TEXT(m_folder->read(name), withSomeOfEachKind);
        for (const auto& [file, bytes] : allFiles()) {
            QVERIFY2(file.starts_with(name) || bytes.empty(), file.c_str());
        }
    }

    void fitsKeepsItsOtherHdusAndKeywords() {
        for (const std::string name : {"t.fits", "t.fits.gz"}) {
            COMPARE_TEXT(m_folder->python(fmt::format("name = '{}'{}", name, severalHdus)), "");
            COMPARE_TEXT(afterSaving(name + "#STARS",
                                     {NewRows(), CellEdit{"id", 0}, CellEdit{"u", 2, "65534"}, CellEdit{"u", 0},
                                      CellEdit{"name", 0, "longer"}, LabelEdit{"x", "far", "km"},
                                      HeaderEdit{"observer", "O'Keefe"}, HeaderEdit{"EXPTIME", "60"}, HeaderEdit{"OLD"},
                                      HeaderEdit{"GAIN", "2", "per count"}, HeaderEdit{"HISTORY", "edited"},
                                      HeaderEdit{"FILTER", "g", "which"}, HeaderEdit{"LONG KEYWORD", "it's"},
                                      HeaderEdit{"TOLD", std::string(100, 'x')}}),
                         "id int32: null 2 null\nu uint16: null 40000 65534\nb uint8: 0 1 null\nname string: <longer> "
                         "<bc> null\n"
                         "far float32 km: 0.5 1.5 null\npos float64[2]: 1 2 3 4 null null\ncurve int32[≤2]: 7 null 8 9 "
                         "null null\n");
            COMPARE_TEXT(m_folder->python("h = fits.open('" + name + R"(', checksum=True)
t, k = h[2].data, h[2].header
print(h[0].data.sum(), h[1].data['z'], h['LAST'].data, [x.verify_checksum() for x in fits.open(h.filename())], t['name'], t['u'][1:], t['curve'][1], t['id'][0] == k['TNULL1'])
print(k['OBSERVER'], k.comments['OBSERVER'], repr(k['EXPTIME']), 'OLD' in k, list(k['HISTORY']), k.comments['FILTER'], k['LONG KEYWORD'], len(k['TOLD']))
print(k['GAIN'], k.comments['GAIN']))"),
                         "15 [9.] [1. 1.] [1, 1, 1, 1] ['longer' 'bc' ''] [40000 65534] [8 9] True\n"
                         "O'Keefe who looked 60 False ['made', 'edited'] which it's 100\n2 per count\n");
            QCOMPARE(m_folder->bytesOf(name).starts_with("SIMPLE"), name == "t.fits");
        }
        if (isInstalled("fitsverify")) {
            VERIFY_CONTAINS(m_folder->run("fitsverify", {"t.fits"}), "found 0 warning(s) and 0 error(s)");
        }
    }

    void fitsRefusesWhatItCannotHold() {
        COMPARE_TEXT(m_folder->python("name = 't.fits'" + severalHdus), "");
        for (const char* key : {"NAXIS2", "TFORM1", "TSCAL1", "TNULL1", "END"}) {
            VERIFY_CONTAINS(afterSaving("t.fits#1", {HeaderEdit{key, "2"}}), "The file is unchanged");
        }
        VERIFY_CONTAINS(afterSaving("t.fits#1", {CellEdit{"b", 0, "255"}, CellEdit{"b", 1}}), "b uint8: 255 null");
        VERIFY_CONTAINS(afterSaving("t.fits#1", {CellEdit{"b", 0, "0"}, CellEdit{"id", 0, "-2147483648"}, NewRows()}),
                        "id int32: -2147483648 2 null");
        m_folder->write("t.colfits", twoStars());
        VERIFY_CONTAINS(afterSaving("t.colfits", {CellEdit{"id", 0, "1"}}), "cannot be changed where they lie");
    }

    void fitsScalesNumbersAndFillsAsciiTables() {
        COMPARE_TEXT(m_folder->python(R"(
C = fits.Column
scaled = fits.BinTableHDU.from_columns([C('x', 'I', array=[2, 4]), C('s', 'B', array=[0, 200]), C('big', 'K', array=[0, 1])])
scaled.header.update(TSCAL1=0.25, TZERO1=100, TZERO2=-128, TZERO3=2**63)
text = fits.TableHDU.from_columns([C('n', 'I4', array=[1, 2]), C('x', 'F6.2', array=[0.5, 1.25]), C('s', 'A3', array=['a', 'b'])])
fits.HDUList([fits.PrimaryHDU(), scaled, text]).writeto('t.fits'))"),
                     "");
        COMPARE_TEXT(afterSaving("t.fits#0", {CellEdit{"x", 0, "99.75"}, CellEdit{"s", 0, "-7"},
                                              CellEdit{"big", 0, "18446744073709551614"}, NewRows()}),
                     "x float64: 99.75 101 null\ns int8: -7 72 null\nbig uint64: 18446744073709551614 "
                     "9223372036854775809 null\n");
        VERIFY_CONTAINS(afterSaving("t.fits#0", {CellEdit{"x", 0, "99.7"}}), "row 0 of x would be 99.75 and not 99.7");
        VERIFY_CONTAINS(afterSaving("t.fits#0", {CellEdit{"x", 0, "1e9"}}), "the column x cannot hold");
        COMPARE_TEXT(afterSaving("t.fits#1", {CellEdit{"n", 0}, CellEdit{"x", 1, "-3.75"}, NewRows{2},
                                              CellEdit{"s", 2, "xyz"}, CellEdit{"n", 2, "9999"}}),
                     "n int64: null 2 9999 null\nx float64: 0.5 -3.75 null null\ns string: <a> <b> <xyz> null\n");
        VERIFY_CONTAINS(afterSaving("t.fits#1", {CellEdit{"x", 0, "0.125"}}), "and not 0.125");
        VERIFY_CONTAINS(afterSaving("t.fits#1", {CellEdit{"s", 0, "four"}}), "and not four");
        VERIFY_CONTAINS(afterSaving("t.fits#1", {CellEdit{"n", 0, "12345"}}), "The file is unchanged");
        if (isInstalled("fitsverify")) {
            VERIFY_CONTAINS(m_folder->run("fitsverify", {"t.fits"}), "found 0 warning(s) and 0 error(s)");
        }
    }

    void hdf5KeepsItsOtherGroupsAndAttributes() {
        COMPARE_TEXT(m_folder->python(R"(
with h5py.File('t.h5', 'w') as f:
    f.attrs['made'] = 1912
    f['other/z'] = [9]
    g = f.create_group('stars')
    g.attrs.update(count=np.int32(2), whole=np.int32(2), old='x', box=[1.0, 2.0])
    g.create_dataset('x', data=np.array([0.5, 1.5], '>f4'), chunks=(1,), compression='gzip').attrs.update(units='m', kept=[1, 2])
    g.create_dataset('n', data=np.int16([1, 2]), maxshape=(None,))
    g['name'] = np.array(['a', 'bc'], h5py.string_dtype())
    g['ok'] = [True, False]
    g['pos'] = [[1.0, 2], [3, 4]]
    f['records'] = np.array([(1, 0.5, b'ab', [1, 2]), (2, 1.5, b'c', [3, 4])],
                            [('id', '>i8'), ('x', 'f8'), ('s', 'S2'), ('v', '>f4', 2)])
    f['records'].attrs['kept'] = 'yes')"),
                     "");
        COMPARE_TEXT(
            afterSaving("t.h5#stars",
                        {NewRows(), CellEdit{"n", 2, "3"}, CellEdit{"ok", 2, "T"}, CellEdit{"name", 2, "Mira é"},
                         CellEdit{"x", 0}, LabelEdit{"x", "a/b", ""}, LabelEdit{"n", "m"}, HeaderEdit{"count", "3"},
                         HeaderEdit{"whole", "2.5"}, HeaderEdit{"old"}, HeaderEdit{"new", "y"}}),
            "m int16: 1 2 3\nname string: <a> <bc> <Mira é>\nok bool: true false true\n"
            "pos float64[2]: 1 2 3 4 null null\na/b float32: null 1.5 null\n");
        COMPARE_TEXT(
            afterSaving("t.h5#records",
                        {NewRows(), CellEdit{"id", 2, "3"}, CellEdit{"s", 1, "de"}, CellEdit{"x", 0, "7"}}),
            "id int64: 1 2 3\nx float64: 7 1.5 null\ns string: <ab> <de> null\nv float32[2]: 1 2 3 4 null null\n");
        COMPARE_TEXT(m_folder->python(R"(
f = h5py.File('t.h5')
g = f['stars']
print(f.attrs['made'], f['other/z'][:], g['x'][:], g['x'].dtype, g['x'].compression, g['x'].attrs['kept'], g['m'].maxshape, g['name'].asstr()[2])
print(g.attrs['count'], g.attrs['count'].dtype, g.attrs['whole'] + 1, 'old' in g.attrs, g.attrs['box'], f['records']['id', 'x', 's'], f['records'].attrs['kept']))"),
                     "1912 [9] [nan 1.5 nan] >f4 gzip [1 2] (None,) Mira é\n"
                     "3 int32 3.5 False [1. 2.] [(1, 7. , b'ab') (2, 1.5, b'de') (3, nan, b'')] yes\n");
        VERIFY_CONTAINS(afterSaving("t.h5#stars", {CellEdit{"m", 0}}), "row 0 of m would be 0 and not null");
        VERIFY_CONTAINS(afterSaving("t.h5#records", {CellEdit{"s", 0, "long"}}), "and not long");
        VERIFY_CONTAINS(afterSaving("t.h5#records", {LabelEdit{"x", "y"}}), "would be labelled");
    }

    void vaexFilesTakeLongerStringsAndMasks() {
        COMPARE_TEXT(m_folder->python(R"(
with h5py.File('t.hdf5', 'w') as f:
    c = f.create_group('table/columns')
    c.attrs['column_order'] = 'n,s,t,pos'
    c['n/data'] = np.int32([1, 2])
    c['n'].attrs['unit'] = 'ct'
    c['s/data'], c['s/indices'], c['s/null_bitmap'] = np.frombuffer(b'ab', 'u1'), np.int32([0, 2, 2]), np.uint8([1])
    c['s/data'].attrs['dtype'] = 'str'
    c['t/data'] = np.int64([0, 86400])
    c['t/data'].attrs['dtype'] = 'datetime64[s]'
    c['pos/data'] = [[1.0, 2], [3, 4]]
    f['notes/z'] = [9])"),
                     "");
        COMPARE_TEXT(
            afterSaving("t.hdf5#table",
                        {CellEdit{"n", 0}, NewRows(), CellEdit{"s", 2, "longer"}, CellEdit{"t", 2, "2000-01-01"}}),
            "n int32 ct: null 2 null\ns string: <ab> null <longer>\n"
            "t time: 1970-01-01T00:00:00 1970-01-02T00:00:00 2000-01-01T00:00:00\npos float64[2]: 1 2 3 4 null null\n");
        COMPARE_TEXT(
            m_folder->python(
                "f = h5py.File('t.hdf5'); c = f['table/columns']\n"
                "print(f['notes/z'][:], c['n/mask'][:].astype(int), bytes(c['s/data'][:]), c['s/indices'][:])"),
            "[9] [1 0 1] b'ablonger' [0 2 2 8]\n");
    }

    void textIsRewrittenOnlyWhereNothingIsLost() {
        m_folder->put("plain.csv", "id,x\n1,0.5\n2,\n");
        fs::create_symlink("plain.csv", *m_folder / "link.csv");
        COMPARE_TEXT(afterSaving("link.csv", {CellEdit{"x", 1, "2"}, CellEdit{"x", 0, "1"}}),
                     "id int64: 1 2\nx float64: 1 2\n");
        QVERIFY(fs::is_symlink(*m_folder / "link.csv"));
        COMPARE_TEXT(m_folder->python("import gzip; gzip.open('packed.csv.gz', 'wt').write('x\\n1\\n')"), "");
        COMPARE_TEXT(afterSaving("packed.csv.gz", {CellEdit{"x", 0, "2"}, LabelEdit{"x", "y", "m"}}), "y int64 m: 2\n");
        COMPARE_TEXT(m_folder->python("import gzip; print(gzip.open('packed.csv.gz').read())"), "b'y\\n2\\n'\n");

        VERIFY_CONTAINS(afterSaving("plain.csv", {HeaderEdit{"A", "1"}}), "the keyword A would be lost");
        m_folder->put("noted.csv", "# by hand\nx\n1\n");
        VERIFY_CONTAINS(afterSaving("noted.csv", {CellEdit{"x", 0, "2"}}), "comments at its top");
        const std::string table =
            "<TABLE><FIELD name='x' datatype='int'/><DATA><TABLEDATA><TR><TD>1</TD></TR></TABLEDATA></DATA></TABLE>";
        m_folder->put("two.vot", "<VOTABLE><RESOURCE>" + table + table + "</RESOURCE></VOTABLE>");
        VERIFY_CONTAINS(afterSaving("two.vot", {CellEdit{"x", 0, "2"}}), "other tables too");
        m_folder->put("framed.vot", "<VOTABLE><RESOURCE><COOSYS system='ICRS'/>" + table + "</RESOURCE></VOTABLE>");
        VERIFY_CONTAINS(afterSaving("framed.vot", {CellEdit{"x", 0, "2"}}), "its COOSYS element would be lost");
        m_folder->put("cut.vot", "<VOTABLE><RESOURCE>" + table +
                                     "<INFO name='QUERY_STATUS' value='OVERFLOW'/></RESOURCE></VOTABLE>");
        VERIFY_CONTAINS(afterSaving("cut.vot", {CellEdit{"x", 0, "2"}}), "the result is truncated");
        m_folder->put("skipped.csv", "x,y\n1,2\n# 3,4\n5,6\n");
        VERIFY_CONTAINS(afterSaving("skipped.csv", {CellEdit{"x", 0, "2"}}), "were skipped");
        m_folder->put("parts/a.csv", "x\n1\n");
        VERIFY_CONTAINS(afterSaving("parts", {CellEdit{"x", 0, "2"}}), "only a table in one file");
    }

    void aTableThatWasMadeHasNoFileToBeSavedIn() {
        const TableRef sorted = m_bench.derive(Sorting{extractOf(LocalEngine::adopt(twoStars(), "test"))});
        VERIFY_CONTAINS(errorOf([&] { save(sorted, sorted->stamp()); }), "export");
    }
};

QTEST_GUILESS_MAIN(TestSaving)
#include "tst_saving.moc"
