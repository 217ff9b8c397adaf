// Exact quantiles, by histograms that narrow in on each rank, so that the server need neither sort nor hold the values.

#include "core/expr/conversion.h"
#include "core/pushdown/answers.h"
#include "core/query/meaning/plan.h"

#include <map>

namespace milliard::pushdown {
namespace {

/// The values from `low` to `high`, both of which occur.
struct Stretch {
    Value low;
    Value high;
    std::uint64_t count = 0;
};

class RankFinder {
public:
    RankFinder(Expression value, Conversation& talk)
        : m_value(std::move(value)), m_talk(talk), m_type(talk.typeOf(m_value)) {
        const std::vector<Stretch> all = stretches({.conditions = {talk.sql().where(isKnown(m_value))}});
        m_all = all.empty() ? Stretch() : all[0];
    }

    Value quantile(double share) {
        if (m_all.count == 0) {
            return {};
        }
        const QuantilePlace place(share, m_all.count);
        const Value low = valueAt(place.lowRank);
        const Value high = valueAt(place.highRank);
        const double between = place.between(toDouble(low), toDouble(high));
        return low == high ? low : std::isnan(between) ? Value() : between;
    }

private:
    Value valueAt(std::uint64_t rank) {
        Stretch stretch = m_all;
        while (stretch.low != stretch.high) {
            for (const Stretch& part : partsOf(stretch)) {
                stretch = part;
                if (rank < part.count) {
                    break;
                }
                rank -= part.count;
            }
        }
        return stretch.low;
    }

    const std::vector<Stretch>& partsOf(const Stretch& whole) {
        std::vector<Stretch>& parts = m_parts[{whole.low, whole.high}];
        if (!parts.empty()) {
            return parts;
        }
        SqlDialect& sql = m_talk.sql();
        const std::array values{m_value, Expression::literal(whole.low), Expression::literal(whole.high)};
        const auto rowsWhere = [&](std::string_view test) {
            return Select{.conditions = {sql.where(adql::filledIn(test, values))}};
        };
        constexpr double bins = 4096;
        const double low = toDouble(whole.low);
        const double high = toDouble(whole.high);
        const double width = high / bins - low / bins;
        if (std::isinf(width)) {
            // An infinite end is taken off first.
            parts = stretches(rowsWhere(std::isinf(low) ? "a = b" : "a >= b and a < c"));
            std::ranges::copy(stretches(rowsWhere(std::isinf(low) ? "a > b and a <= c" : "a = c")),
                              std::back_inserter(parts));
        } else {
            const bool areFew = static_cast<double>(whole.count) <= bins || width < 1e-300 ||
                                width <= std::max(std::abs(low), std::abs(high)) * 0x1p-50;
            Select select = rowsWhere("a >= b and a <= c");
            select.addPlain(areFew ? sql.value(m_value)
                                   : fmt::format("floor({} / {})", sql.real(m_value), sql.number(width)));
            parts = stretches(select);
        }
        std::uint64_t count = 0;
        for (const Stretch& part : parts) {
            count += part.count;
        }
        if (count != whole.count || parts.size() < 2) {
            fail("the values of {} have changed while their quantiles were being found", m_value.text());
        }
        return parts;
    }

    /// Rising.
    std::vector<Stretch> stretches(Select select) {
        const std::string value = isExact(m_type) ? m_talk.sql().value(m_value) : m_talk.sql().real(m_value);
        const std::size_t low = select.add({Output::Kind::Min, {value}});
        const std::size_t high = select.add({Output::Kind::Max, {value}});
        const std::size_t count = select.add({Output::Kind::Count});
        std::vector<Stretch> found;
        for (const Row& row : m_talk.rowsOf(select)) {
            if (const auto rows = static_cast<std::uint64_t>(asCount(row[count])); rows > 0) {
                const DataType type = m_type == DataType::Bool ? DataType::Int64 : m_type;
                found.push_back({asType(row[low], type), asType(row[high], type), rows});
            }
        }
        std::ranges::sort(found, {}, &Stretch::low);
        return found;
    }

    Expression m_value;
    Conversation& m_talk;
    DataType m_type;
    Stretch m_all;
    std::map<std::pair<Value, Value>, std::vector<Stretch>> m_parts;
};

} // namespace

Quantiles answer(const QuantilesRequest& request, Conversation& talk) {
    if (request.shares.size() > limits::quantiles) {
        fail("at most {} quantiles can be found at once", limits::quantiles);
    }
    std::ranges::for_each(request.shares, checkedShare);
    RankFinder finder(request.expression, talk);
    Quantiles found;
    for (const double share : request.shares) {
        found.values.push_back(finder.quantile(share));
    }
    if (const double median = request.wantsMad ? toDouble(finder.quantile(0.5)) : nullNumber; std::isfinite(median)) {
        const Expression distance =
            adql::filledIn("abs(a - b)", std::array{request.expression, Expression::literal(median)});
        found.mad = toDouble(RankFinder(distance, talk).quantile(0.5));
    }
    return found;
}

} // namespace milliard::pushdown
