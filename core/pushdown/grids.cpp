#include "core/base/text.h"
#include "core/pushdown/answers.h"
#include "core/pushdown/measure.h"
#include "core/pushdown/placing.h"
#include "core/query/meaning/plan.h"
#include "core/sky/healpix.h"

#include <fmt/format.h>

namespace milliard::pushdown {
namespace {

/// One number for each row that tells its cell, since a server groups by one key much faster than by two.
struct CellKey {
    std::string isInside;
    std::string number;
    /// The numbers are below it.
    std::int64_t end = 0;
    /// Nothing for a number that is outside after all.
    std::function<std::optional<std::size_t>(std::int64_t)> cellOf;
    /// A row is null if one of these is.
    std::vector<Expression> values;
    /// It is still to be taken from the number.
    std::int64_t first = 0;
};

CellKey keyOfAxes(const std::vector<Axis>& axes, LastEdge lastEdge, Conversation& talk) {
    CellKey key{.end = 1};
    std::vector<std::string> tests;
    std::vector<std::string> terms;
    std::vector<std::pair<std::int64_t, std::int64_t>> placesAndBins;
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
        const Placing placing = placingOf(*axis, lastEdge, talk);
        // Past two axes, the offsets together might be more than an archive's doubles hold exactly.
        const bool subtractsAtOnce = axes.size() > 2 && placing.first != 0;
        const std::string bin = subtractsAtOnce ? fmt::format("({} - ({}))", placing.bin, placing.first) : placing.bin;
        key.first += subtractsAtOnce ? 0 : placing.first * key.end;
        tests.push_back(placing.isInside);
        terms.push_back(key.end == 1 ? bin : fmt::format("{} * {}", bin, key.end));
        placesAndBins.emplace_back(placing.places, binCount(axis->bins));
        key.end *= placing.places;
        key.values.push_back(axis->expression);
    }
    key.isInside = fmt::format("({})", fmt::join(tests, " AND "));
    key.number = fmt::format("({})", fmt::join(terms, " + "));
    key.cellOf = [placesAndBins](std::int64_t number) {
        std::int64_t cell = 0;
        std::int64_t stride = 1;
        for (const auto& [places, bins] : placesAndBins) {
            cell += std::min(number % places, bins - 1) * stride;
            number /= places;
            stride *= bins;
        }
        return std::optional(static_cast<std::size_t>(cell));
    };
    return key;
}

/// ADQL cannot say where a position lies on the sheet, but many archives can number its HEALPix cell.
std::optional<CellKey> keyOfSky(const std::vector<Axis>& axes, Conversation& talk) {
    const auto* x = std::get_if<LatticeBins>(&axes.front().bins);
    const auto* y = std::get_if<LatticeBins>(&axes.back().bins);
    const std::vector<Expression>& position = axes.front().expression.arguments();
    if (axes.size() != 2 || !axes[0].expression.isCallOf("healpix_x", 2) ||
        axes[1].expression != Expression::call("healpix_y", position) || x == nullptr || y == nullptr ||
        x->level != y->level || x->level > 0 || x->level < -healpix::finestOrder) {
        return std::nullopt;
    }
    const int order = -x->level;
    const Box box{{x->edge(0), x->edge(x->count)}, {y->edge(0), y->edge(y->count)}};
    std::vector<Expression> cones;
    bool isNarrow = true;
    for (const Cap& cap : healpix::capsOver(box)) {
        const SkyPosition centre = skyPosition(cap.centre);
        isNarrow &= cap.radius < 30 * degree;
        cones.push_back(adql::filledIn("separation(a, b, c, d) <= e",
                                       std::array{position[0], position[1], Expression::literal(centre.longitude),
                                                  Expression::literal(centre.latitude),
                                                  Expression::literal(1.01 * cap.radius / degree)}));
    }
    const Expression isNear = isNarrow && !cones.empty() ? adql::connected("or", cones)
                                                         : adql::filledIn("a is not null and b is not null", position);
    const auto cellOf = [order, x = *x, y = *y](std::int64_t number) {
        const Point place =
            healpix::sheetPlaceOf(static_cast<std::uint64_t>(number) << (2 * (healpix::finestOrder - order)));
        const std::int64_t across = static_cast<std::int64_t>(std::ldexp(place.x, order)) - x.first;
        const std::int64_t up = static_cast<std::int64_t>(std::ldexp(place.y, order)) - y.first;
        const bool isInside = across >= 0 && across < x.count && up >= 0 && up < y.count;
        return isInside ? std::optional(static_cast<std::size_t>(across * y.count + up)) : std::nullopt;
    };
    const Expression cell =
        Expression::call("healpix", {Expression::literal(std::int64_t{order}), position[0], position[1]});
    return CellKey{talk.sql().where(isNear), talk.sql().value(cell), healpix::cellCount(order), cellOf, position};
}

std::size_t countCells(const std::vector<Axis>& axes) {
    double cells = 1;
    for (const Axis& axis : axes) {
        cells *= static_cast<double>(std::max<std::int64_t>(binCount(axis.bins), 0));
    }
    if (axes.empty() || axes.size() > limits::gridAxes || cells < 1 || cells > limits::gridCells) {
        fail("a grid needs 1 to {} axes and 1 to {} cells", limits::gridAxes, withCommas(limits::gridCells));
    }
    return static_cast<std::size_t>(cells);
}

/// -1 for what is no whole number.
std::vector<std::int64_t> wholesIn(const Chunk& column) {
    std::vector<std::int64_t> wholes(column.size, -1);
    visitType(column.type, [&]<class T>(T) {
        if constexpr (std::is_arithmetic_v<T>) {
            for (std::size_t row = 0; row < column.size; ++row) {
                const auto value = +column.values<T>()[row];
                const bool isNull = column.nulls != nullptr && column.nulls[row] != 0;
                if (!isNull && std::abs(static_cast<double>(value)) < 0x1p63) {
                    wholes[row] = static_cast<std::int64_t>(value);
                }
            }
        }
    });
    return wholes;
}

class GridReader {
public:
    GridReader(const GridRequest& request, Conversation& talk) : m_talk(talk), m_cells(countCells(request.axes)) {
        m_areCounts = std::ranges::all_of(request.statistics, &Statistic::isPlainCount);
        const bool fillsShortKey = m_cells > shortKeys - 1024 && m_cells <= shortKeys;
        const bool mayWeigh = m_areCounts && fillsShortKey && !talk.isArchive() && !talk.isFiltered() &&
                              talk.table().rows < nullWeight / 2;
        // Counts of two groups add up here, but other statistics need all the rows of a cell in one group.
        const LastEdge lastEdge = m_areCounts && !mayWeigh ? LastEdge::PastLastBin : LastEdge::InLastBin;
        std::optional<CellKey> ofSky = talk.isArchive() ? keyOfSky(request.axes, talk) : std::nullopt;
        m_key = ofSky ? std::move(*ofSky) : keyOfAxes(request.axes, lastEdge, talk);
        m_way = talk.isArchive() || talk.recallKnown(m_key.values) ? Way::OnlyInside
                : mayWeigh                                         ? Way::Weights
                                                                   : Way::SpareCells;
        std::ranges::transform(request.axes, std::back_inserter(m_grid.axes), &Axis::bins);
        m_select.outputs = {{}, {Output::Kind::Count}};
        for (const Statistic& statistic : request.statistics) {
            const Measure& measure = m_measures.emplace_back(statistic, talk, m_select);
            const bool isCount = statistic.kind == Statistic::Kind::Count || measure.hasMoments();
            m_grid.layers.push_back({std::vector(m_cells, isCount ? 0 : nullNumber),
                                     std::vector<Value>(measure.isExact() ? m_cells : 0),
                                     std::vector<JointMoments>(measure.hasMoments() ? m_cells : 0)});
        }
    }

