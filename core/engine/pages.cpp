#include "core/engine/pages.h"

#include "core/analysis/order/row_sample.h"
#include "core/engine/local_snapshot.h"
#include "core/engine/row_indexes.h"
#include "core/engine/workshop.h"
#include "core/expr/compile.h"

#include <numeric>

namespace milliard {
namespace {

/// Cuts the request's places down to those that there are, and returns their number.
std::size_t fit(Page& page, const PageRequest& request, std::int64_t total) {
    page.total = total;
    page.first = std::clamp<std::int64_t>(request.first, 0, total);
    return static_cast<std::size_t>(std::clamp<std::int64_t>(request.count, 0, total - page.first));
}

void listAll(Page& page, const PageRequest& request, std::int64_t rows) {
    page.rows.resize(fit(page, request, rows));
    std::iota(page.rows.begin(), page.rows.end(), page.first);
    page.place = request.located;
}

void listSorted(Page& page, const PageRequest& request, const SortedIndex& index) {
    // Turning round all but the nulls is its own inverse.
    const auto turned = [turnedRows = request.order->isDescending ? index.firstNull() : 0](std::int64_t place) {
        return place < turnedRows ? turnedRows - 1 - place : place;
    };
    page.rows.resize(fit(page, request, index.size()));
    for (std::int64_t place = page.first; std::uint64_t& row : page.rows) {
        row = static_cast<std::uint64_t>(index.rowAt(turned(place++)));
    }
    if (const std::int64_t place = request.located ? index.placeOf(*request.located) : index.size();
        place < index.size() && index.rowAt(place) == request.located) {
        page.place = turned(place);
    }
}

/// How many of the rows lie before each block, and then how many there are.
using Starts = std::vector<std::int64_t>;

std::shared_ptr<const Starts> startsOf(Workshop& shop, const ChosenRows& rows, const Progress& progress) {
    const Digest key = rows.table->fingerprint.with("starts").with(rows.info().rows).with(rows.filter.condition->key);
    if (auto known = shop.cache.find<const Starts>(key)) {
        return known;
    }
    const auto starts = std::make_shared<Starts>(shop.tuning.shape.blocksIn(rows.info().rows) + 1);
    rows.scan(shop.resources(), progress, [&](const Frame& frame, std::size_t) {
        (*starts)[shop.tuning.shape.blockOf(frame.range().first) + 1] += static_cast<std::int64_t>(frame.size());
    });
    std::partial_sum(starts->begin(), starts->end(), starts->begin());
    shop.cache.insert(key, starts, std::span(*starts).size_bytes());
    return starts;
}

void listChosen(Page& page, const PageRequest& request, const ChosenRows& rows, const Starts& starts, ScanShape shape) {
    Frame frame(*rows.table);
    const auto membersOf = [&](std::size_t block) {
        std::vector<std::uint64_t> members;
        const std::int64_t first = static_cast<std::int64_t>(block) * shape.blockRows();
        BlockWalk(rows.filter, shape,
                  {first, static_cast<std::size_t>(std::min(shape.blockRows(), rows.info().rows - first))})
            .run(frame, [&](const Frame& chosen) {
                for (std::size_t index = 0; index < chosen.size(); ++index) {
                    members.push_back(static_cast<std::uint64_t>(chosen.rowAt(index)));
                }
            });
        return members;
    };
    for (const std::size_t count = fit(page, request, starts.back()); page.rows.size() < count;) {
        const std::int64_t place = page.first + std::ssize(page.rows);
        const auto block = static_cast<std::size_t>(std::ranges::upper_bound(starts, place) - starts.begin() - 1);
        const std::vector<std::uint64_t> members = membersOf(block);
        if (std::ssize(members) != starts[block + 1] - starts[block]) {
            fail("the table has changed while it was being read");
        }
        const auto rest = std::span(members).subspan(static_cast<std::size_t>(place - starts[block]));
        std::copy_n(rest.begin(), std::min(rest.size(), count - page.rows.size()), std::back_inserter(page.rows));
    }
    if (request.located) {
        const std::vector<std::uint64_t> members = membersOf(shape.blockOf(*request.located));
        if (const auto found = std::ranges::find(members, *request.located); found != members.end()) {
            page.place = starts[shape.blockOf(*request.located)] + (found - members.begin());
        }
    }
}

void readValues(Page& page, const std::vector<Expression>& expressions, const Table& table, const Progress& progress) {
    Gather gather;
    gather.aimAt(page.rows, table);
    page.values.rows = page.rows.size();
    page.values.storage.resize(expressions.size());
    for (const Expression& expression : expressions) {
        progress.throwIfCancelled();
        page.values.columns.push_back(
            gather.read(*compile(expression, table.info), page.values.storage[page.values.columns.size()]));
    }
    table.checkIntact();
}

} // namespace

Page readPage(Workshop& shop, const Query& query, const PageRequest& request, const Progress& progress) {
    const ChosenRows rows = chooseRows(shop, tableOf(query.table), query.where);
    if (request.located && (*request.located < 0 || *request.located >= rows.info().rows)) {
        fail("there is no row {}", *request.located);
    }
    Page page;
    if (request.order) {
        listSorted(page, request, *sortedIndexOf(shop, query.table, query.where, request.order->expression, progress));
    } else if (query.where) {
        listChosen(page, request, rows, *startsOf(shop, rows, progress), shop.tuning.shape);
    } else {
        listAll(page, request, rows.info().rows);
    }
    readValues(page, request.expressions, *rows.table, progress);
    return page;
}

Page readSample(Workshop& shop, const Query& query, const SampleRequest& request, const Progress& progress) {
    const ChosenRows rows = chooseRows(shop, tableOf(query.table), query.where);
    const double share = query.where ? 0.5 : 0;
    RowSample sample =
        sampleRows(rows, std::max<std::int64_t>(request.count, 0), shop.resources(), progress.part(0, share));
    Page page{.total = sample.total, .rows = std::move(sample.rows)};
    Gather gather;
    gather.aimAt(page.rows, *rows.table);
    page.values.rows = page.rows.size();
    page.values.storage.resize(request.expressions.size());
    page.values.columns.resize(request.expressions.size());
    shop.resources().forEach(request.expressions.size(), progress.part(share, 1), [&](std::size_t index, std::size_t) {
        page.values.columns[index] =
            gather.read(*compile(request.expressions[index], rows.info()), page.values.storage[index]);
    });
    rows.table->checkIntact();
    return page;
}

Nearest findRow(Workshop& shop, const Query& query, const FindRequest& request, const Progress& progress) {
    const StepPtr isNotBelow =
        compileCondition(Expression::call(">=", {request.expression, request.value}), query.table->info());
    const std::shared_ptr<const SortedIndex> index =
        sortedIndexOf(shop, query.table, query.where, request.expression, progress);
    const std::int64_t place = index->firstWhere(*isNotBelow);
    return {place < index->firstNull() ? std::optional(index->rowAt(place)) : std::nullopt};
}

} // namespace milliard
