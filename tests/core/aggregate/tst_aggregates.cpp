#include "core/aggregate/planner.h"
#include "core/aggregate/windows.h"
#include "core/binning/histogram_bins.h"
#include "core/select/region.h"
#include "core/select/selection.h"
#include "tests/support/check.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/properties.h"
#include "tests/support/queries.h"
#include "tests/support/tables.h"

#include <fmt/ranges.h>
#include <map>
#include <random>

using namespace milliard;
using namespace milliard::aggregate;
using namespace milliard::test;

namespace {

using Row = std::vector<Value>;

AggregateRequest requestOf(const std::vector<std::string>& groupings,
                           const std::vector<std::string>& statistics = {"count"}) {
    AggregateRequest request{.statistics = {}};
    for (const std::string& letters : groupings) {
        std::ranges::transform(letters, std::back_inserter(request.groupings.emplace_back()),
                               [](char letter) { return Expression::named(std::string(1, letter)); });
    }
    std::ranges::transform(statistics, std::back_inserter(request.statistics), Statistic::parse);
    return request;
}

Chunk columnOf(const Table& table, const Expression& name, ChunkBuffer& buffer) {
    const auto place =
        std::ranges::find(table.info.columns, name.name(), &ColumnInfo::name) - table.info.columns.begin();
    return table.columns.at(place)->read({0, static_cast<std::size_t>(table.info.rows)}, buffer);
}

/// A table's columns, as an aggregator takes them.
struct Inputs {
    Inputs(const Table& table, const std::vector<Expression>& names) {
        ChunkBuffer unused;
        std::ranges::transform(names, std::back_inserter(whole),
                               [&](const Expression& name) { return columnOf(table, name, unused); });
    }

    std::vector<Chunk> part(std::size_t first, std::size_t count) const {
        std::vector<Chunk> parts = whole;
        std::ranges::for_each(parts, [&](Chunk& chunk) { chunk = chunk.part(first, count); });
        return parts;
    }

