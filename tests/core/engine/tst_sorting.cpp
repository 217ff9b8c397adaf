#include "core/engine/derivation_json.h"
#include "core/engine/local_snapshot.h"
#include "core/table/cache_folder.h"
#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/properties.h"
#include "tests/support/workbench.h"

#include <nlohmann/json.hpp>

using namespace milliard;
using namespace milliard::test;

namespace {

const auto parse = Expression::parse;

Grouping groupingOf(Extract keys, const std::vector<std::string>& statistics) {
    Grouping grouping{std::move(keys), {}, statistics};
    std::ranges::transform(statistics, std::back_inserter(grouping.statistics), Statistic::parse);
    return grouping;
}

/// In the order of `everyStatistic`, for rows that end in x and n.
Row statisticsOf(const Rows& group) {
    std::vector<double> xs;
    std::vector<std::int64_t> ns;
    for (const Row& row : group) {
        if (const Value& x = row.end()[-2]; x != Value()) {
            xs.push_back(toDouble(x));
        }
        if (row.back() != Value()) {
            ns.push_back(std::get<std::int64_t>(row.back()));
        }
    }
    const double mean = std::reduce(xs.begin(), xs.end()) / static_cast<double>(xs.size());
    double scatter = 0;
    for (const double x : xs) {
        scatter += (x - mean) * (x - mean);
    }
    return {std::ssize(group),
            std::ssize(xs),
            std::ssize(group) - std::ssize(ns),
            ns.empty() ? Value() : std::reduce(ns.begin(), ns.end()),
            ns.empty() ? Value() : std::ranges::min(ns),
            xs.empty() ? Value() : std::ranges::max(xs),
            valueOf(mean),
            valueOf(std::sqrt(scatter / static_cast<double>(xs.size()))),
            valueOf(quantileOf(xs, 0.5)),
            valueOf(quantileOf(xs, 0.9)),
            valueOf(madOf(xs))};
}

const std::vector<std::string> everyStatistic{"count",     "count(x)",         "nulls(n)", "sum(n)",
                                              "min(n)",    "max(x)",           "mean(x)",  "std(x)",
                                              "median(x)", "quantile(x, 0.9)", "mad(x)"};

} // namespace

/// Sorted and grouped tables, and how any derived table is described and found again.
class TestSorting : public QObject {
    Q_OBJECT

    Folder m_folder;

private Q_SLOTS:
    void aSortEqualsAStableSort() {
        checkProperty(
            [] {
                const auto bench = Workbench::draw();
                const std::vector<DataType> types = drawMany(drawOneOf({0, 1, 1, 2, 2, 3}), drawType);
                const TableRef table = adopted(drawTable(types, drawRowCount()));
                const std::string where = drawCondition();
                Sorting sorting{extractOf(table, where)};
                for (std::size_t key = 0; key < types.size(); ++key) {
                    sorting.keys.push_back({parse(fmt::format("k{}", key)), drawChance(0.5)});
                }
                Rows expected = bench->rows(table, where);
                for (std::size_t key = types.size(); key > 0; --key) {
                    std::ranges::stable_sort(expected, [&](const Row& a, const Row& b) {
                        return comesBefore(a[key], b[key], sorting.keys[key - 1].isDescending);
                    });
                }
                if (drawChance(0.4)) {
                    sorting.limit = drawInteger(0, table->info().rows / drawOneOf({1, 5}));
                    expected.resize(std::min<std::size_t>(expected.size(), sorting.limit));
                }
                RC_ASSERT(firstDifference(bench->rows(bench->derive(sorting)), expected) == "");
            },
            200);
    }

