#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/tables.h"

#include <fmt/format.h>

using namespace milliard;
using namespace milliard::test;

namespace {

std::string document(std::string_view table, std::string_view after = {}) {
    return fmt::format("<VOTABLE><RESOURCE>\n<TABLE>{}</TABLE>\n{}</RESOURCE></VOTABLE>", table, after);
}

std::string oneColumn(std::string_view attributes, std::initializer_list<std::string_view> cells) {
    return fmt::format("<FIELD name='x' {}/><DATA><TABLEDATA><TR><TD>{}</TD></TR></TABLEDATA></DATA>", attributes,
                       fmt::join(cells, "</TD></TR><TR><TD>"));
}

} // namespace

class VotableTest : public QObject {
    Q_OBJECT

    Folder m_folder;

    std::string readText(const std::string& xml) const {
        m_folder.put("t.vot", xml);
        const std::string complaints = m_folder.complaints("t.vot");
        return complaints.empty() ? m_folder.read("t.vot") : complaints;
    }

private Q_SLOTS:
    void readsEverySerialisationThatAstropyWrites() {
        COMPARE_TEXT(m_folder.python(R"py(
from astropy.io import votable
open('in.vot', 'w').write("""<VOTABLE version="1.4"><RESOURCE><TABLE name="stars">
<FIELD name="id" datatype="long"><VALUES null="-1"/></FIELD>
<FIELD name="ra" datatype="double" unit="deg" ucd="pos.eq.ra"><DESCRIPTION> Right ascension </DESCRIPTION></FIELD>
<FIELD name="ok" datatype="boolean"/><FIELD name="code" datatype="char" arraysize="4"/>
<FIELD name="star" datatype="unicodeChar" arraysize="*"/><FIELD name="grid" datatype="short" arraysize="2x2"/>
<FIELD name="list" datatype="double" arraysize="*"/><FIELD name="z" datatype="doubleComplex"/>
<FIELD name="bits" datatype="bit" arraysize="3"/><DATA><TABLEDATA>
<TR><TD>4295806720123456789</TD><TD>0.1</TD><TD>T</TD><TD>007</TD><TD>α Cen</TD><TD>1 2 3 4</TD><TD>1 2</TD><TD>1 2</TD><TD>101</TD></TR>
<TR><TD>-1</TD><TD>NaN</TD><TD>?</TD><TD/><TD>β</TD><TD>5 6 7 8</TD><TD>3</TD><TD>3 4</TD><TD>001</TD></TR>
</TABLEDATA></DATA></TABLE></RESOURCE></VOTABLE>""")
for form in ('tabledata', 'binary', 'binary2'):
    votable.parse('in.vot', verify='ignore').to_xml(form + '.vot', tabledata_format=form))py"),
                     "");
        for (const char* name : {"in.vot", "tabledata.vot", "binary.vot", "binary2.vot"}) {
            COMPARE_TEXT(m_folder.read(name), "id int64: 4295806720123456789 null\n"
                                              "ra float64 deg: 0.1 null\n"
                                              "ok bool: true null\n"
                                              "code string: <007> null\n"
                                              "star string: <α Cen> <β>\n"
                                              "grid int16[2,2]: 1 2 3 4 5 6 7 8\n"
                                              "list float64[≤2]: 1 2 3 null\n"
                                              "z float64[2]: 1 2 3 4\n"
                                              "bits bool[3]: true false true false false true\n");
            const ColumnInfo ra = m_folder.open(name)->info.columns[1];
            COMPARE_TEXT(ra.ucd + ", " + ra.description, "pos.eq.ra, Right ascension");
        }
    }

    void agreesWithAstropyOnBoolsAndTimes() {
        m_folder.put("t.csv", "seen,n\n2024-02-29,1\n,2\n");
        m_folder.write("t.vot", m_folder.open("t.csv"));
        COMPARE_TEXT(m_folder.python(R"(
from astropy.table import Table
print(Table.read('t.vot').as_array().tolist())
Table({'ok': [True, False]}).write('bits.vot', format='votable', tabledata_format='binary2'))"),
                     "[('2024-02-29', 1), ('', 2)]\n");
        COMPARE_TEXT(m_folder.read("bits.vot"), "ok bool[1]: true false\n");
    }

