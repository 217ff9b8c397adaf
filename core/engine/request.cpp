#include "core/engine/request.h"

#include <nlohmann/json.hpp>

namespace milliard {
namespace {

using Json = nlohmann::json;

/// Writes requests as JSON, and notes the expressions that it meets.
class Serialiser {
public:
    Json operator()(const Query& query) {
        return {{"where", (*this)(query.where)}, {"request", std::visit(*this, query.request)}};
    }

    Json operator()(const Expression& expression) {
        expressions.push_back(expression);
        return expression.text();
    }

    template <class T>
    Json operator()(const std::optional<T>& value) {
        return value ? (*this)(*value) : Json();
    }

    template <class T>
    Json operator()(const std::vector<T>& values) {
        Json list = Json::array();
        for (const T& value : values) {
            list.push_back((*this)(value));
        }
        return list;
    }

    Json operator()(const EvenBins& b) {
        return {{"kind", "even"}, {"low", b.low}, {"high", b.high}, {"count", b.count}};
    }
    Json operator()(const LatticeBins& b) {
        return {{"kind", "lattice"}, {"level", b.level},          {"first", b.first},
                {"count", b.count},  {"quantum", b.quantum.step}, {"origin", b.quantum.origin}};
    }
    Json operator()(const RoundBins& b) {
        return {
            {"kind", "round"}, {"digit", b.digit}, {"exponent", b.exponent}, {"first", b.first}, {"count", b.count}};
    }
    Json operator()(const IntegerBins& b) {
        return {{"kind", "integer"}, {"first", b.first}, {"width", b.width}, {"count", b.count}};
    }
    Json operator()(const CategoryBins& b) { return {{"kind", "category"}, {"names", b.names}}; }

    Json operator()(const Axis& axis) {
        return {{"expression", (*this)(axis.expression)}, {"bins", std::visit(*this, axis.bins)}};
    }
    Json operator()(const Statistic& s) {
        return {
            {"kind", Statistic::nameOf(s.kind)}, {"arguments", (*this)(s.arguments)}, {"weight", (*this)(s.weight)}};
    }

    Json operator()(const GridRequest& r) {
        return {{"kind", "grid"}, {"axes", (*this)(r.axes)}, {"statistics", (*this)(r.statistics)}};
    }
    Json operator()(const SummaryRequest& r) { return {{"kind", "summary"}, {"expressions", (*this)(r.expressions)}}; }
    Json operator()(const CategoriesRequest& r) {
        return {{"kind", "categories"}, {"expression", (*this)(r.expression)}};
    }
    Json operator()(const NearestRequest& r) {
        return {{"kind", "nearest"},
                {"x", (*this)(r.x)},
                {"y", (*this)(r.y)},
                {"place", {r.place.x, r.place.y}},
                {"reach", {r.reach.x, r.reach.y}}};
    }
    Json operator()(const ChecksumRequest& r) {
        return {{"kind", "checksum"}, {"expressions", (*this)(r.expressions)}};
    }
    Json operator()(const ProfileRequest& r) { return {{"kind", "profile"}, {"expression", (*this)(r.expression)}}; }
    Json operator()(const RowsRequest& r) {
        return {{"kind", "rows"}, {"expressions", (*this)(r.expressions)}, {"first", r.first}, {"limit", r.limit}};
    }

    Json operator()(const QuantilesRequest& r) {
        return {
            {"kind", "quantiles"}, {"expression", (*this)(r.expression)}, {"shares", r.shares}, {"mad", r.wantsMad}};
    }
    Json operator()(const FitRequest& r) {
        return {{"kind", "fit"},
                {"x", (*this)(r.x)},
                {"y", (*this)(r.y)},
                {"error", (*this)(r.error)},
                {"degree", r.degree}};
    }
    Json operator()(const SketchRequest& r) { return {{"kind", "sketch"}, {"expressions", (*this)(r.expressions)}}; }
    Json operator()(const SortKey& key) {
        return {{"expression", (*this)(key.expression)}, {"descending", key.isDescending}};
    }
    Json operator()(const PageRequest& r) {
        return {{"kind", "page"},
                {"expressions", (*this)(r.expressions)},
                {"order", (*this)(r.order)},
                {"first", r.first},
                {"count", r.count},
                {"located", r.located ? Json(*r.located) : Json()}};
    }
    Json operator()(const SampleRequest& r) {
        return {{"kind", "sample"}, {"expressions", (*this)(r.expressions)}, {"count", r.count}};
    }
    Json operator()(const Interval& range) { return {range.low, range.high}; }
    Json operator()(const TalliesRequest& r) {
        return {{"kind", "tallies"},
                {"expressions", (*this)(r.expressions)},
                {"cores", (*this)(r.cores)},
                {"condition", (*this)(r.condition)}};
    }
    Json operator()(const FindRequest& r) {
        return {{"kind", "find"}, {"expression", (*this)(r.expression)}, {"value", (*this)(r.value)}};
    }
    Json operator()(const SkyIndexRequest& r) {
        return {{"kind", "sky index"},
                {"longitude", (*this)(r.position.longitude)},
                {"latitude", (*this)(r.position.latitude)}};
    }

    /// How it is planned does not change its groups.
    Json operator()(const AggregateRequest& r) {
        return {{"kind", "aggregate"},
                {"groupings", (*this)(r.groupings)},
                {"statistics", (*this)(r.statistics)},
                {"most groups", r.mostGroups}};
    }

    bool uses(const ColumnInfo& column) const {
        return std::ranges::any_of(expressions,
                                   [&](const Expression& expression) { return expression.mentions(column.name); });
    }

    std::vector<Expression> expressions;
};

} // namespace

std::string Query::serialised() const {
    return Serialiser()(*this).dump(-1, ' ', false, Json::error_handler_t::replace);
}

Digest Query::key() const {
    Serialiser serialiser;
    // CBOR keeps text that is not valid UTF-8 apart, as JSON cannot.
    std::string bytes;
    Json::to_cbor(serialiser(*this), bytes);
    Digest key = table->identity().with(table->info().rows).with(std::string_view(bytes));
    for (const ColumnInfo& column : table->info().columns) {
        if (column.revision != 0 && serialiser.uses(column)) {
            key = key.with(std::string_view(column.name)).with(column.revision);
        }
    }
    return key;
}

std::vector<std::size_t> Query::columns() const {
    Serialiser serialiser;
    serialiser(*this);
    std::vector<std::size_t> used;
    for (std::size_t index = 0; index < table->info().columns.size(); ++index) {
        if (serialiser.uses(table->info().columns[index])) {
            used.push_back(index);
        }
    }
    return used;
}

} // namespace milliard
