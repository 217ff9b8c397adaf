#include "core/engine/cell_text.h"
#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/properties.h"
#include "tests/support/queries.h"
#include "tests/support/workbench.h"

#include <QThread>

#include <ranges>

using namespace milliard;
using namespace milliard::test;

namespace {

const auto parse = Expression::parse;

/// A table with the columns id, k0, x and y, and the rows that it should have.
struct State {
    TableRef table;
    Rows rows;
};

double drawCoordinate() {
    return std::round(drawBetween(0, 64) * 16) / 16;
}

State withDrawnEdit(Workbench& bench, State state) {
    const std::int64_t row = drawInteger(0, std::ssize(state.rows) - 1);
    const auto apply = [&](const Edit& edit) { state.table = bench.edit(state.table, {edit}); };
    switch (drawInteger(0, 6)) {
    case 0: {
        const NewRows added{drawInteger(1, 3)};
        apply(added);
        state.rows.resize(state.rows.size() + added.count, Row(4));
        break;
    }
    case 1:
        state.table = bench.set(state.table, "x", "64 - y", "x < 20");
        for (Row& each : state.rows) {
            each[2] = toDouble(each[2]) < 20 ? valueOf(64 - toDouble(each[3])) : each[2];
        }
        break;
    case 2:
        state.rows[row][2] = drawCoordinate();
        apply(CellEdit{"x", row, toText(state.rows[row][2])});
        break;
    case 3:
        apply(LabelEdit{"y", "y", drawOneOf({"m", "km"})});
        break;
    default: {
        const std::int64_t edited = drawOneOf({row, std::ssize(state.rows) - 1});
        const Value value = state.rows[edited][1] = state.rows[drawInteger(0, std::ssize(state.rows) - 1)][1];
        apply(CellEdit{"k0", edited, value == Value() ? std::nullopt : std::optional(toText(value))});
    }
    }
    return state;
}

/// The numbers of the rows whose y is below `ceiling`, or of all, as a browser shows them.
std::vector<std::uint64_t> inBrowser(const Rows& rows, std::optional<double> ceiling, std::size_t key,
                                     const std::optional<SortKey>& order) {
    std::vector<std::uint64_t> numbers;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (!ceiling || toDouble(rows[row][3]) < *ceiling) {
            numbers.push_back(row);
        }
    }
    if (order) {
        std::ranges::stable_sort(numbers, [&](auto a, auto b) { return comesBefore(rows[a][key], rows[b][key]); });
    }
    if (order && order->isDescending) {
        std::reverse(numbers.begin(), std::ranges::find(numbers, Value(), [&](auto row) { return rows[row][key]; }));
    }
    return numbers;
}

void checkPage(Workbench& bench, const State& state) {
    const std::size_t key = drawInteger(1, 2);
    const std::optional<double> ceiling = drawChance(0.4) ? std::optional(drawOneOf({1.0, 40.0})) : std::nullopt;
    const std::int64_t rows = std::ssize(state.rows);
    PageRequest request{{parse("id"), parse("k0"), parse("x"), parse("y")},
                        {},
                        drawOneOf({0L, drawInteger(0, rows)}),
                        drawInteger(0, 2 * rows),
                        drawInteger(0, rows - 1)};
    if (drawChance(0.7)) {
        request.order = {request.expressions[key], drawChance(0.5)};
    }
    const auto page = bench.ask<Page>(state.table, request, ceiling ? fmt::format("y < {}", *ceiling) : "");
    const std::vector<std::uint64_t> all = inBrowser(state.rows, ceiling, key, request.order);
    const auto place = std::ranges::find(all, *request.located);
    RC_ASSERT(page->total == std::ssize(all));
    RC_ASSERT(page->place.value_or(page->total) == place - all.begin());
    RC_ASSERT(std::ranges::equal(page->rows, all | std::views::drop(request.first) | std::views::take(request.count)));
    Rows shown;
    std::ranges::transform(page->rows, std::back_inserter(shown), [&](auto row) { return state.rows[row]; });
    RC_ASSERT(firstDifference(rowsOf(page->values), shown) == "");
}