    void readsEverySpellingOfACell() {
        COMPARE_TEXT(readText(document(oneColumn("datatype='short'", {" 0x1F ", "+7", "0xffff", "", "NaN"}))),
                     "x int16: 31 7 -1 null null\n");
        COMPARE_TEXT(readText(document(oneColumn("datatype='float' precision=''", {"+Inf", "-1E2"}))),
                     "x float32: inf -100\n");
        COMPARE_TEXT(readText(document(oneColumn("datatype='char' arraysize='*'", {"<![CDATA[<b>]]> &amp; &#945;"}))),
                     "x string: <<b> & α>\n");
        COMPARE_TEXT(readText(document(oneColumn("datatype='char' arraysize='2x*'", {"abc"}))),
                     "x string[≤2]: <ab> <c>\n");
        const std::string stamp = "datatype='char' arraysize='*' xtype='timestamp'";
        COMPARE_TEXT(readText(document(oneColumn(stamp, {"2024-02-29T01:02:03.5", ""}))),
                     "x time: 2024-02-29T01:02:03.500000 null\n");
        COMPARE_TEXT(readText(document(oneColumn(stamp, {"2024-02-29", "soon"}))), "x string: <2024-02-29> <soon>\n");
        COMPARE_TEXT(readText("\n<?xml version='1.0' encoding='windows-1252'?>" +
                              document(oneColumn("datatype='char'", {"\x80"}))),
                     "x string: <€>\n");
    }

    void findsTheMarkerOfNulls() {
        COMPARE_TEXT(readText(document("<PARAM name='p' datatype='int' value='1'><VALUES ID='flags' null='-9'/></PARAM>"
                                       "<FIELD name='a' datatype='short'><VALUES ID='bits' null='0x8000'/></FIELD>"
                                       "<FIELD name='b' datatype='short'><VALUES ref='bits'/></FIELD>"
                                       "<FIELD name='c' datatype='int'><VALUES ref='flags'/></FIELD><DATA><TABLEDATA>"
                                       "<TR><TD>0x8000</TD><TD>-32768</TD><TD>-9</TD></TR>"
                                       "<TR><TD>-9</TD><TD>2</TD><TD>3</TD></TR></TABLEDATA></DATA>")),
                     "a int16: null -9\nb int16: null 2\nc int32: null 3\n");
    }

    void readsTypesThatServicesHaveMadeUp() {
        COMPARE_TEXT(readText(document(oneColumn("datatype='unsignedInt'", {"4000000000"}))), "x uint32: 4000000000\n");
        COMPARE_TEXT(readText(document(oneColumn("datatype='string'", {"M 31"}))), "x string: <M 31>\n");
        COMPARE_TEXT(readText(document(oneColumn("", {"1.25"}))), "x string: <1.25>\n");
    }

    void warnsOfFewerRowsThanDeclared() {
        const auto declaring = [](int rows, std::string_view table) {
            return fmt::format("<VOTABLE><RESOURCE><TABLE nrows='{}'>{}</TABLE></RESOURCE></VOTABLE>", rows, table);
        };
        const std::string two = oneColumn("datatype='int'", {"1", "2"});
        COMPARE_TEXT(readText(declaring(3, two)), "t.vot: rows may be missing: a table declares 3 and holds 2");
        COMPARE_TEXT(readText(declaring(2, two)), "x int32: 1 2\n");
        m_folder.put("t.vot", declaring(3, "<FIELD name='x' datatype='int'/>"));
        COMPARE_TEXT(m_folder.complaints("t.vot"), "");
    }

