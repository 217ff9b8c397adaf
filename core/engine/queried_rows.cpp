#include "core/engine/queried_rows.h"

#include "core/engine/row_spool.h"
#include "core/formats/source.h"
#include "core/formats/truncation.h"

#include <numeric>
#include <set>

namespace milliard {

QueriedRows::QueriedRows(Engine& engine, TableRef table, const Scope& scope, const Choice& choice,
                         const Progress& progress)
    : m_engine(engine), m_table(std::move(table)), m_info(m_table->info()) {
    m_info.columns.clear();
    std::set<std::string_view> names;
    for (const Definition& column : choice.columns) {
        if (!names.insert(column.name).second) {
            fail("two columns would be named {}", quotedName(column.name));
        }
        m_expressions.push_back(scope.resolve(column.expression));
        m_info.columns.emplace_back(scope.describe(column.expression)).name = column.name;
    }
    if (choice.where) {
        m_where = scope.resolve(*choice.where);
    }
    if (!m_table->source().empty() || m_where) {
        m_info.origin = {Source::parse(m_table->source()).absolute().text(), m_where ? m_where->text() : ""};
    }
    if (const std::string cause = truncationOf(m_table->info()); truncationOf({.origin = m_info.origin}).empty()) {
        m_info.origin.source = markedTruncated(m_info.origin.source, cause);
    }
    // A table without row numbers is no snapshot either, so an earlier count may be out of date.
    const Query counting{m_table, m_where, SummaryRequest(), false, m_table->abilities().hasRowNumbers};
    m_info.rows =
        std::min(std::max<std::int64_t>(choice.limit, 0), engine.await(counting, progress).as<Summary>()->rows);
}

void QueriedRows::read(std::span<const std::size_t> columns, const Consumer& consume, const Progress& progress) const {
    if (m_table->abilities().hasRowNumbers) {
        readOnce(columns, consume, progress);
        return;
    }
    const auto passOn = [&](std::size_t rows, std::span<const Chunk> all) {
        std::vector<Chunk> chosen(columns.size());
        std::ranges::transform(columns, chosen.begin(), [&](std::size_t column) { return all[column]; });
        consume(rows, chosen);
    };
    if (m_spool) {
        m_spool->replay(passOn, progress);
        return;
    }
    std::vector<std::size_t> all(m_expressions.size());
    std::iota(all.begin(), all.end(), 0);
    const auto spool = std::make_shared<RowSpool>(m_info.columns);
    const auto keepAndPassOn = [&](std::size_t rows, std::span<const Chunk> chunks) {
        spool->add(rows, chunks);
        passOn(rows, chunks);
    };
    readOnce(all, keepAndPassOn, progress);
    if (spool->rows() != m_info.rows) {
        fail("{} has changed while it was being read", m_table->info().name);
    }
    m_spool = spool;
}

void QueriedRows::readOnce(std::span<const std::size_t> columns, const Consumer& consume,
                           const Progress& progress) const {
    RowsRequest request{.limit = m_info.rows};
    for (const std::size_t column : columns) {
        request.expressions.push_back(m_expressions[column]);
    }
    m_engine.await({m_table, m_where, request}, progress,
                   [&](const Batch& batch) { consume(batch.rows, batch.columns); });
}

std::vector<Definition> storedColumns(const TableInfo& table) {
    std::vector<Definition> columns;
    for (const ColumnInfo& column : table.columns) {
        if (column.isReadable()) {
            columns.push_back({column.name, Expression::named(column.name)});
        }
    }
    return columns;
}

} // namespace milliard
