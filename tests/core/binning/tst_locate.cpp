#include "core/binning/bins.h"
#include "core/binning/locate.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/properties.h"

#include <QTest>

using namespace milliard;
using namespace milliard::test;

namespace {

/// Edges of any size and offset, with values on them, beside them, between them and nowhere near them.
class DrawnAxis {
public:
    explicit DrawnAxis(std::size_t rows, std::initializer_list<std::int64_t> counts = {1, 2, 7, 100, 1024, 5000}) {
        const std::int64_t count = drawOneOf(counts);
        // One value near an edge sends its whole vector the careful way, so some axes have hardly any.
        const double awkwardShare = drawOneOf({0.02, 1.0});
        const double width = drawOneOf({0.1, 1.0, 0.25, std::pow(10.0, drawBetween(-30, 30))});
        const double low = width * drawOneOf({0.0, -3.0, drawBetween(-1e4, 1e4), drawBetween(-1e14, 1e14)});
        const double margin = width * static_cast<double>(count) * drawOneOf({0.02, 0.02, 3.0});
        const EvenBins bins{low, low + width * static_cast<double>(count), count};
        for (std::int64_t index = 0; index <= count; ++index) {
            m_edges.push_back(bins.edge(index));
        }
        m_ruler.emplace(m_edges, m_lastEdge);
        m_wide = drawMany(rows, [&] {
            const double edge = m_edges[drawInteger(0, count)];
            if (!drawChance(awkwardShare)) {
                return drawBetween(low - margin, m_edges.back() + margin);
            }
            return drawChance(0.1) ? drawAwkward()
                                   : drawOneOf({edge, std::nextafter(edge, HUGE_VAL), std::nextafter(edge, -HUGE_VAL),
                                                edge + width * drawBetween(-1, 1)});
        });
        if (drawChance(0.3)) {
            m_narrow.assign(m_wide.begin(), m_wide.end());
            m_wide.assign(m_narrow.begin(), m_narrow.end());
        }
    }

    Coordinates coordinates() const {
        return {&*m_ruler, m_narrow.empty() ? Chunk::of(std::span(m_wide)) : Chunk::of(std::span(m_narrow))};
    }

    double count() const { return m_ruler->count; }
    double pitch() const { return pitchFor(m_ruler->count); }

    /// As numberBins marks them.
    double binOf(std::size_t row) const {
        const double value = m_wide[row];
        if (std::isnan(value)) {
            return value;
        }
        if (value == m_edges.back() && m_lastEdge == Ruler::LastEdge::Included) {
            return count() - 1;
        }
        const auto above = std::ranges::upper_bound(m_edges, value);
        return above == m_edges.begin() || above == m_edges.end() ? -HUGE_VAL
                                                                  : static_cast<double>(above - m_edges.begin() - 1);
    }

private:
    Ruler::LastEdge m_lastEdge = drawOneOf({Ruler::LastEdge::Included, Ruler::LastEdge::Excluded});
    std::vector<double> m_edges;
    std::optional<Ruler> m_ruler;
    std::vector<double> m_wide;
    std::vector<float> m_narrow;
};

struct HitList : HitSink {
    void add(const Hits& hits) override {
        for (std::size_t hit = 0; hit < hits.count; ++hit) {
            rowsAndCells.emplace_back(hits.rows[hit], hits.cells[hit]);
        }
    }

    std::vector<std::pair<std::size_t, double>> rowsAndCells;
};

} // namespace

class TestLocate : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }

    void cellsAgreeWithASearchOfTheEdges() {
        checkProperty(
            [] {
                const std::size_t rows = drawInteger(0, 300);
                const DrawnAxis x(rows);
                const DrawnAxis y(rows);
                const bool hasY = drawChance(0.7);
                HitList expected;
                std::int64_t nulls = 0;
                for (std::size_t row = 0; row < rows; ++row) {
                    const double cell = hasY ? x.binOf(row) * y.pitch() + y.binOf(row) : x.binOf(row);
                    nulls += std::isnan(cell) ? 1 : 0;
                    if (cell >= 0) {
                        expected.rowsAndCells.emplace_back(row, cell);
                    }
                }
                HitList found;
                const Tally tally = locate(x.coordinates(), hasY ? y.coordinates() : Coordinates(), found);
                RC_ASSERT(found.rowsAndCells == expected.rowsAndCells);
                RC_ASSERT(tally.inside == std::ssize(expected.rowsAndCells));
                RC_ASSERT(tally.null == nulls);
            },
            200);
    }

    void plainCountsAgreeWithTheHits() {
        checkProperty(
            [] {
                const std::size_t rows = drawInteger(0, 1000);
                const DrawnAxis x(rows);
                const DrawnAxis y(rows, {1, 2, 7, 64});
                const bool hasY = drawChance(0.7);
                const Coordinates second = hasY ? y.coordinates() : Coordinates();
                // Each cell starts one short of a carry.
                std::vector<std::uint8_t> low(static_cast<std::size_t>(x.count() * (hasY ? y.pitch() : 1)) + spareCells,
                                              255);
                std::vector<std::uint32_t> carried(low.size());
                std::vector<std::uint32_t> expected(low.size(), 255);
                HitList found;
                const Tally listed = locate(x.coordinates(), second, found);
                for (const auto& [row, cell] : found.rowsAndCells) {
                    ++expected[static_cast<std::size_t>(cell)];
                }
                const Tally counted = locate(x.coordinates(), second, ByteCounts{low.data(), carried.data()});
                std::ranges::transform(carried, low, carried.begin(),
                                       [](std::uint32_t high, std::uint8_t rest) { return 256 * high + rest; });
                RC_ASSERT(std::equal(expected.begin(), expected.end() - spareCells, carried.begin()));
                RC_ASSERT(counted.inside == listed.inside && counted.null == listed.null);
            },
            40);
    }

    void axesAtTheLimitOfFixedPointAgreeToo() {
        checkProperty(
            [] {
                const DrawnAxis x(200, {Ruler::mostFixedPointBins, Ruler::mostFixedPointBins + 1, 1'500'000});
                std::vector<double> numbers(200);
                numberBins(x.coordinates(), numbers.data());
                for (std::size_t row = 0; row < numbers.size(); ++row) {
                    RC_ASSERT(isSame(numbers[row], x.binOf(row)));
                }
            },
            10);
    }

    void binNumbersMarkOutsideAndNull() {
        checkProperty([] {
            std::vector<double> numbers(drawInteger(0, 300));
            const DrawnAxis x(numbers.size());
            numberBins(x.coordinates(), numbers.data());
            for (std::size_t row = 0; row < numbers.size(); ++row) {
                RC_ASSERT(isSame(numbers[row], x.binOf(row)));
            }
        });
    }
};

QTEST_GUILESS_MAIN(TestLocate)
#include "tst_locate.moc"
