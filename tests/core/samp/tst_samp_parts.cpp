#include "core/expr/row_list.h"
#include "core/net/http.h"
#include "core/samp/callback.h"
#include "core/samp/client.h"
#include "core/samp/file_url.h"
#include "core/samp/inbox.h"
#include "core/samp/xml_rpc.h"
#include "tests/support/check.h"
#include "tests/support/script_desk.h"
#include "tests/support/tables.h"

using namespace milliard;
using namespace milliard::test;

class TestSampParts : public QObject {
    Q_OBJECT

private slots:
    void pythonReadsOurCallsAndWeReadItsAnswers() {
        const Folder folder;
        const QVariantMap value{{"a<b", QVariantList{"", " x & y ", QVariantList(), QVariantMap{{"é", "]]>"}}}}};
        folder.put("call.xml", samp::xmlOf(samp::MethodCall{"m", {value, "key"}}));
        COMPARE_TEXT(folder.python("import xmlrpc.client as rpc\n"
                                   "values, name = rpc.loads(open('call.xml').read())\n"
                                   "open('result.xml', 'w').write(rpc.dumps(values[:1], methodresponse=True))\n"
                                   "open('fault.xml', 'w').write(rpc.dumps(rpc.Fault(1, 'no <way>')))\n"
                                   "print(name, values)"),
                     "m ({'a<b': ['', ' x & y ', [], {'é': ']]>'}]}, 'key')\n");
        QCOMPARE(samp::readResult(folder.bytesOf("result.xml")).value, QVariant(value));
        QCOMPARE(samp::readResult(folder.bytesOf("fault.xml")).fault, "no <way>");
    }

    void brokenCallsAreRefused() {
        const std::string start = "<methodCall><methodName>m</methodName><params><param>";
        const std::string call = start + "<value>plain</value></param></params></methodCall>";
        QCOMPARE(samp::readCall(call).arguments, QVariantList{"plain"});
        for (std::size_t length = 0; length < call.size(); ++length) {
            VERIFY_CONTAINS(errorOf([&] { samp::readCall(call.substr(0, length)); }), "no XML-RPC");
        }
        VERIFY_CONTAINS(errorOf([&] { samp::readCall("<!DOCTYPE a [<!ENTITY b 'c'>]>" + call); }), "DTD");
        const std::string deep = start + QString("<value><array><data>").repeated(100'000).toStdString();
        VERIFY_CONTAINS(errorOf([&] { samp::readCall(deep); }), "nested more than 200");
    }

    void messagesBeyondTheLimitsAreRefused() {
        const samp::Message selection{"table.select.rowList", {{"row-list", QVariantList(1'000'001, "0")}}};
        COMPARE_TEXT(samp::Arrival::of(selection).fault, "it has 1,000,001 rows, and the limit is 1,000,000");

        samp::Inbox inbox;
        for (int waiting = 0; waiting < 100; ++waiting) {
            inbox.put({});
        }
        VERIFY_CONTAINS(errorOf([&] { inbox.put({}); }), "100 messages are waiting");

        const std::string values = "<methodCall><methodName>m</methodName><params><param><value><array><data>" +
                                   QByteArray("<value/>").repeated(4'000'000).toStdString();
        VERIFY_CONTAINS(errorOf([&] { samp::readCall(values); }), "more than 4,000,000 values");

        std::promise<std::string> cause;
        const samp::Callback callback([](const samp::MethodCall&) {},
                                      [&](const std::string& text) { cause.set_value(text); });
        const net::Request request{.url = callback.url(),
                                   .method = net::Request::Method::Post,
                                   .xml = std::string((128 << 20) + 1, ' '),
                                   .mayRepeat = false,
                                   .mayUseProxy = false};
        VERIFY_CONTAINS(net::fetch(request, {}).body, "limit of 128 MiB");
        VERIFY_CONTAINS(cause.get_future().get(), "limit of 128 MiB");
    }

    void fileUrlsAreReadAsProgramsWriteThem() {
        COMPARE_TEXT(samp::urlOfFile("/a b/é#%"), "file:///a%20b/%C3%A9%23%25");
        for (const char* url : {"file:///a%20b", "file:/a b", "FILE://localhost/a%20b", "/a b"}) {
            COMPARE_TEXT(samp::fileOfUrl(url).value_or("").string(), "/a b");
        }
        for (const char* url : {"", "file:", "file://", "file://elsewhere.invalid/a", "http://localhost/a", "a"}) {
            QVERIFY2(!samp::fileOfUrl(url), url);
        }
    }

    void listedRowsStayTheSameRowsInEveryAction() {
        const Folder folder;
        folder.put("t.csv", "id,kind\n10,a\n11,b\n12,a\n13,b\n14,a\n15,b\n");
        folder.put("u.csv", "id\n15\n14\n11\n");
        ScriptDesk desk(folder);
        desk.run(
            "open u.csv\nopen t.csv\nselect s in_rows('1 4-5')\n"
            "table t sort by id descending of s named sorted\n"
            "table t group by kind of s named groups\n"
            "table t join u on id named joined\n"
            "query \"SELECT t.id FROM u JOIN t ON t.id = u.id WHERE t.s = 0 OR u.id > 14 ORDER BY 1\" named asked\n"
            "table t unlock\nset id -id of s");
        COMPARE_TEXT(desk.values("sorted", "id"), "15 14 11");
        COMPARE_TEXT(desk.values("groups", "count"), "1 2");
        COMPARE_TEXT(desk.values("asked", "id"), "15");
        COMPARE_TEXT(desk.values("u", "`t.s`"), "true true true");
        COMPARE_TEXT(desk.values("t", "id"), "10 -11 12 13 -14 -15");
        desk.run("table t select late abs(id) > 11\nkeep late");
        COMPARE_TEXT(desk.values("t", "s"), "false false true true");
        VERIFY_CONTAINS(errorOf([&] { desk.run("translate s to adql"); }), "cannot be written in ADQL");
    }

    void aWorkspaceReopensAfterManyLongLists() {
        const Folder folder;
        folder.put("t.csv", "id\n0\n1\n2\n3\n");
        ScriptDesk desk(folder);
        desk.run("open t.csv");
        std::vector<std::int64_t> rows(1'000'000);
        for (std::int64_t next = 1'000'000'000'000; std::int64_t& row : rows) {
            row = next += 2;
        }
        for (rows[0] = 0; rows[0] < 3; ++rows[0]) {
            desk.document.run(
                commands::setSelection(desk.document.workspace().tables[0].id, "s", Selection(inRows(rows)), "Select"));
        }
        desk.run("workspace save w.milliard\nclose\nworkspace open w.milliard");
        COMPARE_TEXT(desk.values("t", "s"), "false false true false");
        QCOMPARE_LT(file_size(folder / "w.milliard"), 15'000'000U);
    }
};

QTEST_GUILESS_MAIN(TestSampParts)
#include "tst_samp_parts.moc"