/// Returns whether an index served the look-up.
bool checkSearches(Workbench& bench, const State& state) {
    const std::size_t key = drawInteger(1, 2);
    const auto drawValue = [&] { return state.rows[drawInteger(0, std::ssize(state.rows) - 1)][key]; };
    const Expression subject = parse(key == 1 ? "k0" : "x");
    const Value wanted = drawValue();
    const std::vector<std::uint64_t> all = inBrowser(state.rows, {}, key, SortKey());
    const auto first =
        std::ranges::find_if(all, [&](auto row) { return wanted != Value() && state.rows[row][key] >= wanted; });
    const auto literal = [](const Value& value) {
        return Expression::literal(std::holds_alternative<float>(value) ? toDouble(value) : value);
    };
    const auto found = bench.ask<Nearest>(state.table, FindRequest{subject, literal(wanted)});
    RC_ASSERT(found->row.value_or(-1) == (first == all.end() ? -1 : static_cast<std::int64_t>(*first)));

    const std::string test = drawOneOf({"=", "<", ">=", "from", "in"});
    std::vector arguments{subject, literal(drawValue())};
    if (test == "from" || test == "in") {
        arguments.push_back(literal(drawValue()));
    } else if (drawChance(0.5)) {
        std::ranges::reverse(arguments);
    }
    Query query{state.table, Expression::call(test, arguments), SummaryRequest{{parse("y")}}};
    const Answer answer = bench.engine().await(query);
    query.mayReuse = false;
    RC_ASSERT(answer.as<Summary>()->rows == bench.engine().await(query).as<Summary>()->rows);
    return answer.way == Answer::Way::Gathered && answer.rowsRead < std::ssize(all) / 2;
}

/// Returns whether a plane index served the grid.
bool checkCounts(Workbench& bench, const State& state, const std::stop_token& watching) {
    const int level = drawOneOf({-2, -1, 0, 1});
    const LatticeBins bins{level, 0, (std::int64_t{128} >> (level + 2)) * 4};
    Query query{state.table, {}, GridRequest{{{parse("x"), bins}, {parse("y"), bins}}}};
    query.watching = watching;
    const Answer answer = bench.engine().await(query);
    while (!bench.engine().indexing().isIdle) {
        QThread::usleep(200);
    }
    std::vector<double> counts(bins.count * bins.count);
    std::int64_t values = 0;
    std::int64_t chosen = 0;
    for (const Row& row : state.rows) {
        const double x = toDouble(row[2]);
        const double y = toDouble(row[3]);
        if (!std::isunordered(x, y)) {
            ++counts[static_cast<std::size_t>(std::ldexp(x, -level)) * bins.count +
                     static_cast<std::size_t>(std::ldexp(y, -level))];
        }
        values += std::isnan(x) ? 0 : 1;
        chosen += x < 12 && y < 30 ? 1 : 0;
    }
    RC_ASSERT(static_cast<bool>(answer.as<Grid>()->layers[0].values == counts));
    RC_ASSERT(bench.ask<Summary>(state.table, SummaryRequest{{parse("x")}})->columns[0].count == values);
    RC_ASSERT(bench.ask<Summary>(state.table, SummaryRequest(), "x < 12 and y < 30")->rows == chosen);
    return answer.way == Answer::Way::Index;
}

TableRef threeStars() {
    const std::vector<std::uint8_t> flags{1, 0, 1};
    return adopted(TableBuilder()
                       .add<std::int8_t>("n", {1, 2, 3})
                       .add<float>("mag", {1.5, nullNumber, 12.3})
                       .add<std::string_view>("name", {"a", "b", "c"})
                       .add({"ok", DataType::Bool}, Chunk::of(std::span(flags))));
}

} // namespace

/// Edits, and the pages and searches by which a browser shows them.
class TestEditing : public QObject {
    Q_OBJECT

    Folder m_folder;

private Q_SLOTS:
    void everyWayOfAnsweringSeesEditsAndTheirUndoing() {
        int lookUps = 0;
        int indexed = 0;
        checkProperty(
            [&] {
                Tuning tuning = asIfLarge;
                tuning.work = {64, 8, 100};
                Workbench bench(tuning);
                const std::stop_source watch;
                const std::size_t rows = drawInteger(1, 300);
                const DataType type = drawType();
                const TableRef table = adopted(drawTable({type == DataType::Time ? DataType::Int64 : type}, rows)
                                                   .add("x", drawMany(rows, drawCoordinate))
                                                   .add("y", drawMany(rows, drawCoordinate)));
                std::vector<State> history{{table, bench.rows(table)}};
                for (int step = 0; step < 12; ++step) {
                    const State& state = history.back();
                    RC_ASSERT(firstDifference(bench.rows(state.table), state.rows) == "");
                    checkPage(bench, state);
                    lookUps += checkSearches(bench, state) ? 1 : 0;
                    indexed += checkCounts(bench, state, watch.get_token()) ? 1 : 0;
                    history.push_back(drawChance(0.15) ? history[drawInteger(0, step)] : withDrawnEdit(bench, state));
                }
            },
            40);
        QCOMPARE_GT(lookUps, 100);
        QCOMPARE_GT(indexed, 20);
    }

