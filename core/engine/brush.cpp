#include "core/engine/brush.h"

#include "core/select/region.h"

#include <algorithm>
#include <cmath>

namespace milliard {
namespace {

std::optional<Region> brushedRange(const Expression& condition) {
    const std::optional<Region> region = condition.isCallOf("and", 2) ? Region::recognise(condition) : std::nullopt;
    // A region's limits are doubles, to which a long integer would have been rounded.
    const auto isExact = [](const Expression& comparison) {
        const Value& limit = comparison.arguments()[1].value();
        return std::holds_alternative<double>(limit) || std::abs(toDouble(limit)) < 0x1p53;
    };
    const bool isRange = region && region->shape() == Region::Shape::Range;
    return isRange && std::ranges::all_of(condition.arguments(), isExact) ? region : std::nullopt;
}

bool listsTexts(const Expression& condition) {
    const auto isText = [](const Expression& member) { return std::holds_alternative<std::string>(member.value()); };
    return condition.kind() == Expression::Kind::Call && condition.name() == "in" && condition.arguments().size() > 1 &&
           std::ranges::all_of(std::span(condition.arguments()).subspan(1), isText);
}

void listTerms(const Expression& condition, std::vector<Expression>& terms) {
    if (condition.isCallOf("is true", 1) || (condition.isCallOf("and", 2) && !brushedRange(condition))) {
        for (const Expression& part : condition.arguments()) {
            listTerms(part, terms);
        }
    } else {
        terms.push_back(condition);
    }
}

/// As a balanced tree, which is no deeper than the filter that they came from.
Expression conjunctionOf(std::span<const Expression> terms) {
    const std::size_t half = terms.size() / 2;
    return half == 0 ? terms[0]
                     : Expression::call("and", {conjunctionOf(terms.first(half)), conjunctionOf(terms.subspan(half))});
}

/// The number of the edge that parts the rows as `place` does.
std::optional<std::int64_t> edgeAt(const Bins& bars, double place) {
    if (std::holds_alternative<IntegerBins>(bars)) {
        // Beyond this, neither a limit nor an edge need be a double.
        constexpr double exactBelow = 0x1p50;
        if (std::max(-edgeOf(bars, 0), edgeOf(bars, binCount(bars))) >= exactBelow) {
            return std::nullopt;
        }
        place = std::ceil(place) - 0.5;
    } else if (!std::holds_alternative<RoundBins>(bars)) {
        return std::nullopt;
    }
    const std::int64_t edge = binAt(bars, place);
    return edge >= 0 && edgeOf(bars, edge) == place ? std::optional(edge) : std::nullopt;
}

} // namespace

std::vector<Brush> Brush::allIn(const Expression& filter) {
    constexpr std::size_t mostBrushes = 8;
    std::vector<Expression> terms;
    listTerms(filter, terms);

    std::vector<Brush> brushes;
    for (auto term = terms.rbegin(); term != terms.rend() && brushes.size() < mostBrushes; ++term) {
        if (const std::optional<Region> range = brushedRange(*term); range || listsTexts(*term)) {
            std::vector<Expression> others = terms;
            others.erase(others.begin() + (terms.rend() - term - 1));
            brushes.push_back({*term, range ? range->x() : term->arguments()[0],
                               others.empty() ? std::nullopt : std::optional(conjunctionOf(others))});
        }
    }
    return brushes;
}

std::optional<std::vector<BarRun>> Brush::barsAmong(const Bins& bars) const {
    if (const std::optional<Region> range = brushedRange(condition)) {
        const std::optional<std::int64_t> first = edgeAt(bars, range->bounds().x.low);
        const std::optional<std::int64_t> end = edgeAt(bars, range->bounds().x.high);
        return first && end ? std::optional(std::vector<BarRun>{{*first, *end}}) : std::nullopt;
    }

    const auto* categories = std::get_if<CategoryBins>(&bars);
    if (categories == nullptr) {
        return std::nullopt;
    }
    std::vector<bool> isPicked(categories->names.size());
    for (const Expression& member : std::span(condition.arguments()).subspan(1)) {
        const auto name = std::ranges::find(categories->names, std::get<std::string>(member.value()));
        if (name == categories->names.end()) {
            return std::nullopt;
        }
        isPicked[name - categories->names.begin()] = true;
    }
    std::vector<BarRun> runs;
    for (std::int64_t bar = 0; bar < std::ssize(isPicked); ++bar) {
        if (isPicked[bar] && (runs.empty() || runs.back().end < bar)) {
            runs.push_back({bar, bar + 1});
        } else if (isPicked[bar]) {
            ++runs.back().end;
        }
    }
    return runs;
}

} // namespace milliard