    Grid read() {
        addKey();
        m_talk.run(m_select, [&](std::size_t rows, std::span<const Chunk> columns) {
            const std::vector<std::int64_t> numbers = wholesIn(columns[0]);
            const std::vector<std::int64_t> counts = wholesIn(columns[1]);
            Row values(m_areCounts ? 0 : columns.size());
            for (std::size_t row = 0; row < rows; ++row) {
                std::ranges::transform(columns.first(values.size()), values.begin(),
                                       [row](const Chunk& column) { return valueAt(column, row); });
                take(numbers[row], counts[row], values);
            }
        });

        if (m_way == Way::OnlyInside) {
            const std::int64_t known = m_talk.countKnown(m_key.values);
            m_grid.outside = known - m_grid.inside;
            m_grid.null = m_talk.countKnown({}) - known;
        } else if (m_way == Way::Weights) {
            m_grid.outside = m_talk.table().rows - m_grid.inside - m_grid.null;
        }
        if (m_grid.outside < 0 || m_grid.null < 0) {
            fail("{} has changed since it was opened; open it again", m_talk.table().name);
        }
        m_talk.rememberKnown(m_key.values, m_grid.inside + m_grid.outside);
        m_talk.rememberKnown({}, m_grid.inside + m_grid.outside + m_grid.null);
        return std::move(m_grid);
    }

private:
    /// Of accounting for the rows that are in no cell.
    enum class Way : std::uint8_t {
        /// They are counted once for all grids of these axes, and the server leaves them out, perhaps by an index.
        OnlyInside,
        /// Those that are outside and those that are null have the two numbers past the cells.
        SpareCells,
        /// ClickHouse needs no hash for a key of 16 bits, which 256 × 256 cells use up. So such rows go to any cell,
        /// where one that is outside weighs nothing, and a null more than all the others together.
        Weights
    };
    static constexpr std::size_t shortKeys = 1 << 16;
    static constexpr std::int64_t nullWeight = std::int64_t{1} << 32;

