#include "core/routing/pulling.h"

#include "core/base/text.h"
#include "core/engine/far_table.h"
#include "core/engine/queried_rows.h"
#include "core/formats/hdf5/hdf5_format.h"
#include "core/remote/temporary_file.h"

#include <algorithm>

namespace milliard {
namespace {

using Expressions = std::vector<Expression>;

class Puller {
public:
    Puller(Engine& engine, const Executor& executor, const Progress& progress)
        : m_engine(engine), m_executor(executor), m_progress(progress) {}

    bool hasPulled() const { return m_hasPulled; }

    void operator()(Sorting& sorting) {
        Expressions used(sorting.keys.size());
        std::ranges::transform(sorting.keys, used.begin(), &SortKey::expression);
        const std::int64_t needed = sorting.offset + std::min(sorting.limit, INT64_MAX - sorting.offset);
        if (!sorting.keys.empty() && FarTable::of(sorting.from.table) != nullptr) {
            narrowToFirst(needed, sorting.keys[0], sorting.from);
        }
        pull(sorting.from, used, sorting.keys.empty() ? needed : INT64_MAX);
    }

    void operator()(Grouping& grouping) {
        Expressions used;
        for (const Statistic& statistic : grouping.statistics) {
            std::ranges::copy(statistic.arguments, std::back_inserter(used));
            used.push_back(statistic.weight.value_or(Expression()));
        }
        pull(grouping.from, used);
    }

    void operator()(Joining& joining) {
        Expressions used(joining.keys.size());
        std::ranges::transform(joining.keys, used.begin(), &JoinKey::left);
        pull(joining.left, used);
        std::ranges::transform(joining.keys, used.begin(), &JoinKey::right);
        pull(joining.right, used);
    }

    void operator()(Matching& matching) {
        for (SkySide* side : {&matching.left, &matching.right}) {
            pull(side->from, {side->position.longitude, side->position.latitude, side->error.value_or(Expression())});
        }
    }

    void operator()(Stacking& stacking) {
        for (Extract& part : stacking.parts) {
            pull(part, {});
        }
    }

    void operator()(Repeating& repeating) { pull(repeating.from, {repeating.copies}); }

    void operator()(const Numbering& numbering) { requireHere(numbering.table, "numbered"); }
    void operator()(const Learning& learning) { requireHere(learning.table, "clustered or classified"); }
    void operator()(const Editing& editing) { requireHere(editing.table, "edited"); }
    void operator()(const Hosting& hosting) { requireHere(hosting.table, "flagged by the rows of another table"); }

private:
    static void requireHere(const TableRef& table, std::string_view what) {
        if (FarTable::of(table) != nullptr) {
            fail("{} is not on this machine, so it cannot be {}; copy the rows that you need", table->info().name,
                 what);
        }
    }

    /// Leaves the rows that can be among the first `count`, ties included.
    void narrowToFirst(std::int64_t count, const SortKey& key, Extract& from) {
        if (count < 1 || count > from.table->info().rows / 10 ||
            !Scope(from.table->info()).describe(key.expression).isNumeric()) {
            return;
        }
        const std::shared_ptr<const Page> page =
            m_engine
                .await({from.table, from.where, PageRequest{{key.expression}, key, count - 1, 1}},
                       m_progress.part(0, 0))
                .as<Page>();
        if (const Value last = page->values.rows == 1 ? valueAt(page->values.columns[0], 0) : Value();
            last != Value()) {
            const Expression isEarly =
                Expression::call(key.isDescending ? ">=" : "<=", {key.expression, Expression::literal(last)});
            from.where = from.where ? Expression::call("and", {*from.where, isEarly}) : isEarly;
        }
    }

    /// Stored columns are pulled, and not what is computed from them, which the far side may have no words for.
    void pull(Extract& extract, Expressions used, std::int64_t limit = INT64_MAX) {
        if (FarTable::of(extract.table) == nullptr) {
            return;
        }
        std::ranges::transform(extract.columns, std::back_inserter(used), &Definition::expression);
        const TableInfo& table = extract.table->info();
        std::vector<Definition> columns = storedColumns(table);
        const auto isUnused = [&](const Definition& column) {
            return std::ranges::none_of(used, [&](const Expression& each) { return each.mentions(column.name); });
        };
        // Even a count needs rows, and those need a column.
        columns.resize(std::ranges::all_of(columns, isUnused)
                           ? std::min<std::size_t>(columns.size(), 1)
                           : columns.size() - std::ranges::remove_if(columns, isUnused).size());

        const QueriedRows rows(m_engine, extract.table, Scope(table), {columns, extract.where, limit},
                               m_progress.part(0, 0));
        const remote::TemporaryFile file;
        checkRoom(rows.info(), file.path());
        file.write(*hdf5::makeWriter(), rows, m_executor, m_progress);
        extract.table = m_engine.openFirst(file.path().native(), m_progress.part(1, 1)).table;
        extract.where.reset();
        m_hasPulled = true;
    }

    /// For the copy, and for what is made from it.
    static void checkRoom(const TableInfo& rows, const std::filesystem::path& file) {
        double bytes = 0;
        for (const ColumnInfo& column : rows.columns) {
            bytes +=
                2 * static_cast<double>(rows.rows) * static_cast<double>(column.valuesPerRow() * byteSize(column.type));
        }
        if (const auto room = static_cast<double>(std::filesystem::space(file).available); bytes > room) {
            fail("pulling {} rows of {} to this machine needs {:.1f} GB, and {:.1f} GB are free; select fewer rows",
                 withCommas(rows.rows), rows.name, bytes / 1e9, room / 1e9);
        }
    }

    Engine& m_engine;
    const Executor& m_executor;
    const Progress& m_progress;
    bool m_hasPulled = false;
};

} // namespace

std::optional<Derivation> withRowsPulled(Engine& engine, const Executor& executor, const Derivation& derivation,
                                         const Progress& progress) {
    Derivation here = derivation;
    Puller puller(engine, executor, progress);
    std::visit(puller, here.how);
    return puller.hasPulled() ? std::optional(std::move(here)) : std::nullopt;
}

} // namespace milliard
