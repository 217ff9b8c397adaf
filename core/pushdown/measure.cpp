#include "core/pushdown/measure.h"

#include "core/analysis/statistics/cell_statistics.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"

namespace milliard::pushdown {
namespace {

using Kind = Statistic::Kind;
using Aggregate = Output::Kind;

/// A typical value, about which squares keep their digits under a large offset. ClickHouse 18.16 has stable variances
/// of its own, but cannot send their states between shards.
double pivotOf(const Expression& value, Conversation& talk) {
    Select select{.conditions = {talk.sql().where(isKnown(value))}, .limit = 31};
    select.addPlain(talk.sql().real(value));
    std::vector<double> values;
    for (const Row& row : talk.rowsOf(select)) {
        if (std::isfinite(toDouble(row[0]))) {
            values.push_back(toDouble(row[0]));
        }
    }
    std::ranges::sort(values);
    return values.empty() ? 0 : values[values.size() / 2];
}

} // namespace

Measure::Measure(const Statistic& statistic, Conversation& talk, Select& select) : m_kind(statistic.kind) {
    // A group-by also counts text.
    if (m_kind != Kind::Count || statistic.weight) {
        CellStatistics::check(statistic, talk.table());
    }
    if (m_kind == Kind::Mad || (statistic.isRanked() && talk.isArchive())) {
        fail("{} cannot be found for each cell by the server of {}; copy the rows that you need", statistic.text(),
             talk.table().name);
    }
    SqlDialect& sql = talk.sql();
    std::vector<Expression> needs = statistic.arguments;
    if (m_kind == Kind::Quantile) {
        m_share = checkedShare(toDouble(compile(needs.back(), talk.table())->constant.value_or(Value())));
        needs.pop_back();
    }
    if (statistic.weight) {
        needs.push_back(*statistic.weight);
    }
    m_count = select.add({Aggregate::Count, {}, needs});
    m_weight = statistic.weight ? select.add({Aggregate::Sum, {sql.real(*statistic.weight)}, needs}) : m_count;
    if (m_kind == Kind::Count) {
        return;
    }

    const Expression& x = statistic.arguments[0];
    const bool isExtreme = m_kind == Kind::Min || m_kind == Kind::Max;
    if (const DataType type = talk.typeOf(x);
        (isExtreme || m_kind == Kind::Sum) && milliard::isExact(type) && !statistic.weight) {
        m_exactType = type == DataType::UInt64 ? type : DataType::Int64;
    }
    if (isExtreme) {
        m_values[0] = select.add(
            {m_kind == Kind::Min ? Aggregate::Min : Aggregate::Max, {isExact() ? sql.value(x) : sql.real(x)}, needs});
    } else if (isExact()) {
        m_values = {select.add({Aggregate::Sum, {sql.value(x)}, needs}),
                    select.add({Aggregate::Sum, {sql.real(x)}, needs})};
    } else if (statistic.isRanked()) {
        m_values = {select.add({Aggregate::BelowQuantile, {sql.real(x), sql.number(m_share)}, needs}),
                    select.add({Aggregate::AboveQuantile, {sql.real(x), sql.number(m_share)}, needs})};
    } else {
        addMoments(statistic, needs, talk, select);
    }
}

void Measure::addMoments(const Statistic& statistic, const std::vector<Expression>& needs, Conversation& talk,
                         Select& select) {
    SqlDialect& sql = talk.sql();
    const std::array values{statistic.arguments.front(), statistic.arguments.back()};
    std::array texts{sql.real(values[0]), sql.real(values[1])};
    const auto sumOf = [&](const std::string& term) {
        return select.add({Aggregate::Sum,
                           {statistic.weight ? fmt::format("({} * {})", term, sql.real(*statistic.weight)) : term},
                           needs});
    };
    if (m_kind != Kind::Sum && m_kind != Kind::Mean && m_kind != Kind::Vector) {
        for (const std::size_t side : {0, 1}) {
            m_extremes.at(2 * side) = select.add({Aggregate::Min, {texts.at(side)}, needs});
            m_extremes.at(2 * side + 1) = select.add({Aggregate::Max, {texts.at(side)}, needs});
            m_pivots.at(side) = side == 1 && values[1] == values[0] ? m_pivots[0] : pivotOf(values.at(side), talk);
            texts.at(side) = fmt::format("({} - {})", texts.at(side), sql.number(m_pivots.at(side)));
        }
        const auto productOf = [&](std::size_t a, std::size_t b) {
            return sumOf(fmt::format("({} * {})", texts.at(a), texts.at(b)));
        };
        m_products = {productOf(0, 0), productOf(1, 1), productOf(0, 1)};
    }
    m_values = {sumOf(texts[0]), sumOf(texts[1])};
}

JointMoments Measure::momentsIn(const Row& row) const {
    const double weight = toDouble(row[m_weight]);
    if (asCount(row[m_count]) == 0 || weight == 0) {
        return {};
    }
    const std::array means{toDouble(row[m_values[0]]) / weight, toDouble(row[m_values[1]]) / weight};
    const auto isFlat = [&](std::size_t side) {
        return toDouble(row[m_extremes.at(2 * side + 1)]) - toDouble(row[m_extremes.at(2 * side)]) == 0;
    };
    const auto scatter = [&](std::size_t product, std::size_t a, std::size_t b) {
        return !m_products || isFlat(a) || isFlat(b)
                   ? 0
                   : toDouble(row[m_products->at(product)]) - weight * means.at(a) * means.at(b);
    };
    return {{weight, m_pivots[0] + means[0], std::max(scatter(0, 0, 0), 0.0)},
            {weight, m_pivots[1] + means[1], std::max(scatter(1, 1, 1), 0.0)},
            scatter(2, 0, 1)};
}

Value Measure::valueIn(const Row& row) const {
    if (asCount(row[m_count]) == 0) {
        return m_kind == Kind::Count || hasMoments() ? Value(0.0) : Value();
    }
    if (!m_exactType) {
        const double real = realIn(row);
        return std::isnan(real) ? Value() : real;
    }
    // A sum that has wrapped around is far from that of the same values as floats.
    const Value& exact = row[m_values[0]];
    const bool hasWrapped = m_kind == Kind::Sum && !(std::abs(toDouble(exact) - toDouble(row[m_values[1]])) < 0x1p62);
    return hasWrapped ? row[m_values[1]] : asType(exact, *m_exactType);
}

double Measure::realIn(const Row& row) const {
    const double weight = toDouble(row[m_weight]);
    const double first = toDouble(row[m_values[0]]);
    switch (m_kind) {
    case Kind::Sum:
        return weight == 0 && first == 0 ? nullNumber : first;
    case Kind::Mean:
        return first / weight;
    case Kind::Min:
    case Kind::Max:
        return first;
    case Kind::Variance:
        return momentsIn(row).x.variance();
    case Kind::Deviation:
        return std::sqrt(momentsIn(row).x.variance());
    case Kind::Covariance:
        return momentsIn(row).covariance();
    case Kind::Correlation:
        return momentsIn(row).correlation();
    case Kind::Median:
    case Kind::Quantile: {
        const QuantilePlace place(m_share, static_cast<std::uint64_t>(asCount(row[m_count])));
        return place.between(first, place.fraction > 0 ? toDouble(row[m_values[1]]) : first);
    }
    default:
        return weight;
    }
}

} // namespace milliard::pushdown
