#include "core/formats/csv/row_stream.h"
#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/tables.h"

#include <fmt/format.h>

using namespace milliard;
using namespace milliard::test;

namespace {

constexpr const char* cleanTable = "id int64: 4295806720123456789 4295806720123456790\n"
                                   "name string: <Vega> <α Cen>\n"
                                   "plx float64: -1.5 null\n";

using Supply = csv::RowStream::Supply;

/// The rows that are whole, joined by bars.
std::string rowsFrom(csv::RowStream& stream, std::string_view bytes, Supply supply) {
    stream.append(bytes);
    std::string text;
    while (const Table* rows = stream.begin(supply) ? stream.next(supply) : nullptr) {
        ChunkBuffer buffer;
        for (std::int64_t row = 0; row < rows->info.rows; ++row) {
            for (const ColumnPtr& column : rows->columns) {
                text += toText(valueAt(column->read({row, 1}, buffer), 0)) + " ";
            }
            text.back() = '|';
        }
    }
    return text;
}

} // namespace

class CsvTest : public QObject {
    Q_OBJECT

    Folder m_folder;

    std::string read(std::string_view text) {
        m_folder.put("t.csv", text);
        return tableText(*m_folder.open("t.csv"));
    }

private Q_SLOTS:
    void readsTheSameHoweverItWasSaved_data() {
        QTest::addColumn<QByteArray>("text");
        const auto add = [](const char* name, const char* text) {
            QTest::newRow(name)
                << QByteArray(text).replace("@1", "4295806720123456789").replace("@2", "4295806720123456790");
        };
        add("clean", "id,name,plx\n@1,Vega,-1.5\n@2,α Cen,\n");
        add("no final line end", "id,name,plx\n@1,Vega,-1.5\n@2,α Cen,");
        add("Windows", "\xef\xbb\xbfid,name,plx\r\n@1,Vega,-1.5\r\n@2,α Cen,\r\n");
        add("old Mac", "id,name,plx\r@1,Vega,-1.5\r@2,α Cen,\r");
        add("tabs", "id\tname\tplx\n@1\tVega\t-1.5\n@2\tα Cen\t\n");
        add("bars", "id|name|plx\n@1|Vega|-1.5\n@2|α Cen|--\n");
        add("decimal comma", "id;name;plx\n@1;Vega;-1,5\n@2;α Cen;\n");
        add("Excel's hint", "sep=;\nid;name;plx\n@1;Vega;-1.5\n@2;α Cen;#DIV/0!\n");
        add("all quoted", "\"id\",\"name\",\"plx\"\n\"@1\",\"Vega\",\"-1.5\"\n\"@2\",\"α Cen\",\"\"\n");
        add("padded", " id , name , plx \n @1 , Vega , -1.5 \n @2 , \"α Cen\" , NaN \n");
        add("comments and blank lines", "# Gaia\n\nid,name,plx\n@1,Vega,-1.5\n\n# faint\n@2,α Cen,null\n,,\n\n");
        add("names in a comment", "# id,name,plx\n@1,Vega,-1.5\n@2,α Cen,NA\n");
        add("trailing separators", "id,name,plx,\n@1,Vega,-1.5,\n@2,α Cen,,\n");
        add("title", "Bright stars\nSecond edition\n\nid;name;plx\n@1;Vega;-1.5\n@2;α Cen;\n");
        add("title from a spreadsheet", "Bright stars,,\n,,\nid,name,plx\n@1,Vega,-1.5\n@2,α Cen,\n");
        add("ids with a point", "id,name,plx\n@1.0,Vega,-1.5\n@2.00,α Cen,\n");
        add("typeset minus", "id,name,plx\n@1,Vega,−1.5\n@2,α Cen,\n");
        add("blanks", "  id  name\tplx\n@1 Vega   -1.5 \n  # faint\n@2 \"α Cen\" \"\"\n");
        add("blanks under a comment", "# made by numpy\n# id name plx\n@1 Vega -1.5\n@2 \"α Cen\" nan\n");
        add("blanks under a title",
            "Two of the bright stars\nid name plx\n-- ---- ---\n@1 Vega -1.5\n@2 \"α Cen\" INDEF\n");
        add("SExtractor", "#   1 id   Running number\n#   2 name\n#   3 plx\n@1 Vega -1.5\n@2 \"α Cen\" --\n");
        add("title with a comma", "Stars, bright ones\nSaved,2024-02-29\nid,name,plx\n@1,Vega,-1.5\n@2,α Cen,\n");
        add("dashes for units", "id,name,plx\n-,,-\n@1,Vega,-1.5\n@2,α Cen,\n");
        add("Markdown", "| id | name | plx |\n|---|---|--:|\n| @1 | Vega | -1.5 |\n| @2 | α Cen | |\n");
        add("separators only after rows", "id,name,plx\n@1,Vega,-1.5,\n@2,α Cen,,\n");
        add("totals", "id,name,plx\n@1,Vega,-1.5\n@2,α Cen,\nTotal,,-1.5\n");
        add("tabs and decimal commas", "id\tname\tplx\n@1\tVega\t-1,5\n@2\tα Cen\t\n");
        add("SkyServer", "#Table1\nid,name,plx\n@1,Vega,-1.5\n@2,α Cen,null\n#Table2\nquery\n\"SELECT 1\"\n");
        add("units and prose in comments",
            "# id name plx\n# parallaxes are small\n@1 Vega -1.5 # bright\n@2 \"α Cen\" nan\n");
        add("tabs that align", "id\tname\tplx\n@1\t\tVega\t-1.5\n@2\t\t\"α Cen\"\tnan\n");
        add("blanks and decimal commas", "id name plx\n@1 Vega -1,5\n@2 \"α Cen\" nan\n");
        add("a frame", "+----+------+-----+\n| id | name | plx |\n+----+------+-----+\n| @1 | Vega | -1.5 |\n| @2 | α "
                       "Cen | |\n+----+\n");
        add("Fortran", "id,name,plx\n+@1,Vega,-0.15D+01\n+@2,α Cen,\n");
    }

