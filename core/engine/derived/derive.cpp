#include "core/engine/derived/derive.h"

#include "core/analysis/groups/group_by.h"
#include "core/analysis/order/copy_rows.h"
#include "core/base/limits.h"
#include "core/base/overloaded.h"
#include "core/base/text.h"
#include "core/engine/derivation_json.h"
#include "core/engine/derived/edits.h"
#include "core/engine/derived/learning/learning.h"
#include "core/engine/derived/made_columns.h"
#include "core/engine/derived/pair_condition.h"
#include "core/engine/index_look_up.h"
#include "core/engine/local_snapshot.h"
#include "core/engine/row_indexes.h"
#include "core/engine/workshop.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/formats/truncation.h"
#include "core/table/column_cache.h"

#include <nlohmann/json.hpp>

namespace milliard {
namespace {

constexpr const char* learntName = "learnt";

Table numbered(const Numbering& numbering) {
    Table table = *tableOf(numbering.table);
    table.info.columns.push_back({.name = numbering.name, .type = DataType::Int64, .mayHoldNulls = false});
    table.columns.push_back(columnOf([](RowRange rows, ChunkBuffer& buffer) {
        const std::span<std::int64_t> numbers = buffer.values<std::int64_t>(rows.count);
        for (std::size_t index = 0; index < numbers.size(); ++index) {
            numbers[index] = rows.rowAt(index);
        }
        return Chunk::of(numbers);
    }));
    return table;
}

class Maker {
public:
    Maker(Workshop& shop, const Digest& key, const Progress& progress)
        : m_shop(shop), m_resources(shop.resources()), m_key(key), m_progress(progress) {}

    void make(const Sorting& sorting) {
        const TableInfo& from = sorting.from.table->info();
        m_info = {.name = from.name,
                  .columns = extractedColumns(sorting.from),
                  .description = from.description,
                  .header = from.header};
        const auto offset = std::clamp<std::int64_t>(sorting.offset, 0, from.rows);
        const LargeArray<std::uint64_t> rows =
            sortRows(rowsOf(sorting.from), sorting.keys, m_resources, m_progress.part(0, 0.5),
                     offset + std::min(sorting.limit, INT64_MAX - offset));
        const std::span<const std::uint64_t> kept = rows.values().subspan(std::min<std::size_t>(offset, rows.size()));
        begin(kept.size());
        copy(sorting.from, 0, listing(kept), m_progress.part(0.5, 1));
    }

    void make(const Stacking& stacking) {
        m_info = {.name = "stack", .columns = stackedColumns(stacking)};
        std::vector<LargeArray<std::uint64_t>> rows;
        std::size_t total = 0;
        const auto partOf = [&](std::size_t step) {
            const double share = 0.5 / static_cast<double>(stacking.parts.size());
            return m_progress.part(share * static_cast<double>(step), share * static_cast<double>(step + 1));
        };
        for (const Extract& part : stacking.parts) {
            total += rows.emplace_back(sortRows(rowsOf(part), {}, m_resources, partOf(rows.size()))).size();
        }
        begin(total);
        for (std::size_t index = 0; index < rows.size(); ++index) {
            const Extract& part = stacking.parts[index];
            CopiedColumns copied{*tableOf(part.table), {}, listing(rows[index].values())};
            for (const Definition& column : part.columns) {
                const StepPtr step = compile(column.expression, part.table->info());
                const ColumnInfo& wanted = m_info.columns[copied.steps.size()];
                copied.steps.push_back(step->isNullConstant() ? constantStep({}, wanted.type) : step);
            }
            copyRows(copied, rows[index].size(), m_appenders, m_resources, partOf(rows.size() + index));
        }
    }

    void make(const Repeating& repeating) {
        m_info = {.name = repeating.from.table->info().name, .columns = extractedColumns(repeating.from)};
        const ChosenRows rows = rowsOf(repeating.from);
        const StepPtr copies = convert(compileNumber(repeating.copies, rows.info()), DataType::Int64);
        EntrySorter sorter(m_resources);
        rows.scan(m_resources, m_progress.part(0, 0.3), [&](Frame& frame, std::size_t worker) {
            const Chunk counts = frame.evaluate(*copies);
            PairBuffer buffer(sorter, worker, m_progress);
            for (std::size_t row = 0; row < counts.size; ++row) {
                for (std::int64_t copy = 0; !counts.isNull(row) && copy < counts.values<std::int64_t>()[row]; ++copy) {
                    buffer.add(frame.rowAt(row), copy);
                }
            }
            buffer.flush();
        });
        const Pairs listed = sorter.take(m_progress.part(0.3, 0.5));
        begin(listed.size());
        copy(repeating.from, 0, listing(listed, &Entry::major), m_progress.part(0.5, 1));
    }

