#include "core/engine/derived/pair_condition.h"

#include "core/engine/local_snapshot.h"
#include "core/expr/compile.h"
#include "core/table/memory_column.h"

namespace milliard {

Pairs pairsMeeting(const std::optional<Expression>& condition, const Pairs& pairs, const Extract& left,
                   const Extract& right, const Resources& resources, const Progress& progress) {
    if (!condition) {
        return pairs;
    }
    TableInfo sideBySide;
    std::vector<std::pair<const Extract*, StepPtr>> sources;
    for (const Extract* side : {&left, &right}) {
        for (const Definition& column : side->columns) {
            if (condition->mentions(column.name)) {
                const StepPtr step = sources.emplace_back(side, compile(column.expression, side->table->info())).second;
                sideBySide.columns.push_back(
                    {.name = column.name, .type = step->type, .shape = step->shape, .timeUnit = step->timeUnit});
            }
        }
    }
    const StepPtr test = compileCondition(*condition, sideBySide);

    const LargeArray<std::uint8_t> meets(pairs.size(), resources.scratch);
    forEachBatch(pairs, *tableOf(left.table), *tableOf(right.table), resources, progress.part(0, 0.9),
                 [&](const Gather& lefts, const Gather& rights, std::size_t first) {
                     Table batch{sideBySide};
                     ChunkBuffer buffer;
                     for (const auto& [side, step] : sources) {
                         batch.columns.push_back(std::make_shared<MemoryColumn>(
                             (side == &left ? lefts : rights).read(*step, buffer), step->valuesPerRow()));
                     }
                     std::vector<std::uint8_t> flags;
                     for (Frame frame(batch); flags.size() < lefts.size();) {
                         frame.moveTo({std::ssize(flags), std::min(maxChunkRows, lefts.size() - flags.size())});
                         const Chunk truths = frame.evaluate(*test);
                         for (std::size_t row = 0; row < truths.size; ++row) {
                             flags.push_back(truths.isNull(row) ? 0 : truths.values<std::uint8_t>()[row]);
                         }
                     }
                     meets.write(first, flags);
                 });
    return pairsWhere(pairs, [&](std::size_t place) { return meets[place] != 0; }, resources, progress.part(0.9, 1));
}

} // namespace milliard