    void neighbouringIdsDifferAndTheTwoZerosTie() {
        Workbench bench;
        const TableRef table =
            adopted(TableBuilder()
                        .add<std::int64_t>("id", {4295806720123456790, 4295806720123456789, INT64_MAX, 0}, {0, 0, 0, 1})
                        .add<double>("x", {0.0, nullNumber, -0.0, -HUGE_VAL}));
        const auto sorted = [&](const char* key, bool isDescending) {
            return bench.text(bench.derive(Sorting{extractOf(table, "", {key}), {{parse(key), isDescending}}}));
        };
        COMPARE_TEXT(sorted("id", false), "id; 4295806720123456789; 4295806720123456790; 9223372036854775807; null");
        COMPARE_TEXT(sorted("x", false), "x; -inf; 0; -0; null");
        COMPARE_TEXT(sorted("x", true), "x; 0; -0; -inf; null");
    }

    void arraysAndLabelsGoWithTheirRows() {
        const std::vector<std::int16_t> values{1, 2, 3, 4, 5, 6};
        const std::vector<std::uint8_t> nulls{0, 0, 0, 1, 0, 0};
        const TableRef table =
            adopted(TableBuilder().add({.name = "pos", .type = DataType::Int16, .unit = "kpc", .shape = {2}},
                                       Chunk::of(std::span(values), nulls.data())));
        const TableRef sorted = Workbench().derive(Sorting{extractOf(table), {{parse("pos[0]"), true}}});
        COMPARE_TEXT(tableText(*tableOf(sorted)), "pos int16[2] kpc: 5 6 3 null 1 2\n");
        VERIFY_CONTAINS(errorOf([&] { Workbench().derive(Sorting{extractOf(table), {{parse("pos")}}}); }), "an array");
    }

    void groupsEqualBruteForce() {
        checkProperty(
            [] {
                const auto bench = Workbench::draw();
                const std::vector<DataType> types = drawMany(drawOneOf({1, 1, 2, 3}), drawType);
                const std::size_t rows = drawRowCount();
                const auto drawX = [] { return drawChance(0.2) ? nullNumber : std::round(drawBetween(-40, 40)) / 4; };
                const TableRef table =
                    adopted(drawTable(types, rows)
                                .add("x", drawMany(rows, drawX))
                                .add("n", drawMany(rows, [] { return (1L << 53) + drawInteger(-9, 9); }),
                                     drawMany(rows, []() -> std::uint8_t { return drawChance(0.3); })));
                const std::string where = drawCondition();
                const auto isBefore = [](const Row& a, const Row& b) {
                    return std::ranges::lexicographical_compare(
                        a, b, [](const Value& x, const Value& y) { return comesBefore(x, y); });
                };
                std::map<Row, Rows, decltype(isBefore)> groups;
                for (const Row& row : bench->rows(table, where)) {
                    groups[Row(row.begin() + 1, row.end() - 2)].push_back(row);
                }
                Rows expected;
                for (const auto& [keys, group] : groups) {
                    std::ranges::copy(statisticsOf(group), std::back_inserter(expected.emplace_back(keys)));
                }
                std::vector<std::string> keys{"k0", "k1", "k2"};
                keys.resize(types.size());
                const TableRef grouped = bench->derive(groupingOf(extractOf(table, where, keys), everyStatistic));
                RC_ASSERT(firstDifference(bench->rows(grouped), expected, 1e-12) == "");
            },
            120);
    }

    void manyGroupsAtTheUsualSizesComeInOrder() {
        constexpr std::int64_t groups = 70'000;
        std::vector<std::string> names(3 * groups);
        std::vector<std::int64_t> ids(names.size());
        for (std::int64_t row = 0; row < 3 * groups; ++row) {
            ids[row] = row * 7919 % groups;
            names[row] = fmt::format("Gaia DR3 {:05}", ids[row]);
        }
        Workbench bench;
        const TableRef table = adopted(
            TableBuilder().add("id", ids).add("name", std::vector<std::string_view>(names.begin(), names.end())));
        Rows expected;
        for (std::int64_t id = 0; id < groups; ++id) {
            expected.push_back({fmt::format("Gaia DR3 {:05}", id), id % 2, 3 * id, static_cast<double>(id)});
        }
        const TableRef grouped =
            bench.derive(groupingOf(extractOf(table, "", {"name", "id % 2"}), {"sum(id)", "median(id)"}));
        COMPARE_TEXT(firstDifference(bench.rows(grouped), expected), "");
    }