    void passesOnWhatTheServiceSays() {
        const std::string rows = oneColumn("datatype='int'", {"1"});
        const std::string error = "<INFO name='QUERY_STATUS' value='ERROR'>Out of time</INFO>";
        COMPARE_TEXT(readText(document(rows, "<INFO name='QUERY_STATUS' value='OK'/>")), "x int32: 1\n");
        VERIFY_CONTAINS(readText(document(rows, "<INFO name='QUERY_STATUS' value='OVERFLOW'/>")),
                        "t.vot: the result is truncated");
        // The warning stays when the cache answers.
        VERIFY_CONTAINS(m_folder.complaints("t.vot"), "OVERFLOW");
        COMPARE_TEXT(m_folder.read("t.vot"), "x int32: 1\n");
        COMPARE_TEXT(readText(document(rows, error)),
                     "t.vot: rows may be missing, since the service reports an error: Out of time");
        COMPARE_TEXT(readText(document("", error)),
                     "t.vot holds no rows, and the service reports an error: Out of time");
        VERIFY_CONTAINS(readText(document("", "<PARAM name='Error' value='No such object'/>")), "No such object");
    }

    void fetchesNothing() {
        m_folder.put("secret", "7");
        const std::string url = "file://" + (m_folder / "secret").string();
        const std::string usesIt = document(oneColumn("datatype='int'", {"&secret;"}));
        VERIFY_CONTAINS(readText(fmt::format("<!DOCTYPE VOTABLE [<!ENTITY secret SYSTEM '{}'>]>{}", url, usesIt)),
                        "'secret' is external, and is never fetched");
        m_folder.put("secret", "<!ENTITY secret '7'>");
        const std::string doctype = fmt::format("<!DOCTYPE VOTABLE SYSTEM '{}'>", url);
        VERIFY_CONTAINS(readText(doctype + usesIt), "'secret' is not defined in the file");
        COMPARE_TEXT(readText(doctype + document(oneColumn("datatype='int'", {"1"}))), "x int32: 1\n");
        VERIFY_CONTAINS(readText(document(fmt::format("<DATA><BINARY><STREAM href='{}'/></BINARY></DATA>", url))),
                        "which is never fetched");
    }

    void saysWhatIsWrong() {
        const auto binary = [](std::string_view attributes, std::string_view base64) {
            return document(fmt::format("<FIELD name='x' {}/><DATA><BINARY><STREAM>{}</STREAM></BINARY></DATA>",
                                        attributes, base64));
        };
        COMPARE_TEXT(readText(document(oneColumn("datatype='short'", {"99999"}))),
                     "t.vot, line 2: column 'x' holds '99999', which is not int16");
        VERIFY_CONTAINS(readText(document(oneColumn("datatype='int'", {"1</TD><TD>2"}))),
                        "the row has 2 cells, but the table has 1");
        VERIFY_CONTAINS(readText(document(oneColumn("datatype='int' arraysize='2'", {"1 2 3"}))),
                        "more values than its arraysize");
        VERIFY_CONTAINS(readText(document(oneColumn("datatype='int' arraysize='99999x99999'", {""}))),
                        "above the limit");
        VERIFY_CONTAINS(readText(document(oneColumn("datatype='quad'", {""}))), "datatype 'quad'");
        VERIFY_CONTAINS(readText(document(oneColumn("datatype='char'", {"a</TD></TR><TR><TD encoding='base64'>Yg=="}))),
                        "encoded as base64");
        VERIFY_CONTAINS(readText(document(oneColumn("datatype='int'", {"1"})).substr(0, 80)), "the file is truncated");
        VERIFY_CONTAINS(readText(binary("datatype='int'", "AAAAAQAA")), "ends inside row 2");
        VERIFY_CONTAINS(readText(binary("datatype='int' arraysize='*'", "/////w==")), "longer than the limit");
        VERIFY_CONTAINS(readText(binary("datatype='int'", "AA*A")), "is not base64");
        VERIFY_CONTAINS(readText("<!DOCTYPE html><html></html>"), "it is a web page and not a VOTable");
        VERIFY_CONTAINS(readText("<VOTABLE>" + QByteArray("<RESOURCE>").repeated(300).toStdString()),
                        "nested deeper than the limit");
    }
};

QTEST_GUILESS_MAIN(VotableTest)
#include "tst_votable.moc"