    void readsTheSameHoweverItWasSaved() {
        QFETCH(QByteArray, text);
        COMPARE_TEXT(read(text.toStdString()), cleanTable);
    }

    void keepsATabInACellOfEcsv() {
        COMPARE_TEXT(read("# %ECSV 1.0\n# ---\n# datatype: [{name: a, datatype: string}, {name: b, datatype: int8}]\n"
                          "a b\nx\ty 1\n"),
                     "a string: <x\ty>\nb int8: 1\n");
    }

    void typesAColumnByAllItsCells_data() {
        QTest::addColumn<QString>("cells");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* cells, const char* expected) {
            QTest::newRow(cells) << QString(cells) << QString(expected);
        };
        add("-9223372036854775808 null 9223372036854775807", "int64: -9223372036854775808 null 9223372036854775807");
        add("1 18446744073709551615", "uint64: 1 18446744073709551615");
        add("-1 18446744073709551615", "string: <-1> <18446744073709551615>");
        add("1 18446744073709551616", "string: <1> <18446744073709551616>");
        add("007 12", "string: <007> <12>");
        add("01 02", "string: <01> <02>");
        add("0040 1010", "string: <0040> <1010>");
        add("040 101", "int64: 40 101");
        add("007 1.5", "float64: 7 1.5");
        add("1.0 2.0", "float64: 1 2");
        add("1 .5 5. 1e3 -inf", "float64: 1 0.5 5 1000 -inf");
        add("1e999 1e-999", "float64: inf 0");
        add("−3 4", "int64: -3 4");
        add("2D3 1e .", "string: <2D3> <1e> <.>");
        add("#N/A #VALUE! 3", "int64: null null 3");
        add("True false NA T", "bool: true false null true");
        add("yes NO", "bool: true false");
        add("Y N", "bool: true false");
        add("F F", "string: <F> <F>");
        add("? -", "string: <?> <->");
        add("DE NA", "string: <DE> <NA>");
        add("null NaN", "float64: null null");
        add("2024-02-29 1969/12/31", "time: 2024-02-29 1969-12-31");
        add("2024-02-29 1969-12-31T23:59:59.5Z", "time: 2024-02-29T00:00:00.000 1969-12-31T23:59:59.500");
        add("2023-02-29", "string: <2023-02-29>");
        add("01/02/2024", "string: <01/02/2024>");
        add("01/02/2024 13/02/2024", "time: 2024-02-01 2024-02-13");
        add("1/2/2024 2/13/2024", "time: 2024-01-02 2024-02-13");
        add("13/02/2024 02/13/2024", "string: <13/02/2024> <02/13/2024>");
        add("1.2.2024 29-Feb-2024", "time: 2024-02-01 2024-02-29");
        add("2024-02-29T23:30-01:00", "time: 2024-03-01T00:30:00");
        add("-00:30:00", "string: <-00:30:00>");
    }

    void typesAColumnByAllItsCells() {
        QFETCH(QString, cells);
        QFETCH(QString, expected);
        COMPARE_TEXT(read("x\n" + cells.replace(' ', '\n').toStdString()), "x " + expected.toStdString() + "\n");
    }

    void namesEveryColumn() {
        COMPARE_TEXT(read(",a,a,a_2\n0,1,2,3\n"), "col1 int64: 0\na int64: 1\na_3 int64: 2\na_2 int64: 3\n");
        COMPARE_TEXT(read(",mag\nVega,\nSirius,NA\nSun,1\n"),
                     "col1 string: <Vega> <Sirius> <Sun>\nmag int64: null null 1\n");
        COMPARE_TEXT(read("1,2\n3,4\n"), "col1 int64: 1 3\ncol2 int64: 2 4\n");
        COMPARE_TEXT(read("a,b\n"), "a float64: \nb float64: \n");
    }

    void tellsNamesFromData_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* text, const char* expected) {
            QTest::newRow(text) << QByteArray(text) << QString(expected);
        };
        add("M31,10,20\nM33,11,21\n", "2 col1 col2 col3");
        add("\"M31\",\"10.5\"\n\"M33\",\"11.5\"\n", "2 col1 col2");
        add("2020-01-01,5\n2020-01-02,6\n", "2 col1 col2");
        add("nan nan\n1 2\n", "2 col1 col2");
        add("name,3.6,4.5\nM31,2.5,3.5\n", "1 name 3.6 4.5");
        add("country,2020,2021\nChile,1,2\n", "1 country 2020 2021");
        add("0,1,2\n0.5,1.5,2.5\n", "1 0 1 2");
        add("#name,type\nM31,gal\nM33,gal\n", "2 name type");
        add("# Saved by me, today\nname,type\nM31,gal\n", "1 name type");
        add("# x, y\nnan nan\n1.5 2.5\n", "2 x y");
        add("# ra dec\n# deg deg\n1 2\n", "1 ra dec");
        add("# id mag\n# 1 bright\n# 2 faint\n1 2\n", "1 id mag");
        add("name ra dec\nM31 00:42:44 +41:16:09\n", "1 name ra dec");
        add("Main name\nNGC 224\nNGC 598\n", "2 Main name");
        add("name,type,,,\nM31,gal,Sb,Andromeda,\nM33,gal,Sc,Tri,5\n", "2 name type col3 col4 col5");
        add("\"a\" \"b\"\n\"1\" 1.5 2\n\"2\" 2.5 3\n", "2 col1 a b");
        add("id,u,g\nA,<0.1,12.3:\nB,1.5,2.5\n", "2 id u g");
        add("id,ra,dec\nA,,\n-,-,-\nB,1,2\n", "3 id ra dec");
        add("what,n\na,1\nb,3\nTotal,7\n", "3 what n");
    }

    void tellsNamesFromData() {
        QFETCH(QByteArray, text);
        QFETCH(QString, expected);
        read(text.toStdString());
        const TableInfo table = m_folder.open("t.csv")->info;
        std::string found = std::to_string(table.rows);
        for (const ColumnInfo& column : table.columns) {
            found += " " + column.name;
        }
        COMPARE_TEXT(found, expected.toStdString());
    }

    void readsFixedWidthsAsAstropyWritesThem() {
        COMPARE_TEXT(m_folder.python(R"(
from astropy.table import MaskedColumn, Table
table = Table([MaskedColumn(['M 31', '007'], 'name'), MaskedColumn([1.5, 2], 'mag', mask=[0, 1], unit='mag'), MaskedColumn([-3, 40], 'n')])
table.write('t.tbl', format='ascii.ipac')
table.write('t.mrt', format='ascii.mrt'))"),
                     "");
        for (const char* name : {"t.tbl", "t.mrt"}) {
            COMPARE_TEXT(m_folder.read(name), "name string: <M 31> <007>\nmag float64 mag: 1.5 null\nn int64: -3 40\n");
        }
        COMPARE_TEXT(read("|   a|\n| int|\n|    |\n|-999|\n -999\n   12\n"), "a int64: null 12\n");
    }

    void saysWhatIsWrong_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* name, const char* text, const char* expected) {
            QTest::newRow(name) << QByteArray(text) << QString(expected);
        };
        add("short row", "a,b\n\"1\n\",2\n3\n", "t.csv, line 4: the row has 1 cell, but the table has 2");
        add("long row", "a,b\r\n1,2\r\n3,4,5\r\n", "t.csv, line 3: the row has 3 cells, but the table has 2");
        add("open quote", "a,b\n1,\"x\n2,y\n", "t.csv, line 2: the quote that opens cell 2 is never closed");
        add("stray quote", "a,b\n1,\"x\"y\n", "t.csv, line 2: text follows the closing quote of cell 2");
        add("Latin-1", "a,b\n1,x\n2,\xe9t\n", "t.csv, line 3: the text is not UTF-8");
        add("only comments", "# nothing\n\n", "t.csv holds no table");
        add("one word", "a\n1\n2\nfaint\n", "t.csv: column 'a' is read as text, because line 4 holds 'faint'");
        add("thousands", "a,b\n1,\"1,234.5\"\n", "column 'b' is read as numbers with marks between their thousands");
        add("thousands or not", "a,b\n1,\"1,234\"\n",
            "column 'b' is read as text, because line 2 holds '1,234'; set the decimal mark");
        add("a list", "a,b\n1.5,\"1,2\"\n", "column 'b' is read as text, because line 2 holds '1,2'");
        add("day or month", "a\n01/02/2024\n", "not clear whether day or month comes first in '01/02/2024' in line 2");
        add("lined up", "a\n040\n101\n", "column 'a' is read as integers, without the zero in front");
        add("units", "a,b\ndeg,mag\n1,2\n", "line 2 is read as the columns' units");
        add("bad YAML", "# %ECSV 1.0\n# ---\n# datatype: [\na\n", "cannot read t.csv: its YAML header is malformed");
        add("broken promise", "# %ECSV 1.0\n# ---\n# datatype: [{name: a, datatype: int8}]\na\n300\n",
            "column 'a' is read as int64, because line 5 holds '300', which is not int8");
        add("damaged id", "id\n4295806720123456789\n4.29581E+18\n", "column 'id' is read as float64, which rounds");
        add("title", "Stars\na,b\n1,2\n", "the column names are taken from line 2");
        add("no names", "1,2\n", "the first row is like the others");
        add("skipped row", "a,b\n1,2\n#3,4\n", "were skipped: 1");
    }

    void saysWhatIsWrong() {
        QFETCH(QByteArray, text);
        QFETCH(QString, expected);
        m_folder.put("t.csv", text.toStdString());
        VERIFY_CONTAINS(m_folder.complaints("t.csv"), expected.toStdString());
        // A warning outlasts the first opening, after which the cache answers.
        VERIFY_CONTAINS(m_folder.complaints("t.csv"), expected.toStdString());
    }

    /// Most blocks start inside a quoted cell, whose lines look like rows.
    void cutsALargeFileIntoTheRightRows() {
        constexpr std::size_t rows = 150'000;
        const auto note = [](std::size_t row) { return fmt::format("{0},x,{0}\n{0},y,{0}\n{0},z,{0}\r\n#", row); };
        std::string text = "row,note,late\n";
        for (std::size_t row = 0; row < rows; ++row) {
            text += fmt::format("{},\"{}\",{}\n", row, note(row), row + 1 < rows ? "1" : "1.5");
        }
        m_folder.put("t.csv", text);
        const auto table = m_folder.open("t.csv");
        QCOMPARE(table->info.rows, std::int64_t{rows});
        std::array<ChunkBuffer, 3> buffers;
        const auto numbers = table->columns[0]->read({0, rows}, buffers[0]).values<std::int64_t>();
        const auto notes = table->columns[1]->read({0, rows}, buffers[1]).values<std::string_view>();
        for (std::size_t row = 0; row < rows; ++row) {
            QCOMPARE(numbers[row], static_cast<std::int64_t>(row));
            COMPARE_TEXT(notes[row], note(row));
        }
        COMPARE_TEXT(toText(valueAt(table->columns[2]->read({rows - 1, 1}, buffers[2]), 0)), "1.5");

        m_folder.put("t.csv", text + "1,2\n");
        VERIFY_CONTAINS(m_folder.complaints("t.csv"), "t.csv, line 600002: the row has 2 cells");
    }

    /// The cell comes long after the rows from which the type is guessed.
    void aLateCellChangesTheWholeColumn_data() {
        QTest::addColumn<QByteArray>("usual");
        QTest::addColumn<QByteArray>("late");
        for (const char* usual : {"", "12", "-12", "12.0", "1.5", "4295806720123456789", "T", "true", "2024-02-29",
                                  "01/02/2024", "007", "040"}) {
            for (const char* late : {"7", "0012", "2.5", "2,5", "1.0", "18446744073709551615", "F", "NA",
                                     "2024-02-29 12:00:00.5", "13/02/2024", "word"}) {
                QTest::addRow("%s, %s", usual, late) << QByteArray(usual) << QByteArray(late);
            }
        }
    }

    void aLateCellChangesTheWholeColumn() {
        QFETCH(QByteArray, usual);
        QFETCH(QByteArray, late);
        const auto endsOf = [&](int rows) {
            const QByteArray padding(100, ' ');
            read(("n\tx\n" + ("1\t" + usual + padding + "\n").repeated(rows) + "1\t" + late + "\n").toStdString());
            const auto table = m_folder.open("t.csv");
            ChunkBuffer buffer;
            const Chunk all = table->columns[1]->read({0, static_cast<std::size_t>(rows) + 1}, buffer);
            return fmt::format("{} {} {}", typeName(all.type), toText(valueAt(all, 0)), toText(valueAt(all, rows)));
        };
        COMPARE_TEXT(endsOf(6000), endsOf(1));
    }

    void optionsSettleWhatIsOpen() {
        m_folder.put("t.csv", "1:2\n3:4\nid:when:x\n12:01/02/2024:1.234\n");
        COMPARE_TEXT(m_folder.read("t.csv#?separator=:&header-row=3&date-order=mdy&decimal=comma&type=id=string"),
                     "id string: <12>\nwhen time: 2024-01-02\nx int64: 1234\n");
        m_folder.put("t.csv", "a,b\n\x80,c\n");
        COMPARE_TEXT(m_folder.read("t.csv#?encoding=windows-1252&header-row=0"),
                     "col1 string: <a> <€>\ncol2 string: <b> <c>\n");
        COMPARE_TEXT(m_folder.complaints("t.csv#?encoding=Latin1&type=b=int8"),
                     "t.csv, line 2: column 'b' holds 'c', which is not int8");
        VERIFY_CONTAINS(m_folder.complaints("t.csv#?encoding=Klingon"), "there is no encoding named 'Klingon'");
        VERIFY_CONTAINS(m_folder.complaints("t.csv#?header-row=9"), "t.csv has no line 9");
    }

    void readsExcelsUnicodeText() {
        COMPARE_TEXT(m_folder.python("open('t.txt', 'w', encoding='utf-16').write('name\\tx\\r\\nα 🌌\\t1\\r\\n')"),
                     "");
        COMPARE_TEXT(m_folder.read("t.txt"), "name string: <α 🌌>\nx int64: 1\n");
    }

    void readsUnitsAndLocalNumbers() {
        COMPARE_TEXT(read("ra,name\n[deg],\n1.5,a\n"), "ra float64 deg: 1.5\nname string: <a>\n");
        COMPARE_TEXT(read("a;b\n1.234,5;12 345\n-2,5;7\n"), "a float64: 1234.5 -2.5\nb int64: 12345 7\n");
        COMPARE_TEXT(read("a,b\n\"1,234,567\",\"Feb 29, 2024 1:05 PM\"\n"),
                     "a int64: 1234567\nb time: 2024-02-29T13:05:00\n");
        COMPARE_TEXT(read("\"b\"\n\"x\"\nNA\n"), "b string: <x> null\n");
        COMPARE_TEXT(read("n,country\nNA,NA\n1,\"NA\"\n2,DE\n"), "n int64: null 1 2\ncountry string: null <NA> <DE>\n");
    }

    void readsVizier() {
        m_folder.put("t.tsv",
                     "#\n#   VizieR\n#Table\tI_1:\n#Name: I/1/a\n#Column\tHD\t(a3)\tNumber\t[ucd=meta.id]\n"
                     "#Column\tV\t(F4.1)\t?Magnitude\t[ucd=phot.mag]\nHD;V\n ;mag\n---;----\n 12; 5.5\n  7;    \n\n"
                     "#Table\tI_2:\n#Name: I/1/empty\n\n#Table\tI_3:\n#Name: I/1/b\nn|m\n |\n-|-\n1|2\n"
                     "#INFO\tWarning=truncated result (maxtup=1)\n");
        COMPARE_TEXT(m_folder.read("t.tsv"), "HD string: <12> <7>\nV float64 mag: 5.5 null\n");
        COMPARE_TEXT(m_folder.open("t.tsv")->info.columns[1].ucd, "phot.mag");
        COMPARE_TEXT(m_folder.complaints("t.tsv#I/1/a"), "");
        COMPARE_TEXT(m_folder.read("t.tsv#1"), "n int64: 1\nm int64: 2\n");
        VERIFY_CONTAINS(m_folder.complaints("t.tsv#1"),
                        "rows may be missing, since the service says: Warning=truncated");
    }

    void parsesOnlyOnce() {
        m_folder.put("t.csv", "a\n1\n");
        int reports = 0;
        const Progress counting({}, [&](double) { ++reports; });
        m_folder.openAll("t.csv", counting);
        QVERIFY(std::exchange(reports, 0) > 0);
        COMPARE_TEXT(tableText(*m_folder.openAll("t.csv", counting).front().table), "a int64: 1\n");
        QCOMPARE(reports, 0);
        COMPARE_TEXT(read("a\n2\n"), "a int64: 2\n");
    }

    void keepsTextAsText() {
        const std::vector<std::string_view> texts{"=1+1", "'=1", "@me", "-00:30:15", "-1.5", "#1", " a ", "a,\"b\"\nc"};
        const auto table = TableBuilder().add("=name", texts).build();
        m_folder.write("out.csv", table);
        COMPARE_TEXT(m_folder.python("import csv; print(*(cell for cell, in csv.reader(open('out.csv'))), sep='|')"),
                     "'=name|'=1+1|''=1|'@me|-00:30:15|-1.5|#1| a |a,\"b\"\nc\n");
        COMPARE_TEXT(tableText(*m_folder.open("out.csv")), tableText(*table));
    }

    void keepsTypesAndUnitsBesideTheFile() {
        const std::vector<float> positions{1, 0.1F, NAN, 4};
        m_folder.write("out.csv", TableBuilder()
                                      .add({.name = "pos", .type = DataType::Float32, .unit = "pc", .shape = {2}},
                                           Chunk::of(std::span(positions)))
                                      .add<std::string_view>("code", {"1", "2"})
                                      .add<std::int8_t>("n", {0, 7}, {1, 0})
                                      .build());
        const std::string text = m_folder.bytesOf("out.csv");
        COMPARE_TEXT(text, "pos[0],pos[1],code,n\n1.0,0.1,1,\n,4.0,2,7\n");
        COMPARE_TEXT(tableText(*m_folder.open("out.csv")),
                     "pos[0] float32 pc: 1 null\npos[1] float32 pc: 0.1 4\ncode string: <1> <2>\nn int8: null 7\n");

        m_folder.put("out.csv", text + "1,1,3,300\n");
        VERIFY_CONTAINS(m_folder.complaints("out.csv"), "out.csv-metadata.json were not used");
        COMPARE_TEXT(columnText(*m_folder.open("out.csv"), "n"), "null 7 300");
    }

    void aDamagedSidecarIsPassedOver() {
        const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
        for (const std::string& json : {std::string("{"), std::string("[4]"), std::string(R"({"dcat:byteSize": "4"})"),
                                        R"({"dcat:byteSize": 4, "notes": )" + deep + "}"}) {
            m_folder.put("damaged.csv", "n\n7\n");
            m_folder.put("damaged.csv-metadata.json", json);
            VERIFY_CONTAINS(m_folder.complaints("damaged.csv"), "were not used");
        }
        m_folder.put("damaged.csv-metadata.json",
                     R"({"dcat:byteSize": 4, "dialect": 1, "tableSchema": {"columns": "n"}})");
        COMPARE_TEXT(columnText(*m_folder.open("damaged.csv"), "n"), "7");
    }

    void agreesWithPythonOnEveryDigit() {
        COMPARE_TEXT(m_folder.python(R"(
x = np.random.default_rng(1).integers(0, 2**64, 20000, dtype='u8').view('f8')
random = np.random.default_rng(2)
texts = [repr(value) for value in x[np.isfinite(x)].tolist()]
for _ in range(100000):
    digits = ''.join(random.choice(list('0000123456789'), random.integers(1, 26)))
    point = random.integers(0, len(digits) + 1)
    texts.append(random.choice(['', '-']) + digits[:point] + '.' + digits[point:])
np.save('x.npy', [float(text) for text in texts])
open('in.csv', 'w').write('x\n' + '\n'.join(texts)))"),
                     "");
        m_folder.write("out.hdf5", m_folder.open("in.csv"));
        m_folder.write("out.csv", m_folder.open("in.csv"));
        COMPARE_TEXT(m_folder.python(R"(
x = np.load('x.npy')
print(np.array_equal(x, h5py.File('out.hdf5')['table/columns/x/data']), np.array_equal(x, np.loadtxt('out.csv', skiprows=1))))"),
                     "True True\n");
    }

    void aStreamMayBeCutAnywhere() {
        const std::string text =
            "\xef\xbb\xbf"
            "id;x;name\r\n9007199254740993;1,5;\"a;\r\n\"\"é\"\r\n\r\n2;;b\r\n3;4\r\n4;2,25;\"c\"d\r\n5;-1;e";
        for (std::size_t piece = 1; piece <= text.size(); ++piece) {
            csv::RowStream stream("s", {});
            std::string rows;
            for (std::size_t first = 0; first < text.size(); first += piece) {
                rows += rowsFrom(stream, text.substr(first, piece), Supply::Paused);
            }
            COMPARE_TEXT(rows, "9007199254740993 1.5 a;\r\n\"é|2 null b|");
            COMPARE_TEXT(rowsFrom(stream, "", Supply::Ended), "5 -1 e|");
            QCOMPARE(stream.malformed().rows, 2);
            VERIFY_CONTAINS(stream.malformed().first, "s, line 6: the row has 2 cells");
        }
    }

    void aStreamWidensNumbersAndLeavesOutMisfits() {
        csv::RowStream stream("s", {});
        COMPARE_TEXT(rowsFrom(stream, "a,b,c\n1,2,\n", Supply::Flowing), "");
        COMPARE_TEXT(rowsFrom(stream, "", Supply::Paused), "1 2 null|");
        COMPARE_TEXT(rowsFrom(stream, "1.5,18446744073709551615,x\nNA,3,y\nfour,4,z\n5,5,\xff\n", Supply::Flowing),
                     "1.5 18446744073709551615 x|null 3 y|");
        QCOMPARE(stream.malformed().rows, 2);
        VERIFY_CONTAINS(stream.malformed().first, "s, line 5: column 'a' holds 'four', which is not float64");

        // A stray quote holds up the rows behind it only for so long.
        std::string rows = rowsFrom(stream, "6,6,\"open\n", Supply::Paused);
        for (int row = 0; row < 100; ++row) {
            rows += rowsFrom(stream, "7,7,w\n", Supply::Paused);
        }
        QCOMPARE(std::ranges::count(rows, '|'), 100);
        QCOMPARE(stream.malformed().rows, 3);
        rows = rowsFrom(stream, "6,6,\"open\n" + std::string(100, '\n') + "7,7,w\n8,8,closed\"\n", Supply::Paused);
        COMPARE_TEXT(rows, "7 7 w|8 8 closed\"|");
    }
};

QTEST_GUILESS_MAIN(CsvTest)
#include "tst_csv.moc"
