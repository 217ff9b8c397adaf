#include "core/samp/share.h"

#include "core/base/text.h"
#include "core/expr/row_list.h"
#include "core/formats/source.h"
#include "core/samp/limits.h"

namespace milliard::samp {
namespace {

/// The same for as long as rows keep their numbers: through edits, and while a followed file grows.
Digest lineageOf(const TableState& table) {
    const std::string& source = table.stored->source();
    return !source.empty() && Source::parse(source).options.isGrowing ? Digest().with(std::string_view(source))
                                                                      : table.stored->identity();
}

std::int64_t countWhere(Engine& engine, const TableRef& table, const std::optional<Expression>& where,
                        const Progress& progress) {
    return engine.await({table, where, PageRequest()}, progress).as<Page>()->total;
}

std::vector<std::int64_t> listWhere(Engine& engine, const TableRef& table, const Expression& where, std::int64_t count,
                                    const Progress& progress) {
    const auto page = engine.await({table, where, PageRequest{.count = count}}, progress).as<Page>();
    return {page->rows.begin(), page->rows.end()};
}

Expression inFirstRows(std::int64_t count) {
    return Expression::parse(count > 0 ? fmt::format("{}('0-{}')", rowListFunction, count - 1) : "false");
}

} // namespace

Share::Share(const TableState& table, std::string tableId, std::string tableUrl)
    : id(std::move(tableId)), url(std::move(tableUrl)), m_table(table.id), m_lineage(lineageOf(table)),
      m_size(table.info().rows) {}

Share Share::ofRows(Engine& engine, const TableState& table, const std::optional<Expression>& where,
                    const Progress& progress) {
    Share share(table, {}, {});
    share.m_size = countWhere(engine, table.table, where, progress.part(0, 0.5));
    if (share.m_size > limits::sampTableRows) {
        fail("{} rows are too many for SAMP, whose limit is {}; send the rows of a selection", withCommas(share.m_size),
             withCommas(limits::sampTableRows));
    }
    if (share.m_size < table.info().rows) {
        share.m_rows = std::make_shared<std::vector<std::int64_t>>(
            listWhere(engine, table.table, *where, share.m_size, progress.part(0.5, 1)));
    }
    return share;
}

bool Share::isOf(const TableState& table) const {
    return table.id == m_table && lineageOf(table) == m_lineage;
}

bool Share::hasRowsOf(const Share& other) const {
    return m_table == other.m_table && m_lineage == other.m_lineage && m_size == other.m_size &&
           (m_rows && other.m_rows ? *m_rows == *other.m_rows : m_rows == other.m_rows);
}

std::int64_t Share::rowAt(std::int64_t place) const {
    if (place >= m_size) {
        fail("there is no row {} among the {} that are shared", place, withCommas(m_size));
    }
    return m_rows ? (*m_rows)[place] : place;
}

std::optional<std::int64_t> Share::placeOf(std::int64_t row) const {
    const std::int64_t place = m_rows ? std::ranges::lower_bound(*m_rows, row) - m_rows->begin() : row;
    return place < m_size && rowAt(place) == row ? std::optional(place) : std::nullopt;
}

std::vector<std::int64_t> Share::placesWhere(Engine& engine, const TableRef& table, const Expression& where,
                                             const Progress& progress) const {
    // A selection that the views have counted is known already, and often few enough as it is.
    Expression condition = where;
    std::int64_t count = countWhere(engine, table, condition, progress.part(0, 0.4));
    if (count > limits::sampSelectedRows && m_size < table->info().rows) {
        condition = Expression::call("and", {m_rows ? inRows(*m_rows) : inFirstRows(m_size), where});
        count = countWhere(engine, table, condition, progress.part(0.4, 0.8));
    }
    if (count > limits::sampSelectedRows) {
        fail("the selection has not been sent: it holds {} rows, and the limit for SAMP is {}", withCommas(count),
             withCommas(limits::sampSelectedRows));
    }
    std::vector<std::int64_t> places;
    for (const std::int64_t row : listWhere(engine, table, condition, count, progress.part(0.8, 1))) {
        if (const std::optional<std::int64_t> place = placeOf(row)) {
            places.push_back(*place);
        }
    }
    return places;
}

std::optional<std::filesystem::path> plainFileOf(const TableState& table) {
    const std::string& source = table.stored->source();
    if (source.empty()) {
        return std::nullopt;
    }
    const Source parsed = Source::parse(source);
    const bool isPlain = parsed.file == source && parsed.scheme().empty() && !parsed.isManyFiles();
    return isPlain ? std::optional(parsed.file) : std::nullopt;
}

} // namespace milliard::samp
