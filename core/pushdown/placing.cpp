#include "core/pushdown/placing.h"

#include "core/base/overloaded.h"
#include "core/binning/compiled_axis.h"
#include "core/query/meaning/plan.h"

namespace milliard::pushdown {
namespace {

Placing amongNames(const Expression& text, const CategoryBins& bins, SqlDialect& sql) {
    std::vector<Expression> arguments{text};
    std::ranges::transform(bins.names, std::back_inserter(arguments), Expression::literal);
    return {sql.where(Expression::call("in", arguments)), sql.placeAmong(text, bins.names), 0, std::ssize(bins.names)};
}

Placing amongIntegers(const Expression& integer, const IntegerBins& bins, SqlDialect& sql) {
    const __int128 last = bins.first + __int128{bins.width} * bins.count - 1;
    const Value end = last <= INT64_MAX ? Value(static_cast<std::int64_t>(last))
                                        : Value(static_cast<std::uint64_t>(std::min<__int128>(last, UINT64_MAX)));
    if (last - bins.first > INT64_MAX) {
        fail("the bins of {} span more than a server can subtract in 64 bits", integer.text());
    }
    const std::array values{integer, Expression::literal(bins.first), Expression::literal(end),
                            Expression::literal(bins.width)};
    return {sql.where(adql::filledIn("a >= b and a <= c", values)),
            sql.value(adql::filledIn(bins.width == 1 ? "a - b" : "div(a - b, d)", values)), 0, bins.count};
}

/// Doubles are IEEE's on every server, so each formula is the one in bins.cpp, operation for operation.
std::string edgeFormula(const Bins& bins, const std::string& index, SqlDialect& sql) {
    const auto n = [&](auto number) { return sql.number(static_cast<double>(number)); };
    if (const auto* even = std::get_if<EvenBins>(&bins)) {
        return fmt::format("({} + {} * {})", n(even->low), index,
                           n((even->high - even->low) / static_cast<double>(even->count)));
    }
    if (const auto* round = std::get_if<RoundBins>(&bins)) {
        return fmt::format("(({} + {}) * {} {} {})", n(round->first), index, n(round->digit),
                           round->exponent < 0 ? '/' : '*', n(std::pow(10.0, std::abs(round->exponent))));
    }
    const auto& lattice = std::get<LatticeBins>(bins);
    const Quantum& quantum = lattice.quantum;
    const std::string units = fmt::format("(({} + {}) * {})", n(lattice.first), index, n(std::exp2(lattice.level)));
    return quantum.step > 0 ? fmt::format("({} + ({} - {}) * {})", n(quantum.origin), units, n(0.5), n(quantum.step))
                            : units;
}

/// Veltkamp's splitting rounds a double to the 24 bits of a float32, with no cast.
std::string roundedToSingle(const std::string& value, SqlDialect& sql) {
    return fmt::format("({0} * {1} - ({0} * {1} - {0}))", value, sql.number(0x1p29 + 1));
}

/// Whether a formula that never falls gives each bin. It does if it steps up just at each edge.
template <class BinOf>
bool stepsAt(std::span<const double> edges, bool includesEnd, const BinOf& binOf) {
    for (std::size_t index = 0; index < edges.size(); ++index) {
        const double below = edges[index] == 0 ? -1e-300 : std::nextafter(edges[index], -HUGE_VAL);
        const auto bin = static_cast<double>(index);
        const bool isEnd = index + 1 == edges.size();
        if ((!isEnd && binOf(edges[index]) != bin) || (isEnd && includesEnd && binOf(edges[index]) > bin) ||
            (index > 0 && !(isEnd && includesEnd) && binOf(below) != bin - 1)) {
            return false;
        }
    }
    return true;
}

Placing amongEdges(const Axis& axis, Conversation& talk) {
    SqlDialect& sql = talk.sql();
    const bool includesEnd = std::holds_alternative<EvenBins>(axis.bins);
    const bool isRounded =
        std::holds_alternative<RoundBins>(axis.bins) && talk.typeOf(axis.expression) == DataType::Float32;
    const std::int64_t count = binCount(axis.bins);
    std::vector<double> edges;
    for (std::int64_t index = 0; index <= count; ++index) {
        edges.push_back(isRounded ? static_cast<float>(edgeOf(axis.bins, index)) : edgeOf(axis.bins, index));
    }
    const double low = edges.front();
    const double width = (edges.back() - low) / static_cast<double>(count);
    const std::string x = sql.real(axis.expression);
    Placing placing{.isInside = fmt::format("{0} >= {1} AND {0} {2} {3}", x, sql.number(low), includesEnd ? "<=" : "<",
                                            sql.number(edges.back())),
                    .places = count + (includesEnd ? 1 : 0)};

    // Where the edges happen to be multiples of the width, as on the lattice, one division is exact.
    const double first = std::round(low / width);
    if (std::abs(first) < 0x1p24 &&
        stepsAt(edges, includesEnd, [&](double value) { return std::floor(value / width) - first; })) {
        placing.first = static_cast<std::int64_t>(first);
        placing.bin = sql.floorOf(fmt::format("{} / {}", x, sql.number(width)), placing.first, placing.first + count);
        return placing;
    }

    // Otherwise the nearest edge is found roughly, and the value is compared with that.
    const double origin = low - width / 2;
    for (std::size_t index = 0; index < edges.size(); ++index) {
        if (!(std::abs((edges[index] - origin) * (1 / width) - 0.5 - static_cast<double>(index)) < 0.4)) {
            fail("the bins of {} are too narrow for the precision of its numbers", axis.expression.text());
        }
    }
    const std::string nearest =
        sql.floorOf(fmt::format("({} - {}) * {}", x, sql.number(origin), sql.number(1 / width)), 0, INT32_MAX);
    const std::string edge = edgeFormula(axis.bins, nearest, sql);
    placing.bin = sql.lessOneIfBelow(nearest, x, isRounded ? roundedToSingle(edge, sql) : edge, width);
    return placing;
}

} // namespace

Placing placingOf(const Axis& axis, LastEdge lastEdge, Conversation& talk) {
    compileAxis(axis, talk.table());
    Placing placing =
        std::visit(Overloaded{[&](const CategoryBins& bins) { return amongNames(axis.expression, bins, talk.sql()); },
                              [&](const IntegerBins& bins) { return amongIntegers(axis.expression, bins, talk.sql()); },
                              [&](const auto&) { return amongEdges(axis, talk); }},
                   axis.bins);
    if (lastEdge == LastEdge::InLastBin && placing.places > binCount(axis.bins)) {
        --placing.places;
        placing.bin = talk.sql().noFurtherThan(placing.bin, placing.first, placing.first + placing.places - 1);
    }
    return placing;
}

} // namespace milliard::pushdown
