#include "core/document/cell_format.h"
#include "tests/support/check.h"
#include "tests/support/tables.h"

#include <numbers>

using namespace milliard;
using namespace milliard::test;
using Style = ColumnLook::Style;

class TestCells : public QObject {
    Q_OBJECT

private slots:
    void valuesShowWithTheirErrorsAndLimits() {
        COMPARE_TEXT(shownText({12.3456, 0.2}, {}, {}), "12.3 ± 0.2");
        COMPARE_TEXT(shownText({12.3456, 0.0237}, {}, {}), "12.346 ± 0.024");
        COMPARE_TEXT(shownText({12.3456, 0.2, {}, true}, {}, {}), "< 12.3");
        COMPARE_TEXT(shownText({Value(), 0.2}, {}, {}), "null");
        COMPARE_TEXT(shownText({1234.5678}, {}, {Style::Scientific, 2}), "1.23e+03");
        COMPARE_TEXT(shownText({4295806720123456789L}, {.type = DataType::Int64}, {Style::Fixed, 2}),
                     "4295806720123456789");
    }

    void anglesShowAndAreTypedAsSexagesimal() {
        const ColumnInfo radians{.name = "angle", .unit = "rad"};
        COMPARE_TEXT(shownText({10.9999999}, {}, {Style::Degrees, 1}), "+11:00:00.0");
        COMPARE_TEXT(shownText({std::numbers::pi}, radians, {Style::Hours, 1}), "12:00:00.0");
        COMPARE_TEXT(withAngleRead("-00:30:00", {.name = "dec"}, {}), "-0.5");
        COMPARE_TEXT(withAngleRead("01 30 00", {.name = "ra"}, {}), "22.5");
        COMPARE_TEXT(withAngleRead("1d30m", {.name = "ra"}, {}), "1.5");
        COMPARE_TEXT(withAngleRead("12:30", {.name = "mass"}, {}), "12:30");
        QCOMPARE(std::stod(withAngleRead("90:00:00", radians, {})), std::numbers::pi / 2);
    }

    void pastedIdsStayExact() {
        const ColumnInfo id{.name = "id", .type = DataType::Int64};
        for (const char* list : {"4295806720123456789\n7\n", "\xEF\xBB\xBFid\r\n4295806720123456789\r\n7",
                                 "[4295806720123456789, 7]", "\"4295806720123456789\"\t7"}) {
            COMPARE_TEXT(isAmongPasted(list, id).text(), "id in (4295806720123456789, 7)");
        }
        COMPARE_TEXT(isAmongPasted("HD 1\nBarnard's star", {.name = "name", .type = DataType::String}).text(),
                     "name in ('HD 1', 'Barnard''s star')");
        VERIFY_CONTAINS(errorOf([&] { isAmongPasted("1\nseven", id); }), "seven");
    }
};

QTEST_GUILESS_MAIN(TestCells)
#include "tst_cells.moc"