    void make(const Grouping& grouping) {
        m_info = {.name = "groups", .columns = extractedColumns(grouping.from)};
        for (std::size_t index = 0; index < grouping.statistics.size(); ++index) {
            m_info.columns.emplace_back(describeStatistic(grouping.statistics[index], grouping.from.table->info()))
                .name = grouping.names.at(index);
        }
        std::vector<Expression> keys(grouping.from.columns.size());
        std::ranges::transform(grouping.from.columns, keys.begin(), &Definition::expression);
        begin(0);
        m_info.rows = groupRows(rowsOf(grouping.from), keys, grouping.statistics, m_appenders, m_resources, m_progress);
    }

    void make(const Joining& joining) {
        const ChosenRows left = rowsOf(joining.left);
        const ChosenRows right = rowsOf(joining.right);
        describePairs("join", joining.left, joining.right, joining.keep);
        const Pairs found =
            pairsMeeting(joining.condition,
                         joinRows(left, right, joining.keys, joining.tolerance, m_resources, m_progress.part(0, 0.45)),
                         joining.left, joining.right, m_resources, m_progress.part(0.45, 0.5));
        pairing.pairs = kept(found, joining.keep, left, right, m_resources, m_progress.part(0.5, 0.6));
        copyPairs(joining.left, joining.right, joining.keep);
    }

    void make(const Matching& matching) {
        if (!(matching.radius >= 0 && matching.radius <= halfTurnInArcsec)) {
            fail("the radius must be from 0 to 180 degrees");
        }
        describePairs("match", matching.left.from, matching.right.from, matching.keep);
        auto [left, right] = sidesOf(matching, m_progress.part(0, 0.3));
        const Pairs found =
            pairsMeeting(matching.condition,
                         matchRows(left, right, matching.radius, matching.find, m_resources, m_progress.part(0.3, 0.5)),
                         matching.left.from, matching.right.from, m_resources, m_progress.part(0.5, 0.55));
        left.index = right.index = SkyIndex({});
        pairing.pairs = kept(found, matching.keep, left.rows, right.rows, m_resources, m_progress.part(0.55, 0.6));

        if (matching.keep != Keep::Unmatched) {
            // It keeps its name, whatever the two tables have.
            for (ColumnInfo& column : m_info.columns) {
                column.name += !equalIgnoringCase(column.name, "separation")                         ? ""
                               : &column < m_info.columns.data() + matching.left.from.columns.size() ? "_1"
                                                                                                     : "_2";
            }
            m_info.columns.push_back({.name = "separation",
                                      .unit = "arcsec",
                                      .ucd = "pos.angDistance",
                                      .description = "between the two positions"});
        }
        copyPairs(matching.left.from, matching.right.from, matching.keep);
        if (matching.keep != Keep::Unmatched) {
            m_appenders.back().append(
                Chunk::of(separationsOf(pairing.pairs, left, right, m_resources, m_progress.part(1, 1)).values()));
        }
    }

    void make(const Learning& learning) {
        m_info = {.name = learntName, .columns = learntColumns(learning)};
        begin(learning.table->info().rows);
        m_warnings = writeLearnt(learning, rowsOf({learning.table, learning.where}), m_info, m_appenders, m_resources,
                                 m_progress);
    }

    LoadedTable finish() {
        m_writer->addTable(m_info, m_appenders, m_warnings);
        return (m_shop.keepsIndexes() ? m_writer->commit() : m_writer->useOnce()).front();
    }

    /// Selections flow along these.
    void indexPairs(const std::string& stem) {
        EntrySorter sorter(m_resources);
        m_resources.forEachStretch(pairing.pairs.size(), maxChunkRows, m_progress.part(1, 1),
                                   [&](std::size_t first, std::size_t count, std::size_t worker) {
                                       std::vector<Entry> entries(count);
                                       for (std::size_t index = 0; index < count; ++index) {
                                           entries[index] = {first + index, pairing.pairs[first + index].minor};
                                       }
                                       sorter.add(entries, worker);
                                   });
        pairing.placesByRight = sorter.take(m_progress.part(1, 1));
        if (m_shop.keepsIndexes()) {
            pairing = {pairing.pairs.storedAs(stem + ".pairs"), pairing.placesByRight.storedAs(stem + ".places")};
        }
    }

