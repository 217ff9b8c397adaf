#include "core/demo/demo.h"
#include "core/demo/dynamics.h"
#include "core/demo/sky_cells.h"
#include "tests/support/check.h"
#include "tests/support/tables.h"

#include <erfa.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

using namespace milliard;

namespace {

/// More than one batch, and no whole number of tasks.
constexpr std::int64_t rowCount = 150'001;

using Numbers = std::vector<double>;
using Rows = std::vector<std::size_t>;

/// A whole demo in memory.
struct Catalogue {
    TableInfo info;
    std::vector<std::int64_t> ids;
    std::vector<std::string> components;
    std::map<std::string, Numbers> numbers;

    const Numbers& operator[](const std::string& name) const { return numbers.at(name); }

    Rows rowsWhere(const std::function<bool(std::size_t)>& test) const {
        Rows rows(info.rows);
        std::iota(rows.begin(), rows.end(), 0);
        std::erase_if(rows, std::not_fn(test));
        return rows;
    }

    Rows rowsOf(std::string_view component) const {
        return rowsWhere([&](std::size_t row) { return components[row] == component; });
    }
};

Catalogue generate(const DemoOptions& options, int workers = 2) {
    const Executor executor(workers);
    const auto source = makeDemo(options, executor);
    Catalogue catalogue{source->info()};
    std::vector<std::size_t> columns(catalogue.info.columns.size());
    std::iota(columns.begin(), columns.end(), 0);
    const auto append = []<class T>(auto& to, std::span<const T> from) {
        to.insert(to.end(), from.begin(), from.end());
    };
    const auto keep = [&](std::size_t /*rows*/, std::span<const Chunk> chunks) {
        for (const std::size_t column : columns) {
            const Chunk& chunk = chunks[column];
            const std::string& name = catalogue.info.columns[column].name;
            if (chunk.type == DataType::Int64) {
                append(catalogue.ids, chunk.values<std::int64_t>());
            } else if (chunk.type == DataType::String) {
                append(catalogue.components, chunk.values<std::string_view>());
            } else if (chunk.type == DataType::Float32) {
                append(catalogue.numbers[name], chunk.values<float>());
            } else {
                append(catalogue.numbers[name], chunk.values<double>());
            }
        }
    };
    source->read(columns, keep, {});
    return catalogue;
}

bool identical(const Numbers& a, const Numbers& b) {
    return std::ranges::equal(a, b, [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

double deviation(const Numbers& values, const Rows& rows) {
    double sum = 0;
    double sumOfSquares = 0;
    for (const std::size_t row : rows) {
        sum += values[row];
        sumOfSquares += values[row] * values[row];
    }
    const auto count = static_cast<double>(rows.size());
    return std::sqrt(sumOfSquares / count - sum * sum / (count * count));
}

/// In radians.
std::pair<double, double> equatorialOf(const Vector3& fromSun) {
    std::pair<double, double> angles;
    eraG2icrs(std::atan2(fromSun.y, fromSun.x), std::asin(fromSun.z / length(fromSun)), &angles.first, &angles.second);
    return angles;
}

std::string refusalOf(const DemoOptions& options) {
    return test::errorOf([&] { makeDemo(options, Executor(1)); });
}

} // namespace

class TestDemo : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void isLabelledAndDescribed() {
        COMPARE_TEXT(m_all.info.name, "synthetic_galaxy");
        VERIFY_CONTAINS(m_all.info.description, "synthetic");
        std::string names;
        for (const ColumnInfo& column : m_all.info.columns) {
            names += column.name + " ";
            QVERIFY(!column.ucd.empty() && !column.description.empty());
            QCOMPARE(column.unit.empty(), !isFloat(column.type));
        }
        COMPARE_TEXT(names, "source_id ra dec l b parallax pmra pmdec g_mag bp_rp x y z vx vy vz E Lz component ");
    }

    void nullsAreWhereTheyAreDeclared() {
        for (const ColumnInfo& column : m_all.info.columns) {
            if (isFloat(column.type)) {
                const auto nulls =
                    std::ranges::count_if(m_all[column.name], [](double x) { return !std::isfinite(x); });
                QCOMPARE(nulls > 0, column.mayHoldNulls);
                QCOMPARE_LT(nulls, rowCount / 10);
            }
        }
    }

    void idsAreUniqueAndTooLargeForADouble() {
        const std::set ids(m_all.ids.begin(), m_all.ids.end());
        QCOMPARE(std::ssize(ids), rowCount);
        QCOMPARE_GT(*ids.begin(), std::int64_t{1} << 53);
    }

    void rowsDependOnNeitherThreadsNorColumns() {
        const Catalogue serial = generate({.rows = rowCount}, 1);
        QVERIFY(serial.ids == m_all.ids && serial.components == m_all.components);
        for (const auto& [name, values] : serial.numbers) {
            QVERIFY2(identical(values, m_all[name]), name.c_str());
        }
        QVERIFY(generate({rowCount, {"component"}}).components == m_all.components);
        QVERIFY(identical(generate({rowCount, {"b"}})["b"], m_all["b"]));
        QVERIFY(identical(generate({rowCount, {"g_mag", "l"}}, 3)["g_mag"], m_all["g_mag"]));
    }

    void anotherSeedGivesOtherStars() {
        const Numbers longitudes = generate({.rows = 1'000, .columns = {"l"}, .seed = 2})["l"];
        const std::set first(m_all["l"].begin(), m_all["l"].end());
        QVERIFY(std::ranges::none_of(longitudes, [&](double l) { return first.contains(l); }));
    }

    void float32RoundsTheSameRows() {
        const Catalogue narrow = generate({.rows = 1'000, .columns = {"source_id", "E"}, .float32 = true});
        QCOMPARE(narrow.info.columns[0].type, DataType::Int64);
        QCOMPARE(narrow.info.columns[1].type, DataType::Float32);
        QVERIFY(narrow["E"][999] == static_cast<float>(m_all["E"][999]));
    }

    void skyOrderSortsTheSameGalaxy() {
        const Catalogue sorted = generate({rowCount, {"l", "b", "component"}, false, DemoOrder::Sky});
        std::vector<std::size_t> cells;
        std::map<std::string, std::pair<int, int>> counts;
        for (std::size_t row = 0; row < rowCount; ++row) {
            cells.push_back(demo::sky_cells::containing({sorted["l"][row], sorted["b"][row]}));
            ++counts[fmt::format("cell {}", cells.back())].first;
            ++counts[fmt::format("cell {}", demo::sky_cells::containing({m_all["l"][row], m_all["b"][row]}))].second;
            ++counts[sorted.components[row]].first;
            ++counts[m_all.components[row]].second;
        }
        QVERIFY(std::ranges::is_sorted(cells));
        for (const auto& [name, count] : counts) {
            QVERIFY2(std::abs(count.first - count.second) < 5 * std::sqrt(count.first + count.second), name.c_str());
        }
    }

    void measurementsFollowFromPositionAndVelocity() {
        // Bright stars have errors below 0.03.
        const Rows rows = m_all.rowsWhere(
            [&](std::size_t row) { return m_all["g_mag"][row] < 15 && !std::isnan(m_all["pmra"][row]); });
        QCOMPARE_GT(rows.size(), 1'000U);
        for (const std::size_t row : rows) {
            const auto at = [&](const char* name) { return m_all[name][row]; };
            const Vector3 position{at("x"), at("y"), at("z")};
            const Vector3 velocity{at("vx"), at("vy"), at("vz")};
            const Vector3 fromSun = position - demo::sunPosition;
            const auto [ra, dec] = equatorialOf(fromSun);
            QCOMPARE_LT(eraSeps(ra, dec, at("ra") * degree, at("dec") * degree), 1e-10);
            QCOMPARE_LT(length(length(fromSun) * unitVector({at("l"), at("b")}) - fromSun), 1e-10);
            QCOMPARE_LT(std::abs(at("parallax") - 1 / length(fromSun)), 0.15);

            constexpr double kpcPerYearAtOneKmPerSecond = 1.022712e-9;
            constexpr double masPerRadian = 3.6e6 / degree;
            const auto [nextRa, nextDec] =
                equatorialOf(fromSun + kpcPerYearAtOneKmPerSecond * (velocity - demo::sunVelocity));
            QCOMPARE_LT(std::abs(at("pmra") - eraAnpm(nextRa - ra) * std::cos(dec) * masPerRadian), 0.15);
            QCOMPARE_LT(std::abs(at("pmdec") - (nextDec - dec) * masPerRadian), 0.15);

            QCOMPARE(at("Lz"), position.x * velocity.y - position.y * velocity.x);
            QCOMPARE(at("E"), dot(velocity, velocity) / 2 + demo::potential(position));
        }
    }

    void aCircleInProperMotionFindsTheRichestOpenCluster() {
        const Rows circled = m_all.rowsWhere(
            [&](std::size_t row) { return std::hypot(m_all["pmra"][row] - 20, m_all["pmdec"][row] + 25) < 2.5; });
        const Rows members = m_all.rowsOf("open 1");
        Rows found;
        std::ranges::set_intersection(circled, members, std::back_inserter(found));
        QCOMPARE_GT(found.size(), circled.size() * 9 / 10);
        QCOMPARE_GT(found.size(), members.size() * 9 / 10);
        QCOMPARE_LT(deviation(m_all["b"], members), 2.0);
    }

    void streamsClumpInIntegralsButNotInSpace() {
        const Rows halo = m_all.rowsOf("halo");
        const Rows stream = m_all.rowsOf("stream 2");
        QCOMPARE_LT(deviation(m_all["E"], stream), deviation(m_all["E"], halo) / 10);
        QCOMPARE_LT(deviation(m_all["Lz"], stream), deviation(m_all["Lz"], halo) / 5);
        QCOMPARE_GT(deviation(m_all["b"], stream), 15.0);
        QCOMPARE_GT(deviation(m_all["y"], stream), 2.0);
    }

    void tidalTailsKeepToTheirOrbit() {
        const Rows tails = m_all.rowsOf("tidal tails");
        QCOMPARE_GT(tails.size(), std::size_t{200});
        QCOMPARE_LT(deviation(m_all["E"], tails), 2'000.0);
        QCOMPARE_LT(deviation(m_all["Lz"], tails), 100.0);
        QCOMPARE_GT(deviation(m_all["x"], tails), 5.0);
    }

    void theLargestDemoStreamsUntilCancelled() {
        const Executor executor(2);
        const auto source = makeDemo({.rows = std::int64_t{1} << 40, .order = DemoOrder::Sky}, executor);
        std::stop_source stop;
        const auto consume = [&](std::size_t /*rows*/, std::span<const Chunk> /*chunks*/) { stop.request_stop(); };
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 source->read(std::array<std::size_t, 1>{3}, consume, Progress(stop.get_token())));
    }

    void noRowsIsAnEmptyTable() { QVERIFY(generate({.rows = 0, .order = DemoOrder::Sky}).ids.empty()); }

    void badOptionsAreRefused() {
        VERIFY_CONTAINS(refusalOf({.columns = {"l", "mass"}}), "no column 'mass'; it has source_id, ra");
        VERIFY_CONTAINS(refusalOf({.columns = {"l", "l"}}), "'l' is asked for twice");
        VERIFY_CONTAINS(refusalOf({.rows = -1}), "cannot have -1 rows");
        VERIFY_CONTAINS(refusalOf({.rows = 10'000'000'000'000}), "cannot have 10,000,000,000,000 rows");
    }

private:
    Catalogue m_all = generate({.rows = rowCount});
};

QTEST_GUILESS_MAIN(TestDemo)
#include "tst_demo.moc"
