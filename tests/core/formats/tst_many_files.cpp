#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/tables.h"

using namespace milliard;
using namespace milliard::test;

/// Folders and globs as one table.
class ManyFilesTest : public QObject {
    Q_OBJECT

    Folder m_folder;

private Q_SLOTS:
    void joinsFilesInTheOrderOfTheirNumbers() {
        m_folder.put("parts/p10.csv", "id,x\n3,30\n");
        m_folder.put("parts/p2.csv", "x,id\n20,2\n");
        m_folder.put("parts/p1.csv", "id,x\n1,10\n");
        m_folder.put("parts/p3.csv", "id,x\n");
        m_folder.put("parts/_MD5SUM.txt", "not a table");
        m_folder.put("parts/README.txt", "nor this");
        for (const char* source : {"parts", "parts/", "parts/p*.csv", "parts/p*.csv#0"}) {
            COMPARE_TEXT(m_folder.read(source), "id int64: 1 2 3\nx int64: 10 20 30\n");
            COMPARE_TEXT(m_folder.complaints(source), "");
        }
        m_folder.put("parts/notes.txt", "a\n");
        COMPARE_TEXT(m_folder.complaints("parts"),
                     "parts: only the .csv files are read; 1 other is left out, such as notes.txt");
        COMPARE_TEXT(m_folder.complaints("parts/q*"), "cannot open parts/q*: no file has or matches that name");
    }

    void typesAColumnByAllItsFiles() {
        m_folder.put("typed/a.csv", "id,x,code,seen\n,1,12,2024-02-29\n");
        m_folder.put("typed/b.csv", "id,x,code,seen\n4295806720123456789,1.5,007,2024-03-01T12:00:00\n");
        COMPARE_TEXT(m_folder.read("typed"), "id int64: null 4295806720123456789\n"
                                             "x float64: 1 1.5\n"
                                             "code string: <12> <007>\n"
                                             "seen time: 2024-02-29T00:00:00 2024-03-01T12:00:00\n");
        VERIFY_CONTAINS(m_folder.complaints("typed"),
                        "column 'code' is read as text, because it is int64 here and string in typed/b.csv");
    }

    void countsEachRowOnceAndMissesNoneUnsaid() {
        m_folder.put("twice/a.csv", "x\n1\n");
        COMPARE_TEXT(m_folder.run("gzip", {"--keep", "twice/a.csv"}), "");
        COMPARE_TEXT(m_folder.read("twice"), "x int64: 1\n");
        m_folder.put("named/a.csv", "#Table1\nx\n1\n#Table2\nx\n2\n");
        m_folder.put("named/b.csv", "#Table2\nx\n3\n");
        COMPARE_TEXT(m_folder.complaints("named"), "named#Table1: only 1 of the 2 files have a table of this name");
    }

    void takesColumnsFromTheNamesOfFolders() {
        m_folder.put("hive/field=007/z=1/a.csv", "word\nNA\n");
        m_folder.put("hive/field=a%20b/z=0.5/a.csv", "word\nabc\n");
        COMPARE_TEXT(m_folder.read("hive"), "word string: <NA> <abc>\nfield string: <007> <a b>\nz float64: 1 0.5\n");
    }

    void readsGaiasBulkFiles() {
        const std::string header =
            "# %ECSV 1.0\n# ---\n# delimiter: ','\n# datatype:\n# -\n#   name: plx\n#   datatype: float32\n"
            "#   unit: mas\n# -\n#   name: library\n#   datatype: string\n# -\n#   name: flux\n"
            "#   datatype: string\n#   subtype: 'float64[null]'\nplx,library,flux\n";
        m_folder.put("gaia/a.csv", header + "null,null,\"[1.5]\"\n");
        m_folder.put("gaia/b.csv", header + "2.5,\"MARCS\",\"[1,NaN,3]\"\nnull,\"null\",null\n");
        COMPARE_TEXT(m_folder.run("gzip", {"gaia/a.csv", "gaia/b.csv"}), "");
        COMPARE_TEXT(m_folder.read("gaia"), "plx float32 mas: null 2.5 null\n"
                                            "library string: null <MARCS> <null>\n"
                                            "flux float64[≤3]: 1.5 null null 1 null 3 null null null\n");
    }

    void joinsASnapshotsParticlesByType() {
        COMPARE_TEXT(m_folder.python(R"(
for number in (0, 1):
    with h5py.File(f'snap.{number}.hdf5', 'w') as f:
        f.create_group('Header').attrs['MassTable'] = [0, 0.5]
        f['PartType1/Coordinates'] = np.full((1, 3), number, 'f4')
        if number == 1:
            f['PartType0/Masses'] = [7.])"),
                     "");
        QCOMPARE(m_folder.openAll("snap.*.hdf5").size(), 2U);
        COMPARE_TEXT(m_folder.read("snap.*.hdf5#PartType1"),
                     "Coordinates float32[3]: 0 0 0 1 1 1\nMasses float64: 0.5 0.5\n");
        COMPARE_TEXT(m_folder.read("snap.*.hdf5#PartType0"), "Masses float64: 7\n");
    }

    void namesTheFileAndColumnThatDiffer() {
        const auto complaintAbout = [&](const std::shared_ptr<const Table>& second) {
            const std::vector<double> value{1};
            m_folder.write("m1.fits",
                           TableBuilder().add({"x", DataType::Float64, "deg"}, Chunk::of(std::span(value))).build());
            m_folder.write("m2.fits", second);
            return m_folder.complaints("m?.fits");
        };
        COMPARE_TEXT(complaintAbout(TableBuilder().add<double>("y", {1}).build()),
                     "m2.fits has no column 'x', which m1.fits has; it has 'y' instead");
        COMPARE_TEXT(complaintAbout(TableBuilder().add<double>("x", {1}).add<double>("y", {1}).build()),
                     "m2.fits has a column 'y', which m1.fits lacks");
        COMPARE_TEXT(complaintAbout(TableBuilder().add<float>("x", {1}).build()),
                     "column 'x' is float32 in m2.fits, but float64 in m1.fits");
        const std::vector<double> value{1};
        COMPARE_TEXT(
            complaintAbout(TableBuilder().add({"x", DataType::Float64, "rad"}, Chunk::of(std::span(value))).build()),
            "column 'x' has the unit rad in m2.fits, but deg in m1.fits");
    }

    void noticesAFileThatShrinks() {
        for (const char* name : {"s1.hdf5", "s2.hdf5"}) {
            m_folder.write(name, TableBuilder().add("x", std::vector<double>(9000)).build());
        }
        const auto table = m_folder.open("s?.hdf5");
        resize_file(m_folder / "s2.hdf5", 100);
        VERIFY_CONTAINS(errorOf(table->checkIntact), "s2.hdf5 has shrunk");
    }
};

QTEST_GUILESS_MAIN(ManyFilesTest)
#include "tst_many_files.moc"