    Pairing pairing;

private:
    using RowLister = decltype(CopiedColumns::listRows);

    static RowLister listing(std::span<const std::uint64_t> rows) {
        return [rows](std::size_t first, std::span<std::uint64_t> listed) {
            std::copy_n(&rows[first], listed.size(), listed.begin());
        };
    }

    static RowLister listing(const Pairs& pairs, std::uint64_t Entry::* side) {
        return [&pairs, side](std::size_t first, std::span<std::uint64_t> rows) {
            std::ranges::transform(pairs.values().subspan(first, rows.size()), rows.begin(), side);
        };
    }

    ChosenRows rowsOf(const Extract& extract) const {
        ChosenRows rows = chooseRows(m_shop, tableOf(extract.table), extract.where);
        const std::int64_t all = rows.info().rows;
        if (const auto lookUp = extract.where && m_shop.isLarge(*rows.table)
                                    ? IndexLookUp::plan(m_shop, extract.table, *extract.where)
                                    : std::nullopt;
            lookUp && lookUp->expectedRows < all / m_shop.tuning.gatherOneIn) {
            rows.filter.candidates = lookUp->rows(all, m_shop.tuning.shape);
        }
        return rows;
    }

    std::array<MatchSide, 2> sidesOf(const Matching& matching, const Progress& progress) {
        const auto sizeOf = [](const SkySide& side) { return static_cast<double>(side.from.table->info().rows); };
        const bool isLeftSmaller = sizeOf(matching.left) <= sizeOf(matching.right);
        const SkySide& small = isLeftSmaller ? matching.left : matching.right;
        const SkySide& large = isLeftSmaller ? matching.right : matching.left;
        const double share = sizeOf(small) / (sizeOf(small) + sizeOf(large) + 1);

        const MatchSide few = sideOf(small, {}, progress.part(0, share));
        const std::optional<ChosenRows> near =
            rowsNear(m_shop, chooseRows(m_shop, tableOf(large.from.table), large.from.where), large.position, few.index,
                     matching.radius / 3600 * degree, progress);
        const MatchSide many = sideOf(large, near, progress.part(share, 1));
        const std::array sides = isLeftSmaller ? std::array{few, many} : std::array{many, few};
        for (const bool isLeft : {true, false}) {
            const MatchSide& side = sides[isLeft ? 0 : 1];
            const std::int64_t skipped = near && isLeft != isLeftSmaller
                                             ? countUnplaced(m_shop, side.rows, side.position, progress.part(1, 1))
                                             : countRows(side.rows, m_resources, progress.part(1, 1)) -
                                                   std::ssize(side.index.entries().values());
            if (skipped > 0) {
                m_warnings.push_back(
                    fmt::format("{} row{} of the {} table had no position on the sky, and matched nothing",
                                withCommas(skipped), skipped == 1 ? "" : "s", isLeft ? "first" : "second"));
            }
        }
        return sides;
    }

    /// Its index holds only the rows that are `near`, if those are known.
    MatchSide sideOf(const SkySide& side, const std::optional<ChosenRows>& near, const Progress& progress) {
        const ChosenRows rows = rowsOf(side.from);
        if (side.error) {
            compileNumber(*side.error, rows.info());
        }
        return {rows, side.position, side.error,
                near ? SkyIndex::build(*near, side.position, m_resources, progress)
                     : skyIndexOf(m_shop, rows, side.position, m_resources, progress)};
    }

    void describePairs(std::string name, const Extract& left, const Extract& right, Keep keep) {
        m_info = {.name = std::move(name),
                  .columns = keep == Keep::Unmatched ? extractedColumns(left)
                                                     : pairedColumns(extractedColumns(left), extractedColumns(right))};
    }

    void begin(std::size_t rows) {
        if (m_info.columns.size() > limits::columns) {
            fail("the table would have {} columns; the limit is {}", m_info.columns.size(), limits::columns);
        }
        makeNamesUnique(m_info.columns);
        m_info.rows = static_cast<std::int64_t>(rows);
        std::uint64_t bytes = 0;
        for (const ColumnInfo& column : m_info.columns) {
            bytes += rows * column.valuesPerRow() * std::min<std::size_t>(byteSize(column.type), 8);
        }
        m_appenders = m_writer.emplace(m_key, bytes).appenders(m_info.columns, m_info.rows);
    }

