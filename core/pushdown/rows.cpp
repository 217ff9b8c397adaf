// Streams, pages and samples of rows.

#include "core/base/text.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/expr/row_list.h"
#include "core/pushdown/answers.h"
#include "core/pushdown/limits.h"
#include "core/table/column_builder.h"
#include "core/table/memory_column.h"

#include <numeric>

namespace milliard::pushdown {
namespace {

[[noreturn]] void refuseRowNumbers(const TableInfo& table) {
    fail("the rows of {} have no numbers, since its server keeps them in no order", table.name);
}

bool usesRowNumbers(const Expression& expression) {
    return expression.isCallOf(rowListFunction, 1) || std::ranges::any_of(expression.arguments(), usesRowNumbers);
}

const ColumnInfo& firstReadable(const TableInfo& table) {
    const auto column = std::ranges::find_if(table.columns, &ColumnInfo::isReadable);
    if (column == table.columns.end()) {
        fail("no column of {} can be read", table.name);
    }
    return *column;
}

/// Fetches the stored columns that some expressions use, and evaluates those here.
class Fetcher {
public:
    Fetcher(const std::vector<Expression>& expressions, Conversation& talk)
        : m_talk(talk), m_expressions(expressions), m_steps(expressions.size()) {
        if (std::ranges::any_of(expressions, usesRowNumbers)) {
            refuseRowNumbers(talk.table());
        }
        std::ranges::transform(expressions, m_steps.begin(),
                               [&](const Expression& expression) { return compile(expression, talk.table()); });
        for (const StepPtr& step : m_steps) {
            m_kept.emplace_back(ColumnInfo{.type = step->type, .shape = step->shape});
        }
    }

    void fetch(Select select, const RowSource::Consumer& consume) {
        std::span<const Chunk> sent;
        Table table{m_talk.table()};
        for (const ColumnInfo& column : table.info.columns) {
            const auto usesIt = [&](const Expression& expression) { return expression.mentions(column.name); };
            table.columns.push_back(std::ranges::any_of(m_expressions, usesIt)
                                        ? reader(column, sent, select.addPlain(m_talk.sql().stored(column)))
                                        : nullptr);
        }
        if (select.outputs.empty()) {
            select.addPlain(m_talk.sql().stored(firstReadable(table.info)));
        }
        Frame frame(table);
        std::vector<Chunk> values(m_steps.size());
        m_talk.run(std::move(select), [&](std::size_t rows, std::span<const Chunk> columns) {
            sent = columns;
            for (std::size_t first = 0; first < rows; first += maxChunkRows) {
                frame.moveTo({static_cast<std::int64_t>(first), std::min(maxChunkRows, rows - first)});
                std::ranges::transform(m_steps, values.begin(),
                                       [&](const StepPtr& step) { return frame.evaluate(*step); });
                consume(frame.size(), values);
            }
        });
    }

    /// Adds to kept().
    void keep(Select select) {
        fetch(std::move(select), [&](std::size_t rows, std::span<const Chunk> columns) {
            for (std::size_t place = 0; place < columns.size(); ++place) {
                const std::size_t width = m_steps[place]->valuesPerRow();
                for (std::size_t row = 0; row < rows; ++row) {
                    m_kept[place].addAll(columns[place].part(row * width, width));
                    m_kept[place].endCell();
                }
            }
            m_keptRows += rows;
        });
    }

    Batch kept() {
        Batch batch{m_keptRows, {}, std::vector<ChunkBuffer>(m_kept.size())};
        for (std::size_t place = 0; place < m_kept.size(); ++place) {
            batch.columns.push_back(batch.storage[place].copy(m_kept[place].chunk()));
        }
        return batch;
    }

private:
    static ColumnPtr reader(const ColumnInfo& column, const std::span<const Chunk>& sent, std::size_t place) {
        return columnOf([&column, &sent, place](RowRange rows, ChunkBuffer& /*buffer*/) {
            Chunk values = sent[place].part(static_cast<std::size_t>(rows.first), rows.count);
            if (values.type != visitType(column.type, []<class T>(T) { return dataTypeOf<T>(); }) &&
                values.type != column.type) {
                fail("the column {} has changed its type since the table was opened", quotedName(column.name));
            }
            values.type = column.type;
            return values;
        });
    }

