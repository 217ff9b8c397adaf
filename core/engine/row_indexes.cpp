#include "core/engine/row_indexes.h"

#include "core/engine/index_look_up.h"
#include "core/engine/local_snapshot.h"
#include "core/engine/row_plan.h"
#include "core/engine/workshop.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/expr/function.h"
#include "core/expr/vector_maths.h"

#include <set>

namespace milliard {
namespace {

/// Raise it when an index would be laid out differently.
constexpr int indexVersion = 1;

/// With more edited rows than this, sorting again is about as quick as mending.
constexpr std::size_t mostMendedRows = 10'000;

Digest keyOf(const Table& table, const Step& step, const StepPtr& condition = nullptr) {
    return table.fingerprint.with("rows in order")
        .with(indexVersion)
        .with(maths::kernelIdentity())
        .with(table.info.rows)
        .with(step.key)
        .with(condition ? condition->key : Digest());
}

std::string skyName(const Table& table, const SkyColumns& position) {
    return keyOf(table, *compileNumber(position.longitude, table.info), compileNumber(position.latitude, table.info))
               .hex() +
           ".sky";
}

using IndexPtr = std::shared_ptr<const SortedIndex>;

IndexPtr remember(Workshop& shop, const Digest& key, SortedIndex index) {
    const IndexPtr kept = std::make_shared<SortedIndex>(std::move(index));
    shop.cache.insert(key, kept, kept->bytesInMemory());
    return kept;
}

/// One that was sorted for just this state of the table.
IndexPtr findWhole(Workshop& shop, const std::shared_ptr<const Table>& table, const StepPtr& step,
                   const StepPtr& condition = nullptr) {
    const Digest key = keyOf(*table, *step, condition);
    if (IndexPtr known = shop.cache.find<const SortedIndex>(key)) {
        return known;
    }
    const auto stored = shop.isLarge(*table) ? LargeArray<std::uint64_t>::find(key.hex() + ".order") : std::nullopt;
    return stored ? remember(shop, key, {*stored, table, step}) : nullptr;
}

/// Adds the rows in which an edit may have changed `key`. False if those are not known one by one.
bool addEditedRows(const Editing& editing, const Expression& key, std::set<std::int64_t>& rows) {
    if (const auto* cell = std::get_if<CellEdit>(&editing.edit); cell != nullptr && key.mentions(cell->column)) {
        rows.insert(cell->row);
    }
    const auto* added = std::get_if<NewRows>(&editing.edit);
    for (std::int64_t row = 0; added != nullptr && row < added->count && rows.size() <= mostMendedRows; ++row) {
        rows.insert(editing.table->info().rows + row);
    }
    const auto* column = std::get_if<ColumnEdit>(&editing.edit);
    const auto* label = std::get_if<LabelEdit>(&editing.edit);
    return rows.size() <= mostMendedRows && !(column != nullptr && key.mentions(column->column)) &&
           !(label != nullptr && label->name != label->column && key.mentions(label->name));
}

} // namespace

ChosenRows chooseRows(Workshop& shop, std::shared_ptr<const Table> table, const std::optional<Expression>& where) {
    const StepPtr condition = where ? compileCondition(*where, table->info) : nullptr;
    RowFilter filter{condition, RowPlan::membersOf(shop, *table, condition, table->info.rows / 8)};
    return {std::move(table), std::move(filter)};
}

std::int64_t countRows(const ChosenRows& rows, const Resources& resources, const Progress& progress) {
    if (!rows.filter.condition) {
        return rows.info().rows;
    }
    std::atomic<std::int64_t> count = 0;
    rows.scan(resources, progress,
              [&](const Frame& frame, std::size_t) { count += static_cast<std::int64_t>(frame.size()); });
    return count;
}

IndexPtr findSortedIndex(Workshop& shop, const TableRef& table, const Expression& key) {
    const StepPtr step = requireScalar(compile(key, table->info()));
    const Digest mendedKey = keyOf(*tableOf(table), *step).with("mended");
    if (IndexPtr known = findWhole(shop, tableOf(table), step)) {
        return known;
    }
    if (IndexPtr known = shop.cache.find<const SortedIndex>(mendedKey)) {
        return known;
    }
    const auto* hosting = Derivation::of<Hosting>(*table);
    if (hosting != nullptr &&
        std::ranges::any_of(hosting->guests, [&](const Guest& guest) { return key.mentions(guest.name); })) {
        return nullptr;
    }
    std::set<std::int64_t> edited;
    Digest tried = keyOf(*tableOf(table), *step);
    for (const auto* editing = Derivation::of<Editing>(hosting != nullptr ? *hosting->table : *table);
         editing != nullptr && addEditedRows(*editing, key, edited);
         editing = Derivation::of<Editing>(*editing->table)) {
        const std::shared_ptr<const Table>& earlier = tableOf(editing->table);
        const StepPtr earlierStep = compile(key, earlier->info);
        const bool isNew = std::exchange(tried, keyOf(*earlier, *earlierStep)) != keyOf(*earlier, *earlierStep);
        if (const IndexPtr whole = isNew ? findWhole(shop, earlier, earlierStep) : nullptr) {
            return remember(shop, mendedKey, whole->following(tableOf(table), step, {edited.begin(), edited.end()}));
        }
    }
    return nullptr;
}

IndexPtr sortedIndexOf(Workshop& shop, const TableRef& table, const std::optional<Expression>& where,
                       const Expression& key, const Progress& progress) {
    const ChosenRows rows = chooseRows(shop, tableOf(table), where);
    const StepPtr step = requireScalar(compile(key, rows.info()));
    if (IndexPtr known =
            where ? findWhole(shop, rows.table, step, rows.filter.condition) : findSortedIndex(shop, table, key)) {
        return known;
    }
    const Digest name = keyOf(*rows.table, *step, rows.filter.condition);
    LargeArray<std::uint64_t> sorted = sortRows(rows, {{key}}, shop.resources(), progress.part(0, 0.9));
    if (std::cmp_greater_equal(sorted.size(), shop.tuning.largeRows)) {
        sorted = sorted.storedAs(name.hex() + ".order");
    }
    return remember(shop, name, {sorted, rows.table, step});
}

std::optional<SkyIndex> findSkyIndex(const Table& table, const SkyColumns& position) {
    const std::optional<LargeArray<Entry>> stored = LargeArray<Entry>::find(skyName(table, position));
    return stored ? std::optional(SkyIndex(*stored)) : std::nullopt;
}

std::optional<ChosenRows> rowsNear(Workshop& shop, ChosenRows rows, const SkyColumns& position, const SkyIndex& others,
                                   double radius, const Progress& progress) {
    const auto most = static_cast<std::size_t>(rows.info().rows / shop.tuning.gatherOneIn);
    const std::optional<SkyIndex> index = shop.isLarge(*rows.table) && others.entries().size() < most
                                              ? findSkyIndex(*rows.table, position)
                                              : std::nullopt;
    if (!index) {
        return std::nullopt;
    }
    std::vector<std::uint64_t> near;
    healpix::Neighbourhood around;
    for (const Entry& other : others.entries().values()) {
        progress.throwIfCancelled();
        around.moveTo(other.major, radius);
        for (const healpix::CellRange& cells : around.ranges()) {
            const std::span<const Entry> entries = index->rowsIn(cells);
            if (near.size() + entries.size() > most) {
                return std::nullopt;
            }
            std::ranges::transform(entries, std::back_inserter(near), &Entry::minor);
        }
    }
    std::ranges::sort(near);
    near.erase(std::ranges::unique(near).begin(), near.end());
    rows.filter.candidates =
        IndexLookUp{.list = [&] { return std::move(near); }}.rows(rows.info().rows, shop.tuning.shape);
    rows.filter.areCandidatesWindowed = true;
    return rows;
}

std::int64_t countUnplaced(Workshop& shop, const ChosenRows& rows, const SkyColumns& position,
                           const Progress& progress) {
    const std::optional<SkyIndex> index = findSkyIndex(*rows.table, position);
    const std::int64_t inTable = rows.info().rows - (index ? std::ssize(index->entries().values()) : 0);
    if (inTable == 0 || (index && !rows.filter.condition)) {
        return inTable;
    }
    const Expression cell =
        Expression::call("healpix", {Expression::literal(std::int64_t{0}), position.longitude, position.latitude});
    const StepPtr isUnplaced = compileCondition(Expression::call("is null", {cell}), rows.info());
    RowFilter filter{rows.filter.condition ? callStep("and", {rows.filter.condition, isUnplaced}) : isUnplaced};
    if (inTable < rows.info().rows / shop.tuning.gatherOneIn) {
        const std::string name = skyName(*rows.table, position) + ".unplaced";
        std::optional<LargeArray<std::uint64_t>> listed = LargeArray<std::uint64_t>::find(name);
        if (!listed) {
            listed = sortRows({rows.table, {isUnplaced}}, {}, shop.resources(), progress).storedAs(name);
        }
        const auto list = [&] { return std::vector(listed->values().begin(), listed->values().end()); };
        filter.candidates = IndexLookUp{.list = list}.rows(rows.info().rows, shop.tuning.shape);
    }
    return countRows({rows.table, filter}, shop.resources(), progress);
}

SkyIndex skyIndexOf(Workshop& shop, const ChosenRows& rows, const SkyColumns& position, const Resources& resources,
                    const Progress& progress, Demand demand) {
    const bool mayBeKept = !rows.filter.condition && shop.isLarge(*rows.table);
    const bool isKept = mayBeKept && (shop.keepsIndexes() || demand == Demand::Asked);
    if (const std::optional<SkyIndex> known = mayBeKept ? findSkyIndex(*rows.table, position) : std::nullopt) {
        return *known;
    }
    const SkyIndex index = SkyIndex::build(rows, position, resources, progress);
    // A moved position serves only the one match, and would push better things out of the cache.
    const bool isPlain = !position.latitude.isCallOf("moved_dec", 5);
    return isKept && isPlain ? SkyIndex(index.entries().storedAs(skyName(*rows.table, position))) : index;
}

} // namespace milliard
