#include "core/binning/grid.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <array>

namespace milliard {
namespace {

constexpr std::array<std::string_view, 12> kindNames{"count", "sum", "mean", "min",    "max",      "var",
                                                     "std",   "cov", "corr", "median", "quantile", "mad"};

} // namespace

Statistic Statistic::parse(std::string_view text) {
    // SQL's spellings are taken too.
    const Expression call = Expression::parse(equalIgnoringCase(trimmed(text), "count(*)") ? "count" : text);
    if (equalIgnoringCase(call.name(), "avg")) {
        return {Kind::Mean, call.arguments()};
    }
    if (call.isCallOf("nulls", 1)) {
        return {Kind::Sum, {Expression::call("is null", call.arguments())}};
    }
    const auto* const name = std::ranges::find(kindNames, lowered(call.name()));
    if (name == kindNames.end()) {
        throw ExpressionError(fmt::format("the statistic must be one of {}, nulls", fmt::join(kindNames, ", ")),
                              call.position());
    }
    return {static_cast<Kind>(name - kindNames.begin()), call.arguments()};
}

std::string_view Statistic::nameOf(Kind kind) {
    return kind == Kind::Tensor   ? "tensor"
           : kind == Kind::Vector ? "vector"
                                  : kindNames.at(static_cast<std::size_t>(kind));
}

std::string Statistic::text() const {
    const std::string name(nameOf(kind));
    return (arguments.empty() ? name : Expression::call(name, arguments).text()) +
           (weight ? " weighted by " + weight->text() : "");
}

} // namespace milliard