    void aSortedIndexIsMendedAndOutlastsItsEngine() {
        std::atomic<std::size_t> reads = 0;
        const auto table = std::make_shared<Table>(Table{{.rows = 20'000, .columns = {{"x"}}}});
        table->columns.push_back(columnOf([&](RowRange rows, ChunkBuffer& buffer) {
            reads += rows.count;
            const std::span<double> values = buffer.values<double>(rows.count);
            for (std::size_t index = 0; index < rows.count; ++index) {
                values[index] = static_cast<double>(-rows.rowAt(index));
            }
            return Chunk::of(values);
        }));
        const TableRef opened = LocalEngine::adopt(table, "test");
        QCOMPARE(Workbench(asIfLarge).ask<Nearest>(opened, FindRequest{parse("x"), parse("-7.5")})->row, 7);
        reads = 0;
        Workbench bench(asIfLarge);
        const TableRef edited = bench.edit(opened, {NewRows{2}, CellEdit{"x", 20'001, "-7.25"}, CellEdit{"x", 8}});
        QCOMPARE(bench.ask<Nearest>(edited, FindRequest{parse("x"), parse("-8")})->row, 20'001);
        QCOMPARE(bench.ask<Nearest>(edited, FindRequest{parse("x"), parse("1")})->row, std::nullopt);
        QCOMPARE(bench.ask<Summary>(edited, SummaryRequest(), "-10 < x <= -5")->rows, 5);
        QCOMPARE_LT(reads.load(), 1000U);
    }

    void theLastPageOfThreeBillionRowsReadsOnlyItself() {
        std::atomic<std::size_t> reads = 0;
        for (const std::int64_t length : {3'000'000'000, 9'000'000'000}) {
            const auto table = std::make_shared<Table>(Table{{.rows = length, .columns = {{"id", DataType::Int64}}}});
            table->columns.push_back(columnOf([&](RowRange rows, ChunkBuffer& buffer) {
                reads += rows.count;
                const std::span<std::int64_t> ids = buffer.values<std::int64_t>(rows.count);
                for (std::size_t index = 0; index < rows.count; ++index) {
                    ids[index] = rows.rowAt(index);
                }
                return Chunk::of(ids);
            }));
            Workbench bench;
            const TableRef edited =
                bench.edit(LocalEngine::adopt(table, "test"), {CellEdit{"id", length - 2, "7"}, NewRows()});
            const auto page = bench.ask<Page>(edited, PageRequest{{parse("id")}, {}, length - 3, 50, length - 1});
            COMPARE_TEXT(firstDifference(rowsOf(page->values), {{length - 3}, {7L}, {length - 1}, {Value()}}), "");
            QCOMPARE(page->total, length + 1);
            QCOMPARE(page->place, length - 1);
        }
        QCOMPARE(reads.load(), 6U);
    }

    void aLongChainOfEditsNeedsLittleStack() {
        std::string outcome;
        const std::unique_ptr<QThread> thread(QThread::create([&] {
            Workbench bench(asIfLarge);
            const TableRef first =
                adopted(TableBuilder().add("x", std::vector(3000, 0.0)).add("y", std::vector(3000, 0.0)));
            bench.answer(first, FindRequest{parse("x"), parse("0")});
            TableRef table = first;
            for (std::int64_t edit = 0; edit < 5000; ++edit) {
                table = bench.edit(table, {CellEdit{"x", edit * 7 % 3000, std::to_string(edit)}});
                table = edit % 100 == 0 ? bench.set(table->hosting({}), "y", "y + 1") : table;
            }
            const auto summary = bench.ask<Summary>(table, SummaryRequest{{parse("x"), parse("y")}});
            outcome = fmt::format("{:g} {:g} {}", summary->columns[0].mean, summary->columns[1].mean,
                                  bench.ask<Nearest>(table, FindRequest{parse("x"), parse("4999")})->row.value_or(-1));
        }));
        thread->setStackSize(256 << 10);
        thread->start();
        thread->wait();
        COMPARE_TEXT(outcome, "3499.5 50 1993");
    }

    void aColumnIsSetOverASelection() {
        Workbench bench;
        TableRef table = bench.edit(threeStars(), {NewRows()});
        table = bench.set(table, "n", "n * 10.0", "mag > 2");
        table = bench.set(table, "name", "'bright'", "mag < 2");
        table = bench.set(table, "mag", "n / 4", "mag is null");
        table = bench.set(table, "ok", "n > 1");
        table = bench.set(table, "name", "null", "n = 2");
        COMPARE_TEXT(bench.text(bench.edit(table, {NewRows()})),
                     "n mag name ok; 1 1.5 bright false; 2 0.5 null true; 30 12.3 c true; null null null null; null "
                     "null null null");
        VERIFY_CONTAINS(errorOf([&] { bench.set(table, "n", "n * 5"); }), "from -128 to 127, and row 2 would get 150");
        VERIFY_CONTAINS(errorOf([&] { bench.set(table, "n", "mag", "n = 1"); }), "row 0 would get 1.5");
        VERIFY_CONTAINS(errorOf([&] { bench.set(table, "n", "name"); }), "a number is needed");
        VERIFY_CONTAINS(errorOf([&] { bench.set(table, "name", "n"); }), "text is needed");
        const TableRef wide =
            adopted(TableBuilder().add<std::int64_t>("i", {0}).add<std::uint64_t>("u", {0}).add<float>("f", {0x1p63}));
        for (const auto& [column, value] :
             {std::pair("i", "f"), {"i", "2.0 ^ 63"}, {"u", "2.0 ^ 64"}, {"u", "i - 1"}, {"i", "1 / 0"}}) {
            VERIFY_CONTAINS(errorOf([&] { bench.set(wide, column, value); }) + " for " + value, "would get");
        }
    }

    void columnsThatAreSetFromEachOtherStayCheap() {
        Workbench bench;
        TableRef table = adopted(TableBuilder().add<std::int64_t>("a", {0}).add<std::int64_t>("b", {1}));
        for (int step = 0; step < 40; ++step) {
            table = bench.set(bench.set(table, "a", "a + b"), "b", "a + b");
        }
        COMPARE_TEXT(bench.text(table), "a b; 23416728348467685 37889062373143906");
    }

    void typedTextMustFitItsColumn() {
        const auto typed = [](std::string_view text, DataType type) {
            std::string value;
            const std::string error = errorOf([&] { value = toText(parseCell(text, {"c", type})); });
            return error == "no error" ? value : "refused";
        };
        COMPARE_TEXT(typed(" −128", DataType::Int8) + typed("+7", DataType::UInt8), "-1287");
        COMPARE_TEXT(typed("18446744073709551615", DataType::UInt64), "18446744073709551615");
        COMPARE_TEXT(typed("12.3", DataType::Float32) + typed("NaN", DataType::Float64), "12.3null");
        COMPARE_TEXT(typed("Yes", DataType::Bool) + typed("F", DataType::Bool), "truefalse");
        COMPARE_TEXT(typed("1970-01-02T00:00:01", DataType::Time), "86401");
        for (const auto& [text, type] : {std::pair("128", DataType::Int8),
                                         {"-1", DataType::UInt64},
                                         {"1.5", DataType::Int32},
                                         {"1e39", DataType::Float32},
                                         {"", DataType::Float64},
                                         {"2", DataType::Bool},
                                         {"noon", DataType::Time}}) {
            COMPARE_TEXT(typed(text, type), "refused");
        }
        Workbench bench;
        VERIFY_CONTAINS(errorOf([&] { bench.edit(threeStars(), {CellEdit{"n", 3, "1"}}); }), "there is no row 3");
        VERIFY_CONTAINS(errorOf([&] { bench.edit(threeStars(), {CellEdit{"m", 0, "1"}}); }), "no stored column");
        VERIFY_CONTAINS(errorOf([&] { bench.edit(threeStars(), {NewRows{INT64_MAX}}); }), "at most");
    }

    void swappedNamesAreNotMistakenForEachOther() {
        Workbench bench(asIfLarge);
        const TableRef table = threeStars();
        const auto greatestN = [&](const TableRef& state) {
            return toText(bench.ask<Summary>(state, SummaryRequest{{parse("n")}})->columns[0].max) + " in row " +
                   std::to_string(bench.ask<Nearest>(state, FindRequest{parse("n"), parse("2")})->row.value_or(-1));
        };
        COMPARE_TEXT(greatestN(table), "3 in row 1");
        const TableRef swapped =
            bench.edit(table, {LabelEdit{"n", "m"}, LabelEdit{"mag", "n", "mag", "phot.mag", "V"}});
        COMPARE_TEXT(greatestN(swapped), "12.3 in row 2");
        COMPARE_TEXT(swapped->info().columns[1].ucd, "phot.mag");
        VERIFY_CONTAINS(errorOf([&] { bench.edit(swapped, {LabelEdit{"m", "n"}}); }), "no other has");
        QCOMPARE(withoutEdits(swapped), table);
    }

    void keywordsAreAddedChangedAndRemoved() {
        Workbench bench;
        const TableRef table =
            bench.edit(threeStars(), {HeaderEdit{"A", "1", "first"}, HeaderEdit{"B", "2"}, HeaderEdit{"a", "3"},
                                      HeaderEdit{"HISTORY", "x"}, HeaderEdit{"HISTORY", "y"}, HeaderEdit{"b"}});
        std::string header;
        for (const HeaderEntry& entry : table->info().header) {
            header += fmt::format("{}={}/{} ", entry.key, entry.value, entry.comment);
        }
        COMPARE_TEXT(header, "A=3/first HISTORY=x/ HISTORY=y/ ");
        VERIFY_CONTAINS(errorOf([&] { bench.edit(table, {HeaderEdit{"B"}}); }), "no such keyword");
    }
};

QTEST_GUILESS_MAIN(TestEditing)
#include "tst_editing.moc"
