#include "core/base/text.h"
#include "tests/support/check.h"
#include "tests/support/tables.h"

using namespace milliard;

class TestValue : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void valuesPrintAsTheyWereWritten() {
        const auto table = test::TableBuilder()
                               .add<float>("mag", {12.3F, std::nanf("")})
                               .add<std::uint64_t>("id", {18446744073709551615U, 1}, {0, 1})
                               .build();
        COMPARE_TEXT(test::columnText(*table, "mag"), "12.3 null");
        COMPARE_TEXT(test::columnText(*table, "id"), "18446744073709551615 null");
    }

    void timesPrintInIso8601() {
        COMPARE_TEXT(timeText(19'782, TimeUnit::Day), "2024-02-29");
        COMPARE_TEXT(timeText(1'000'000'000, TimeUnit::Second), "2001-09-09T01:46:40");
        COMPARE_TEXT(timeText(-1, TimeUnit::Millisecond), "1969-12-31T23:59:59.999");
    }

    void countsAreGrouped() {
        COMPARE_TEXT(withCommas(1'234'567), "1,234,567");
        COMPARE_TEXT(withCommas(-100), "-100");
    }
};

QTEST_GUILESS_MAIN(TestValue)
#include "tst_value.moc"
