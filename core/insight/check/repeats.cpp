#include "core/insight/check/repeats.h"

#include "core/base/text.h"
#include "core/insight/check/limits.h"
#include "core/insight/check/sentinels.h"

#include <algorithm>

namespace milliard::checking {
namespace {

Expression isRepeatedGroup() {
    return Expression::parse("count > 1");
}

/// Edits of other columns would otherwise make the sort start again.
TableRef earliestWithSameValues(const Extract& rows, const Expression& key) {
    const TableRef first = withoutEdits(rows.table);
    const auto digestOn = [&](const TableRef& table) { return Query{table, rows.where, SummaryRequest{{key}}}.key(); };
    const bool hasSameColumns =
        std::ranges::equal(first->info().columns, rows.table->info().columns, {}, &ColumnInfo::name, &ColumnInfo::name);
    return hasSameColumns && digestOn(first) == digestOn(rows.table) ? first : rows.table;
}

/// Bytes of other kinds may not come through a script or a workspace file.
bool canBeTyped(const Value& value) {
    const auto* text = std::get_if<std::string>(&value);
    return text == nullptr || std::ranges::all_of(*text, [](char mark) { return mark >= ' ' && mark <= '~'; });
}

} // namespace

Repeats Repeats::of(Engine& engine, const TableState& table, const Expression& key, const Progress& progress) {
    Repeats repeats{.resolvedKey = table.scope().resolve(key)};
    const Expression hasKey = Expression::call("not", {Expression::call("is null", {key})});
    repeats.among = {table.extract({}, {repeats.resolvedKey}).table, table.where(hasKey)};
    Extract keys{earliestWithSameValues(repeats.among, repeats.resolvedKey),
                 repeats.among.where,
                 {{"key", repeats.resolvedKey}}};
    repeats.groups = engine.derive({Grouping{keys, {Statistic()}, {"count"}}}, progress.part(0, 0.9)).table;

    const Progress rest = progress.part(0.9, 0.9);
    const Summary counts =
        *engine.await({repeats.groups, isRepeatedGroup(), SummaryRequest{{Expression::named("count")}}}, rest)
             .as<Summary>();
    repeats.distinct = repeats.groups->info().rows;
    repeats.repeated = counts.rows;
    if (repeats.repeated == 0) {
        repeats.listed = Expression::literal(false);
        return repeats;
    }
    repeats.most = std::get<std::int64_t>(counts.columns[0].max);
    repeats.rows = engine.await({keys.table, keys.where, SummaryRequest()}, rest).as<Summary>()->rows -
                   (repeats.distinct - repeats.repeated);
    if (repeats.repeated <= listedIds) {
        std::vector<Value> values;
        engine.await({repeats.groups, isRepeatedGroup(), RowsRequest{{Expression::named("key")}}}, rest,
                     [&](const Batch& batch) {
                         for (std::size_t row = 0; row < batch.rows; ++row) {
                             values.push_back(valueAt(batch.columns[0], row));
                         }
                     });
        if (std::ranges::all_of(values, canBeTyped)) {
            std::vector arguments{key};
            std::ranges::transform(values, std::back_inserter(arguments), typedLiteral);
            repeats.listed = Expression::call("in", std::move(arguments));
        }
    }
    return repeats;
}

Guest Repeats::flag(Engine& engine, std::string name, const Progress& progress) const {
    if (!among.table->abilities().isHere) {
        fail("these {} ids cannot be listed, and their table is not on this machine; copy the rows that you need",
             withCommas(repeated));
    }
    const Joining joining{among, {groups, isRepeatedGroup()}, {{resolvedKey, Expression::named("key")}}};
    const TableRef pairs = engine.derive({joining}, progress).table;
    return {std::move(name), pairs, Party::Result, Party::Left, pairs, Expression::literal(true)};
}

} // namespace milliard::checking