    Conversation& m_talk;
    std::vector<Expression> m_expressions;
    std::vector<StepPtr> m_steps;
    std::vector<ColumnBuilder> m_kept;
    std::size_t m_keptRows = 0;
};

/// Gives `fetch` a choice of about `wanted` scattered rows among `total`. That reads them all, so a large table of an
/// archive gives the first that it finds, and so does one that has no random numbers.
void sample(std::int64_t wanted, std::int64_t total, Conversation& talk, const std::function<void(Select)>& fetch) {
    constexpr std::int64_t mostInArchive = 10'000'000;
    if (total <= wanted || (talk.isArchive() && talk.table().rows > mostInArchive)) {
        fetch({.limit = wanted});
        return;
    }
    try {
        fetch({.conditions = {talk.sql().byChance(static_cast<double>(wanted) / static_cast<double>(total))}});
    } catch (const Error&) {
        if (!talk.isArchive()) {
            throw;
        }
        fetch({.limit = wanted});
    }
}

/// Keeps `count` rows from `first` on, among those of `select`. A cluster sends rows in another order each time, so all
/// columns break ties, lest two pages share a row.
void keepStretch(Fetcher& fetcher, Select select, std::int64_t first, std::int64_t count, bool isDescending,
                 Conversation& talk) {
    for (const ColumnInfo& column : talk.table().columns) {
        if (column.isReadable() && !talk.isArchive()) {
            select.order.push_back({select.addPlain(talk.sql().stored(column)), isDescending});
        }
    }
    select.offset = first;
    select.limit = count;
    if (count > 0) {
        fetcher.keep(std::move(select));
    }
}

void keepSorted(Fetcher& fetcher, const SortKey& key, std::int64_t first, std::int64_t end, Conversation& talk) {
    SqlDialect& sql = talk.sql();
    const std::int64_t known = talk.countKnown({key.expression});
    if (const std::int64_t last = std::min(end, known) - 1; first <= last) {
        Select select{.conditions = {sql.where(isKnown(key.expression))}};
        select.order = {{select.addPlain(sql.value(key.expression)), key.isDescending}};
        if (!talk.isArchive()) {
            // With the page's last key known, the other columns are read only near the rows that can be on it.
            Select ofLast = select;
            ofLast.offset = last;
            ofLast.limit = 1;
            select.conditions.push_back(sql.where(Expression::call(
                key.isDescending ? ">=" : "<=", {key.expression, Expression::literal(talk.totalsOf(ofLast)[0])})));
        }
        keepStretch(fetcher, select, first, last + 1 - first, key.isDescending, talk);
    }
    const std::int64_t from = std::max(first, known);
    keepStretch(fetcher, {.conditions = {sql.where(Expression::call("is null", {key.expression}))}}, from - known,
                end - from, false, talk);
}

} // namespace

Profile answer(const ProfileRequest& request, Conversation& talk) {
    const DataType type = talk.typeOf(request.expression);
    const std::int64_t total = talk.countRows();
    std::vector<double> values;
    double seen = 0;
    const auto keepFinite = [&](std::size_t rows, std::span<const Chunk> columns) {
        seen += static_cast<double>(rows);
        std::ranges::copy_if(columns[0].values<double>(), std::back_inserter(values),
                             [](double value) { return std::isfinite(value); });
    };
    Fetcher fetcher({Expression::call("float", {request.expression})}, talk);
    sample(talk.isArchive() ? 10'000 : 100'000, total, talk,
           [&](Select select) { fetcher.fetch(std::move(select), keepFinite); });
    return Profile::of(std::move(values), type, seen / std::max(static_cast<double>(total), seen));
}

Sketches answer(const SketchRequest& request, Conversation& talk) {
    Fetcher fetcher(request.expressions, talk);
    sample(talk.isArchive() ? 2'000 : 16'384, talk.table().rows, talk,
           [&](Select select) { fetcher.keep(std::move(select)); });
    const Batch rows = fetcher.kept();
    Table table{{.rows = static_cast<std::int64_t>(rows.rows)}};
    SketchRequest ofSample;
    for (std::size_t place = 0; place < rows.columns.size(); ++place) {
        const StepPtr step = compile(request.expressions[place], talk.table());
        table.info.columns.push_back({.name = std::to_string(place), .type = step->type, .shape = step->shape});
        table.columns.push_back(std::make_shared<MemoryColumn>(rows.columns[place], step->valuesPerRow()));
        ofSample.expressions.push_back(Expression::named(std::to_string(place)));
    }
    Sketches sketches = sketch(ofSample, table);
    sketches.areExact &= table.info.rows == talk.table().rows;
    return sketches;
}

Page answer(const PageRequest& request, Conversation& talk) {
    if (request.expressions.empty() && request.count > 0) {
        refuseRowNumbers(talk.table());
    }
    Fetcher fetcher(request.expressions, talk);
    Page page{.total = talk.countRows()};
    page.first = std::clamp<std::int64_t>(request.first, 0, page.total);
    const std::int64_t count = std::clamp<std::int64_t>(request.count, 0, page.total - page.first);
    if (talk.isArchive() && count > 0 && page.first + count > limits::archivePageEnd) {
        fail("an archive can be browsed up to its row {}; select fewer rows", withCommas(limits::archivePageEnd));
    }
    if (count > 0 && !request.order && (talk.isArchive() || (count == page.total && talk.isFiltered()))) {
        fetcher.keep({.offset = page.first, .limit = count});
    } else if (count > 0) {
        keepSorted(fetcher, request.order.value_or(SortKey{Expression::named(firstReadable(talk.table()).name)}),
                   page.first, page.first + count, talk);
    }
    page.values = fetcher.kept();
    if (static_cast<std::int64_t>(page.values.rows) != count) {
        fail("{} has changed since it was opened; open it again", talk.table().name);
    }
    page.rows.resize(page.values.rows);
    std::iota(page.rows.begin(), page.rows.end(), page.first);
    return page;
}

void stream(const RowsRequest& request, Conversation& talk, const std::function<void(Batch)>& deliver) {
    if (request.first > 0) {
        refuseRowNumbers(talk.table());
    }
    const auto copyAndDeliver = [&](std::size_t rows, std::span<const Chunk> columns) {
        Batch batch{rows, {}, std::vector<ChunkBuffer>(columns.size())};
        for (std::size_t place = 0; place < columns.size(); ++place) {
            batch.columns.push_back(batch.storage[place].copy(columns[place]));
        }
        deliver(std::move(batch));
    };
    if (request.limit > 0) {
        Fetcher(request.expressions, talk).fetch({.limit = request.limit}, copyAndDeliver);
    }
}

} // namespace milliard::pushdown