    std::vector<Chunk> whole;
};

/// Keys a to i of every kind, of which a to e fill a word each; values x, n and u; and w, which mostly rises.
std::shared_ptr<const Table> drawTable() {
    const auto rows = static_cast<std::size_t>(drawOneOf({0, 1, 40, 700, 3000, 3000, 12'000}));
    const int runLength = drawOneOf({1, 1, 7});
    std::mt19937_64 random(drawInteger(0, 1 << 30));
    TableBuilder table;
    const auto add = [&]<class T>(const std::string& name, const std::vector<T>& pool,
                                  DataType type = dataTypeOf<T>()) {
        const bool hasNulls = !std::is_floating_point_v<T> && drawChance(0.5);
        std::vector<T> values(rows);
        std::vector<std::uint8_t> nulls(rows);
        for (std::size_t row = 0; row < rows; ++row) {
            values[row] = row % runLength == 0 ? pool[random() % pool.size()] : values[row - 1];
            nulls[row] = random() % 9 == 0;
        }
        table.add({.name = name, .type = type, .mayHoldNulls = hasNulls},
                  Chunk::of(std::span(values), hasNulls ? nulls.data() : nullptr));
    };
    using Integers = std::vector<std::int64_t>;
    add("a", Integers{INT64_MIN, -1, 0, 1, (1LL << 53) + 1, 1LL << 53, INT64_MAX});
    add("b", std::vector<std::uint64_t>{0, 1, UINT64_MAX, UINT64_MAX - 1, 1ULL << 63});
    add("c", std::vector{0.0, -0.0, nullNumber, -nullNumber, HUGE_VAL, -HUGE_VAL, 0.1, -2.5});
    add("d", drawMany(drawOneOf({2, 2000}), [] { return drawInteger(-5000, 5000); }));
    add("e", Integers{-86'400, 0, 1'700'000'000}, DataType::Time);
    add("f",
        std::vector<std::string_view>{"", "M31", "M3", "a rather long name", "a rather long name too", "é", "null"});
    add("g", std::vector<std::int8_t>{-128, -1, 0, 127});
    add("h", std::vector{0.0F, -0.0F, 12.3F, -1.0F, nullValue<float>()});
    add("i", std::vector<std::uint8_t>{0, 1}, DataType::Bool);
    add("x", std::vector{0x1p-19, -0x3p-19, 0x1p30, 0x1p30, -2.5, nullNumber});
    add("n", Integers{-7, 3, (1LL << 49) + 1, -(1LL << 49)});
    add("u", std::vector<std::uint32_t>{0, 5, UINT32_MAX});

    const auto windowRows = static_cast<std::int64_t>(rows / drawOneOf({1, 3, 20}) + 1);
    Integers windows(rows);
    std::vector<std::uint8_t> nulls(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        windows[row] = (1LL << 60) + static_cast<std::int64_t>(row) / windowRows - (random() % 50 == 0 ? 1 : 0);
        nulls[row] = random() % 100 == 0;
    }
    return table.add("w", windows, nulls).build();
}

AggregateRequest drawRequest() {
    const std::string letters = drawOneOf({"abcdefghi", "dfgh", "abf"});
    const auto drawKeys = [&] {
        const std::vector<char> keys =
            drawMany(drawInteger(1, 3), [&] { return letters[drawInteger(0, std::ssize(letters) - 1)]; });
        return std::string(keys.begin(), keys.end());
    };
    const auto drawStatistic = []() -> std::string {
        return drawOneOf({"count", "count(f)", "count(x)", "sum(x)", "mean(x)", "min(x)", "max(c)", "min(h)", "sum(n)",
                          "mean(n)", "sum(u)", "min(a)", "max(a)", "min(b)", "max(b)", "max(e)", "sum(g)", "sum(i)",
                          "mean(b)"});
    };
    return requestOf(drawMany(drawInteger(1, 8), drawKeys), drawMany(drawInteger(0, 4), drawStatistic));
}

/// Any tree: a table may be fed by any that has its keys, and phantoms may feed nothing.
Plan drawPlan(const Workload& workload) {
    std::vector<KeySet> sets = workload.queries;
    for (auto phantoms = drawInteger(0, 5); phantoms > 0; --phantoms) {
        const std::vector<KeySet> parts = drawMany(2, [&] { return sets[drawInteger(0, std::ssize(sets) - 1)]; });
        const KeySet keys = parts[0] | parts[1];
        if (std::ranges::count(sets, keys) == 0) {
            sets.push_back(keys);
        }
    }
    std::ranges::sort(sets, std::greater());
    Plan plan;
    for (const KeySet keys : sets) {
        PlannedTable table{keys,
                           std::ranges::count(workload.queries, keys) > 0,
                           {},
                           workload.traitsOf(keys),
                           static_cast<std::size_t>(drawOneOf({1, 2, 7, 64, 1000}))};
        for (std::size_t place = 0; place < plan.size(); ++place) {
            table.parent = isWithin(keys, plan[place].keys) && drawChance(0.7) ? place : table.parent;
        }
        plan.push_back(table);
    }
    return plan;
}

/// Nothing for null. It holds every 64-bit integer, and every sum of x, as a double does not.
using Number = std::optional<long double>;

Number numberOf(const Value& value) {
    return std::visit(
        []<class T>(const T& held) -> Number {
            if constexpr (std::is_arithmetic_v<T>) {
                return held;
            } else {
                return std::is_same_v<T, Null> ? Number() : Number(0);
            }
        },
        value);
}

Number plainStatistic(Statistic::Kind kind, const std::vector<long double>& values) {
    using enum Statistic::Kind;
    if (kind == Count || values.empty()) {
        return kind == Count ? Number(values.size()) : Number();
    }
    if (kind == Min || kind == Max) {
        return kind == Min ? std::ranges::min(values) : std::ranges::max(values);
    }
    return std::accumulate(values.begin(), values.end(), 0.0L) / (kind == Mean ? values.size() : 1);
}

/// Holds the results against a group-by of those rows, one value at a time.
void checkAgainstPlainGroups(const Aggregates& found, const AggregateRequest& request, const Table& table,
                             const std::vector<std::size_t>& rows) {
    RC_ASSERT(found.rows == std::ssize(rows));
    ChunkBuffer unused;
    for (std::size_t grouping = 0; grouping < request.groupings.size(); ++grouping) {
        const Inputs keys(table, request.groupings[grouping]);
        std::map<std::vector<std::pair<bool, Value>>, std::vector<std::size_t>> expected;
        for (const std::size_t row : rows) {
            std::vector<std::pair<bool, Value>> key;
            std::ranges::transform(keys.whole, std::back_inserter(key), [&](const Chunk& chunk) {
                return std::pair(chunk.isNull(row), valueAt(chunk, row));
            });
            expected[key].push_back(row);
        }

        const Groups& groups = found.groups[grouping];
        RC_ASSERT(groups.size() == expected.size());
        for (std::size_t group = 0; const auto& [key, members] : expected) {
            std::size_t column = 0;
            for (const auto& part : key) {
                RC_ASSERT(static_cast<bool>(groups.at(column++, group) == part.second));
            }
            for (const Statistic& statistic : request.statistics) {
                const Chunk argument =
                    statistic.arguments.empty() ? Chunk() : columnOf(table, statistic.arguments[0], unused);
                std::vector<long double> values;
                for (const std::size_t row : members) {
                    if (const Number value = statistic.arguments.empty() ? 0 : numberOf(valueAt(argument, row))) {
                        values.push_back(*value);
                    }
                }
                const Value actual = groups.at(column++, group);
                const Number wanted = plainStatistic(statistic.kind, values);
                const bool isRounded = wanted && std::holds_alternative<double>(actual);
                const bool agrees = isRounded ? isClose(toDouble(actual), static_cast<double>(*wanted), 3e-16, 1e-3)
                                              : numberOf(actual) == wanted;
                RC_ASSERT(agrees);
            }
            ++group;
        }
    }
}

/// A, B, C and D each have `values` values, and come in runs. With `combinations`, they take only so many together.
std::shared_ptr<const Table> flows(std::size_t rows, std::uint32_t values, std::size_t runLength,
                                   std::uint32_t combinations = UINT32_MAX) {
    std::mt19937 random(1);
    std::array<std::vector<std::uint32_t>, 4> columns;
    for (std::size_t row = 0; row < rows; ++row) {
        const std::uint64_t flow = row % runLength == 0 ? random() % combinations : 0;
        for (std::size_t place = 0; place < columns.size(); ++place) {
            columns[place].push_back(row % runLength == 0 ? Digest().with(flow).with(place).low % values
                                                          : columns[place].back());
        }
    }
    return TableBuilder().add("A", columns[0]).add("B", columns[1]).add("C", columns[2]).add("D", columns[3]).build();
}

constexpr Costs papersCosts{1, 50};

AggregateWork workOf(const Table& table, const AggregateRequest& request, double stallSeconds = HUGE_VAL) {
    Aggregator aggregator(request, table.info,
                          {.rows = table.info.rows, .stallSeconds = stallSeconds, .costs = papersCosts});
    aggregator.add(Inputs(table, aggregator.inputs()).whole, 0);
    return aggregator.result().work;
}

bool hasPhantom(const AggregateWork& work) {
    return std::ranges::any_of(work.tables, &AggregateWork::HashTable::isPhantom);
}

std::string groupsText(const Groups& groups) {
    std::string text;
    for (std::size_t cell = 0; cell < groups.size() * groups.columns.size(); ++cell) {
        const std::size_t column = cell % groups.columns.size();
        text += (cell == 0 ? "" : column == 0 ? "; " : " ") + toText(groups.at(column, cell / groups.columns.size()));
    }
    return text;
}

} // namespace

class TestAggregates : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }

    void everyPlanEqualsAPlainGroupBy() {
        checkProperty(
            [] {
                const std::shared_ptr<const Table> table = drawTable();
                AggregateRequest request = drawRequest();
                request.memoryBytes = drawOneOf({0, 2000, 20'000});
                const auto workers = static_cast<std::size_t>(drawInteger(1, 3));
                Aggregator aggregator(request, table->info,
                                      {.workers = workers,
                                       .rows = table->info.rows,
                                       .planner = drawChance(0.7) ? drawPlan : nullptr,
                                       .costs = papersCosts});
                const Inputs inputs(*table, aggregator.inputs());
                std::vector<std::size_t> rows;
                do {
                    const auto count =
                        static_cast<std::size_t>(std::min(drawInteger(1, 4000), table->info.rows - std::ssize(rows)));
                    aggregator.add(inputs.part(rows.size(), count),
                                   drawInteger(0, static_cast<std::int64_t>(workers) - 1));
                    rows.resize(rows.size() + count);
                    std::iota(rows.begin(), rows.end(), 0);
                    if (std::ssize(rows) == table->info.rows || drawChance(0.1)) {
                        checkAgainstPlainGroups(aggregator.result(), request, *table, rows);
                    }
                } while (std::ssize(rows) < table->info.rows);
            },
            150);
    }

    void everyWindowEqualsAPlainGroupBy() {
        checkProperty(
            [] {
                const std::shared_ptr<const Table> table = drawTable();
                AggregateRequest request = drawRequest();
                request.memoryBytes = drawOneOf({0, 2000});
                const Chunk windows = Inputs(*table, {Expression::named("w")}).whole[0];
                std::map<Value, std::vector<std::size_t>> expected;
                Windows::LeftOut leftOut;
                for (std::size_t row = 0; row < windows.size; ++row) {
                    if (windows.isNull(row)) {
                        ++leftOut.unplaced;
                    } else if (!expected.empty() && valueAt(windows, row) < expected.rbegin()->first) {
                        ++leftOut.late;
                    } else {
                        expected[valueAt(windows, row)].push_back(row);
                    }
                }

                Windows stream(request, Expression::named("w"), table->info, drawOneOf({1e-6, 0.1}),
                               [&](const Value& window, const Aggregates& results) {
                                   RC_ASSERT(!expected.empty() && window == expected.begin()->first);
                                   checkAgainstPlainGroups(results, request, *table,
                                                           expected.extract(expected.begin()).mapped());
                               });
                const Inputs inputs(*table, stream.inputs());
                for (std::size_t first = 0, count = 0; first < windows.size; first += count) {
                    count = std::min<std::size_t>(drawInteger(1, 2000), windows.size - first);
                    stream.add(inputs.part(first, count));
                }
                stream.showSoFar();
                RC_ASSERT(expected.empty());
                RC_ASSERT(stream.leftOut().late == leftOut.late && stream.leftOut().unplaced == leftOut.unplaced);
            },
            50);
    }

    void theEngineFiltersAndRemembers() {
        checkProperty(
            [] {
                const std::shared_ptr<const Table> table = drawTable();
                const AggregateRequest request = drawRequest();
                const Chunk u = Inputs(*table, {Expression::named("u")}).whole[0];
                std::vector<std::size_t> rows;
                for (std::size_t row = 0; row < u.size; ++row) {
                    if (toDouble(valueAt(u, row)) > 0) {
                        rows.push_back(row);
                    }
                }
                QueriedTable queried(table, {64, 2});
                checkAgainstPlainGroups(queried.ask<Aggregates>(request, "u > 0"), request, *table, rows);
                RC_ASSERT(queried.engine().await(queried.query(request, "u > 0")).way == Answer::Way::Remembered);
            },
            30);
    }

    void anEstimateScalesCountsAndSums() {
        const auto table = TableBuilder().add<std::int32_t>("k", {1, 1, 2}).add<double>("x", {1, 2, 4}).build();
        Aggregator aggregator(requestOf({"k"}, {"count", "sum(x)", "mean(x)", "max(x)", "sum(k)"}), table->info, 1);
        aggregator.add(Inputs(*table, aggregator.inputs()).whole, 0);
        COMPARE_TEXT(groupsText(aggregator.result(10).groups[0]), "1 20 30 1.5 2 20; 2 10 40 4 4 20");
    }

    void aWindowGoesOnInWiderTypes() {
        const auto before = TableBuilder()
                                .add<std::int64_t>("k", {1, 2, 9}, {0, 0, 1})
                                .add<std::int64_t>("x", {-3, 4, 5})
                                .add<double>("s", {nullNumber, nullNumber, nullNumber})
                                .build();
        const auto after = TableBuilder()
                               .add<double>("k", {1, 1.5})
                               .add<double>("x", {0.5, 7})
                               .add<std::string_view>("s", {"a", "a"})
                               .build();
        std::string text;
        Windows stream(requestOf({"k", "s"}, {"sum(x)", "min(x)", "max(x)"}), std::nullopt, before->info, 1,
                       [&](const Value&, const Aggregates& results) {
                           text = groupsText(results.groups[0]) + " | " + groupsText(results.groups[1]);
                       });
        stream.add(Inputs(*before, stream.inputs()).whole);
        stream.retype(after->info);
        stream.add(Inputs(*after, stream.inputs()).whole);
        stream.showSoFar();
        COMPARE_TEXT(text, "1 -2.5 -3 0.5; 1.5 7 7 7; 2 4 4 4; null 5 5 5 | a 7.5 0.5 7; null 6 -3 5");

        const auto ids = TableBuilder().add<std::int64_t>("k", {(1LL << 53) + 1}).build();
        Windows ofIds(requestOf({"k"}), std::nullopt, ids->info, 1, {});
        ofIds.add(Inputs(*ids, ofIds.inputs()).whole);
        VERIFY_CONTAINS(errorOf([&] { ofIds.retype(after->info); }), "k changed its type in mid-stream");
    }

    void wrongRequestsAreRefused() {
        QueriedTable table(TableBuilder()
                               .add<std::int64_t>("k", {1, 2, INT64_MAX})
                               .add<std::string_view>("s", {"a", "a", "a"})
                               .build());
        const auto complaint = [&](const AggregateRequest& request) {
            return errorOf([&] { table.ask<Aggregates>(request); });
        };
        VERIFY_CONTAINS(complaint(requestOf({"s"}, {"sum(k)"})), "sum(k) does not fit in 64 bits");
        VERIFY_CONTAINS(complaint(requestOf({"s"}, {"median(k)"})), "but not median(k)");
        VERIFY_CONTAINS(complaint(requestOf({"k"}, {"min(s)"})), "number");
        VERIFY_CONTAINS(complaint(requestOf({""})), "at least one key");
        VERIFY_CONTAINS(complaint(requestOf(std::vector<std::string>(65, "k"))), "1 to 64 group-bys");
        AggregateRequest request = requestOf({"s", "k"});
        request.mostGroups = 2;
        VERIFY_CONTAINS(complaint(request), "more than 2 groups by k");
        request.memoryBytes = 20;
        VERIFY_CONTAINS(complaint(request), "need a memory of 40 bytes");
    }

    void theModelPredictsCollisions() {
        for (const std::size_t runLength : {1, 8}) {
            const std::shared_ptr<const Table> table = flows(400'000, 60, runLength);
            for (const std::size_t memoryBytes : {8 << 10, 128 << 10}) {
                AggregateRequest request = requestOf({"AB", "CD"});
                request.memoryBytes = memoryBytes;
                request.allowsPhantoms = false;
                for (const AggregateWork::HashTable& planned : workOf(*table, request).tables) {
                    QVERIFY(isClose(planned.estimatedGroups, 3600, 0.25));
                    QVERIFY(isClose(planned.runLength, static_cast<double>(runLength), 0.1));
                    QVERIFY(isClose(planned.predictedRate, planned.observedRate(), runLength == 1 ? 0.1 : 0.25));
                }
            }
        }
    }

    void memoryIsSharedByThePapersFormula() {
        const Workload workload{{1, 2, 4}, [](KeySet keys) {
                                    return Traits{keys == 1 ? 100.0 : keys == 2 ? 400.0 : 2500.0, 1, 1};
                                }};
        Plan plan = arrange(workload, std::array<KeySet, 1>{7});
        shareMemory(plan, 20'004, papersCosts);
        const double a = 0.4 * 50 * (10 + 20 + 50) * (10 + 20 + 50);
        const double children = (-2 * a + std::sqrt(4 * a * a + 4 * 3 * a * 20'000)) / (2 * 3);
        for (std::size_t place = 0;
             const double share : {20'000 - children, children / 8, children / 4, children * 5 / 8}) {
            QCOMPARE(plan[place++].buckets, 1 + static_cast<std::size_t>(share));
        }
    }

    void phantomsComeOnlyWhereTheyHelp() {
        AggregateRequest request = requestOf({"A", "B", "C", "D"});
        request.memoryBytes = 256 << 10;
        const std::shared_ptr<const Table> clustered = flows(300'000, 500, 20, 1000);
        const AggregateWork with = workOf(*clustered, request);
        QVERIFY(hasPhantom(with));
        QVERIFY(!hasPhantom(workOf(*flows(300'000, 500, 1), request)));

        std::size_t bytes = 0;
        std::ranges::for_each(with.tables, [&](const auto& table) { bytes += table.bytes; });
        QVERIFY(bytes <= request.memoryBytes);
        request.allowsPhantoms = false;
        QVERIFY(2 * with.countedCost() < workOf(*clustered, request).countedCost());
    }

    void aFlushKeepsToItsBudget() {
        const std::shared_ptr<const Table> table = flows(100'000, 60, 1);
        const AggregateRequest request = requestOf({"AB", "BC", "BD", "CD"});
        const double unbounded = workOf(*table, request).flushCost;
        QVERIFY(workOf(*table, request, unbounded / 4e9).flushCost <= unbounded / 4);
    }

    void thePlanFollowsTheRowsFromWindowToWindow() {
        const std::shared_ptr<const Table> scattered = flows(50'000, 500, 1);
        const std::shared_ptr<const Table> clustered = flows(50'000, 50, 50, 100);
        Aggregator aggregator(requestOf({"A", "B", "C", "D"}), scattered->info, {.rows = 50'000, .costs = papersCosts});
        std::string phantoms;
        for (const auto& table : {scattered, scattered, clustered, clustered, clustered, scattered, scattered}) {
            aggregator.add(Inputs(*table, aggregator.inputs()).whole, 0);
            phantoms += hasPhantom(aggregator.endWindow().work) ? 'y' : 'n';
        }
        COMPARE_TEXT(phantoms, "nnnyyyn");
    }

    void aMovingBrushIsAnsweredFromPhantoms() {
        checkProperty(
            [] {
                constexpr std::size_t rows = 3000;
                const auto drawReal = [] {
                    return drawChance(0.05) ? nullNumber : static_cast<double>(drawInteger(-150, 1150)) / 100;
                };
                const std::vector<std::string> names{"a", "b", "c", "d", "e", "f"};
                const auto drawFlags = [] { return drawMany(rows, []() -> std::uint8_t { return drawChance(0.05); }); };
                QueriedTable table(
                    asIfLarge,
                    TableBuilder()
                        .add("x", drawMany(rows, drawReal))
                        .add("y", drawMany(rows, drawReal))
                        .add("single", drawMany(rows, [&] { return static_cast<float>(drawReal()); }))
                        .add("whole", drawMany(rows, [] { return drawInteger(-5, 60); }), drawFlags())
                        .add("name", drawMany(rows, [&]() -> std::string_view { return names[drawInteger(0, 5)]; }),
                             drawFlags())
                        .build());

                // As a histogram view bins and selects.
                const std::string subject = drawOneOf({"x", "single", "whole", "name", "log10(x)"});
                const Axis bars{subject == "log10(x)" ? clampedLog(Expression::named("x")) : Expression::parse(subject),
                                subject == "name" ? CategoryBins{names}
                                                  : histogramBins({.range = {0, subject == "whole"      ? 50.0
                                                                                : subject == "log10(x)" ? 1.0
                                                                                                        : 9.0},
                                                                   .bars = 12,
                                                                   .isInteger = subject == "whole"})};
                table.watch(GridRequest{{bars}});
                const std::string rest = drawOneOf({"", "y > 2 and ", "(y >= 1 and y < 8) and "});
                const auto brushAt = [&](std::int64_t first, std::int64_t end) {
                    return rest + (subject == "name"
                                       ? fmt::format("name in ('{}', '{}')", names[(first + 6) % 6], names[end % 6])
                                       : Selection(Region::range(Expression::parse(subject), edgeOf(bars.bins, first),
                                                                 edgeOf(bars.bins, end)))
                                             .membership()
                                             .text());
                };
                const std::vector<GridRequest> views{{{bars}},
                                                     {{{Expression::named("y"), RoundBins{5, -1, 0, 18}}}},
                                                     {{{Expression::named("name"), CategoryBins{{"b", "e"}}}}},
                                                     {{{Expression::named("y"), LatticeBins{1, 0, 4}},
                                                       {Expression::named("single"), LatticeBins{1, 1, 3}}}}};

                for (std::int64_t step = 0; step < 22; ++step) {
                    const std::string where = brushAt(step % 6 - 1, 5 + step / 6 + step % 6);
                    const Answer count = table.watch(SummaryRequest(), where);
                    RC_ASSERT(count.as<Summary>()->rows == table.scan(SummaryRequest(), where).as<Summary>()->rows);
                    RC_ASSERT(step < 18 || count.way == Answer::Way::Phantom);
                    for (const GridRequest& view : views) {
                        const Answer answer = table.watch(view, where);
                        RC_ASSERT(table.matchesScan(answer, view, where));
                        RC_ASSERT(step < 18 || answer.way == Answer::Way::Phantom);
                        RC_ASSERT(step > 1 || answer.way != Answer::Way::Phantom);
                    }
                }

                // These cut through a bar, or reach beyond them all.
                for (const std::string& where : subject == "name"
                                                    ? std::vector<std::string>{"name in ('a', 'z')"}
                                                    : std::vector{fmt::format("{0} >= 0 and {0} < 0.777", subject),
                                                                  fmt::format("{0} >= -100 and {0} < 100", subject)}) {
                    const Answer answer = table.watch(views[1], fmt::format("{}({})", rest, where));
                    RC_ASSERT(answer.way != Answer::Way::Phantom && table.matchesScan(answer, views[1], rest + where));
                }
            },
            15);
    }
};

QTEST_GUILESS_MAIN(TestAggregates)
#include "tst_aggregates.moc"