    void groupsCountTextAndRefuseWhatMakesNoSense() {
        Workbench bench;
        const TableRef table = adopted(TableBuilder()
                                           .add<std::string_view>("s", {"b", "", "a", "b"}, {0, 1, 0, 0})
                                           .add<std::uint64_t>("u", {UINT64_MAX, 1, 2, 3}));
        const auto grouped = [&](const std::vector<std::string>& statistics) {
            return bench.text(bench.derive(groupingOf(extractOf(table, "", {"s"}), statistics)));
        };
        COMPARE_TEXT(grouped({}), "s; a; b; null");
        COMPARE_TEXT(grouped({"count(s)", "nulls(s)", "max(u)"}),
                     "s count(s) nulls(s) max(u); a 1 0 2; b 2 0 18446744073709551615; null 0 1 1");
        VERIFY_CONTAINS(errorOf([&] { grouped({"sum(u)"}); }), "does not fit in 64 bits");
        VERIFY_CONTAINS(errorOf([&] { grouped({"median(s)"}); }), "a number is needed");
        VERIFY_CONTAINS(errorOf([&] { grouped({"quantile(u, 2)"}); }), "from 0 to 1");
        VERIFY_CONTAINS(errorOf([&] { grouped({"quantile(u)"}); }), "quantile(x, 0.9)");
        VERIFY_CONTAINS(errorOf([&] { grouped({"mean()"}); }), "mean(x)");
    }

    void weightedCountsAndSumsOfGroupsKeepTheirFractions() {
        Workbench bench;
        const TableRef table = adopted(TableBuilder().add<int>("n", {-1, 0, -2}, {0, 1, 0}));
        Grouping grouping = groupingOf(extractOf(table, "", {"1"}), {"count", "count(n)", "sum(n)"});
        for (Statistic& statistic : grouping.statistics) {
            statistic.weight = parse("0.25");
        }
        COMPARE_TEXT(bench.text(bench.derive(grouping)), "1 count count(n) sum(n); 1 0.75 0.5 -0.75");
    }

    void everyDerivationSurvivesJson() {
        Workbench bench;
        const std::vector tables{adopted(TableBuilder().add<double>("x", {3, 1, 2}).add<double>("B-V", {1, 1, 0})),
                                 adopted(TableBuilder().add<double>("x", {2, 3, 9}))};
        const Extract left = extractOf(tables[0], "x > 1e-300");
        const Extract right = extractOf(tables[1]);
        Grouping grouping =
            groupingOf(extractOf(tables[0], "", {"`B-V`"}), {"nulls(x)", "quantile(x, 0.1)", "mean(x)"});
        grouping.statistics[2].weight = parse("x + 1");
        const SkyColumns position{parse("x"), parse("x / 2")};
        const TableRef pairs = bench.derive(Joining{left, right, {{parse("x"), parse("x")}}});
        const std::vector<Derivation> derivations{
            {Sorting{left, {{parse("`B-V`"), true}, {parse("-x")}}, 2}},
            {Sorting{right}},
            {grouping},
            {Joining{left, right, {{parse("x"), parse("x")}}, 0.1, Keep::Outer}},
            {Matching{{left, position, parse("x")}, {right, position}, halfTurnInArcsec, Find::Best2, Keep::Right}},
            {Editing{tables[0], CellEdit{"x", 1, "7.5"}}},
            {Editing{tables[0], CellEdit{"x", 1}}},
            {Editing{tables[0], NewRows{2}}},
            {Editing{tables[0], ColumnEdit{"x", parse("x ^ 2"), {tables[0], parse("x != 2")}}}},
            {Editing{tables[0], LabelEdit{"x", "é", "km", "pos", "far"}}},
            {Editing{tables[0], HeaderEdit{"OBSERVER", "Leavitt", "who"}}},
            {Hosting{tables[0], {{"guest", pairs, Party::Right, Party::Left, tables[1], parse("x = 2")}}}}};
        std::vector<TableRef> known;
        const auto refer = [&](const TableRef& table) {
            known.push_back(table);
            return known.size() - 1;
        };
        const auto lookUp = [&](const nlohmann::json& place) { return known.at(place.get<std::size_t>()); };
        std::set<Digest> contents;
        for (const Derivation& derivation : derivations) {
            const Derivation back = derivationFrom(nlohmann::json::parse(toJson(derivation, refer).dump()), lookUp);
            QVERIFY(LocalSnapshot::contentOf(back) == LocalSnapshot::contentOf(derivation));
            QVERIFY(contents.insert(LocalSnapshot::contentOf(back)).second);
            COMPARE_TEXT(Workbench({.preparation = Tuning::Preparation::Afresh}).text(bench.derive(back.how)),
                         bench.text(bench.derive(derivation.how)));
        }
        VERIFY_CONTAINS(errorOf([&] { derivationFrom({{"kind", "melt"}}, lookUp); }), "is none of sort, group");
    }