    void copy(const Extract& extract, std::size_t firstColumn, RowLister listRows, const Progress& progress) {
        CopiedColumns copied{*tableOf(extract.table), {}, std::move(listRows)};
        for (const Definition& column : extract.columns) {
            copied.steps.push_back(compile(column.expression, extract.table->info()));
        }
        copyRows(copied, static_cast<std::size_t>(m_info.rows), std::span(m_appenders).subspan(firstColumn),
                 m_resources, progress);
    }

    void copyPairs(const Extract& left, const Extract& right, Keep keep) {
        begin(pairing.pairs.size());
        copy(left, 0, listing(pairing.pairs, &Entry::major), m_progress.part(0.6, 0.8));
        if (keep != Keep::Unmatched) {
            copy(right, left.columns.size(), listing(pairing.pairs, &Entry::minor), m_progress.part(0.8, 1));
        }
    }

    Workshop& m_shop;
    Resources m_resources;
    Digest m_key;
    const Progress& m_progress;
    TableInfo m_info;
    std::vector<std::string> m_warnings;
    std::optional<CacheWriter> m_writer;
    std::vector<ColumnAppender> m_appenders;
};

/// What is made from an incomplete table is incomplete too.
void inheritTruncation(LoadedTable& made, const Derivation& derivation) {
    std::string cause;
    toJson(derivation, [&cause](const TableRef& input) {
        cause = cause.empty() ? truncationOf(input->info()) : cause;
        return nlohmann::json();
    });
    if (!cause.empty()) {
        TableInfo& info = made.table.info;
        info.origin.source =
            truncationOf(info).empty() ? markedTruncated(info.origin.source, cause) : info.origin.source;
        made.warnings.push_back("it is made from an incomplete table: " + cause);
    }
}

Engine::Opened snapshotOf(LoadedTable loaded, const Derivation& derivation, const Digest& key, Pairing pairing) {
    if (const auto* sorting = std::get_if<Sorting>(&derivation.how);
        sorting != nullptr && !sorting->from.table->source().empty()) {
        loaded.table.info.origin = {Source::parse(sorting->from.table->source()).absolute().text(),
                                    sorting->from.where ? sorting->from.where->text() : ""};
    }
    inheritTruncation(loaded, derivation);
    return {std::make_shared<LocalSnapshot>(std::make_shared<Table>(std::move(loaded.table)), derivation, key,
                                            std::move(pairing)),
            std::move(loaded.warnings)};
}

} // namespace

Engine::Opened deriveTable(Workshop& shop, const Derivation& derivation, const Progress& progress) {
    if (const auto* learning = std::get_if<Learning>(&derivation.how); learning != nullptr && learning->madeBefore) {
        if (const auto kept = findInCache(*learning->madeBefore); kept && kept->front().table.info.name == learntName) {
            return snapshotOf(kept->front(), derivation, *learning->madeBefore, {});
        }
    }
    const Digest key = LocalSnapshot::contentOf(derivation);
    const auto make = [&]<class How>(const How& how) {
        constexpr bool hasPairs = std::is_same_v<How, Joining> || std::is_same_v<How, Matching>;
        if (std::optional<std::vector<LoadedTable>> kept = shop.keepsIndexes() ? findInCache(key) : std::nullopt) {
            const std::optional<Pairs> pairs = Pairs::find(key.hex() + ".pairs");
            const std::optional<Pairs> places = Pairs::find(key.hex() + ".places");
            if (!hasPairs || (pairs && places)) {
                return snapshotOf(kept->front(), derivation, key, {pairs.value_or(Pairs()), places.value_or(Pairs())});
            }
        }
        Maker maker(shop, key, progress);
        maker.make(how);
        if (hasPairs) {
            maker.indexPairs(key.hex());
        }
        return snapshotOf(maker.finish(), derivation, key, maker.pairing);
    };
    return std::visit(
        Overloaded{[&](const Editing& editing) {
                       return snapshotOf({applyEdit(editing, key, shop.resources(), progress)}, derivation, key, {});
                   },
                   [&](const Numbering& numbering) { return snapshotOf({numbered(numbering)}, derivation, key, {}); },

                   [](const Hosting& hosting) { return Engine::Opened{hosting.table->hosting(hosting.guests)}; }, make},
        derivation.how);
}

} // namespace milliard