    void addKey() {
        SqlDialect& sql = m_talk.sql();
        const auto most = static_cast<double>(m_key.end + (m_way == Way::SpareCells ? 1 : -1));
        // A key of 16 bits wraps around, so its offset can wait for the reply.
        const bool isShifted = m_key.first != 0 && m_way != Way::Weights;
        const std::string number = isShifted ? fmt::format("({} - ({}))", m_key.number, m_key.first) : m_key.number;
        std::vector<std::string>& key =
            m_select.outputs[0].arguments = {sql.wholeKey(number, m_way == Way::Weights ? shortKeys - 1 : most)};
        if (m_way == Way::OnlyInside) {
            m_select.conditions = {m_key.isInside};
            return;
        }
        std::vector<Expression> nulls(m_key.values.size());
        std::ranges::transform(m_key.values, nulls.begin(),
                               [](const Expression& value) { return Expression::call("is null", {value}); });
        const std::string isNull = sql.where(adql::connected("or", nulls));
        if (m_way == Way::Weights) {
            m_select.outputs[1] = {Output::Kind::Sum,
                                   {fmt::format("{} + {} * {}", m_key.isInside, isNull, nullWeight)}};
        } else {
            key = {fmt::format("if({}, {}, {})", m_key.isInside, key[0],
                               sql.wholeKey(fmt::format("{} + {}", m_key.end, isNull), most))};
        }
    }

    /// `row` is empty for plain counts.
    void take(std::int64_t number, std::int64_t count, const Row& row) {
        if (m_way == Way::Weights) {
            number = static_cast<std::uint16_t>(number - m_key.first);
            m_grid.null += count / nullWeight;
            count %= nullWeight;
        }
        if (count == 0) {
            return;
        }
        if (count < 0 || number < 0 || number >= m_key.end + (m_way == Way::SpareCells ? 2 : 0)) {
            fail("the server of {} sent a cell or a count that the grid cannot have", m_talk.table().name);
        }
        const std::optional<std::size_t> cell = number < m_key.end ? m_key.cellOf(number) : std::nullopt;
        (cell ? m_grid.inside : number > m_key.end ? m_grid.null : m_grid.outside) += count;
        for (std::size_t index = 0; cell && index < m_measures.size(); ++index) {
            GridLayer& layer = m_grid.layers[index];
            const Measure& measure = m_measures[index];
            if (m_areCounts) {
                layer.values[*cell] += static_cast<double>(count);
            } else if (measure.isExact()) {
                layer.values[*cell] = toDouble(layer.integers[*cell] = measure.valueIn(row));
            } else {
                layer.values[*cell] = toDouble(measure.valueIn(row));
            }
            if (measure.hasMoments()) {
                layer.moments[*cell] = measure.momentsIn(row);
            }
        }
    }

    Conversation& m_talk;
    std::size_t m_cells;
    CellKey m_key;
    Select m_select;
    std::vector<Measure> m_measures;
    bool m_areCounts = false;
    Way m_way = Way::SpareCells;
    Grid m_grid;
};

} // namespace

Grid answer(const GridRequest& request, Conversation& talk) {
    return GridReader(request, talk).read();
}

} // namespace milliard::pushdown
