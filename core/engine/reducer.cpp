#include "core/engine/reducer.h"

#include "core/aggregate/aggregator.h"
#include "core/analysis/statistics/tally_builder.h"
#include "core/analysis/summary_builder.h"
#include "core/base/overloaded.h"
#include "core/binning/grid_builder.h"

namespace milliard {

Reducer Reducer::of(const Request& request, const TableInfo& table, std::size_t workers) {
    const auto with = [&]<class Builder>(std::type_identity<Builder>, const auto& held) {
        const auto builder = std::make_shared<Builder>(held, table, workers);
        return Reducer{[builder](Frame& frame, std::size_t worker) { builder->add(frame, worker); },
                       [builder](double scale) { return Result(builder->result(scale)); }};
    };
    return std::visit(
        Overloaded{[&](const GridRequest& held) { return with(std::type_identity<GridBuilder>(), held); },
                   [&](const SummaryRequest& held) { return with(std::type_identity<SummaryBuilder>(), held); },
                   [&](const CategoriesRequest& held) { return with(std::type_identity<CategoriesBuilder>(), held); },
                   [&](const NearestRequest& held) { return with(std::type_identity<NearestBuilder>(), held); },
                   [&](const ChecksumRequest& held) { return with(std::type_identity<ChecksumBuilder>(), held); },
                   [&](const AggregateRequest& held) { return with(std::type_identity<Aggregator>(), held); },
                   [&](const TalliesRequest& held) { return with(std::type_identity<TallyBuilder>(), held); },
                   [](const auto&) -> Reducer { throw std::logic_error("this request needs its rows in order"); }},
        request);
}

std::size_t bytesOf(const Grid& grid) {
    std::size_t bytes = 0;
    for (const GridLayer& layer : grid.layers) {
        bytes += std::span(layer.values).size_bytes() + std::span(layer.integers).size_bytes() +
                 std::span(layer.moments).size_bytes();
    }
    return bytes;
}

} // namespace milliard