    void aSecondEngineFindsADerivedTableInTheCache() {
        std::atomic<int> reads = 0;
        const auto plain = TableBuilder().add<double>("x", {3, 1, nullNumber}).build();
        const auto counted = std::make_shared<Table>(*plain);
        counted->fingerprint = Digest().with("counted");
        counted->columns[0] = columnOf([&](RowRange rows, ChunkBuffer& buffer) {
            ++reads;
            return plain->columns[0]->read(rows, buffer);
        });
        const auto deriveAll = [&] {
            Workbench bench;
            const Extract all = extractOf(LocalEngine::adopt(counted, "test"));
            const SkySide side{all, {parse("x"), parse("x")}};
            const Engine::Opened matched = bench.engine().derive({Matching{side, side}}, {});
            const TableRef sorted = bench.derive(Sorting{all, {{parse("x")}}});
            const TableRef none = bench.derive(Joining{all, extractOf(sorted), {{parse("x"), parse("-x")}}});
            const Guest guest{"g", matched.table, Party::Result, Party::Right, matched.table, parse("x_1 = 1")};
            const std::int64_t chosen = bench.ask<Summary>(all.table->hosting({guest}), SummaryRequest(), "g")->rows;
            return fmt::format("{} | {} | {} {}", bench.text(sorted), bench.text(none), matched.warnings.size(),
                               chosen);
        };
        COMPARE_TEXT(deriveAll(), "x; 1; 3; null | x_1 x_2 | 2 1");
        reads = 0;
        COMPARE_TEXT(deriveAll(), "x; 1; 3; null | x_1 x_2 | 2 1");
        QCOMPARE(reads.load(), 0);
    }

    void aCancelledSortLeavesNothingHalfMade() {
        const Folder folder;
        std::vector<double> values(2000);
        std::iota(values.rbegin(), values.rend(), 0);
        const Derivation sorting{Sorting{extractOf(adopted(TableBuilder().add("x", values))), {{parse("x")}}}};
        Workbench bench({.shape = {64, 2}, .work = {256, 16, 400}});
        bench.engine().setMemoryBudget(0);
        for (const double point : {0.0, 0.35, 0.6, 0.8}) {
            std::stop_source stop;
            const Progress progress(stop.get_token(), [&](double done) { done >= point&& stop.request_stop(); });
            QVERIFY_THROWS_EXCEPTION(Cancelled, bench.engine().derive(sorting, progress));
            QCOMPARE(cacheSize(), 0U);
        }
        QCOMPARE(toDouble(bench.rows(bench.derive(sorting.how)).at(1234)[0]), 1234.0);
    }
};

QTEST_GUILESS_MAIN(TestSorting)
#include "tst_sorting.moc"
