#include "app/python/native/answers.h"

#include "app/python/native/collector.h"
#include "app/python/native/own_columns.h"
#include "app/python/native/reading.h"
#include "core/engine/local_snapshot.h"
#include "core/engine/queried_rows.h"
#include "core/expr/compile.h"

#include <bit>
#include <numeric>

namespace milliard::python {
namespace {

Expression numberIn(const Scope& scope, const std::string& text) {
    return within(text, [&] {
        Expression expression = scope.resolve(readNameOrFormula(scope, text));
        compileNumber(expression, scope.table());
        return expression;
    });
}

template <class Kind>
std::shared_ptr<const Kind> answerTo(const Call& call, const TableState& state, Request request) {
    return call.engine.await({state.table, state.where(), std::move(request), false, false}, call.progress).as<Kind>();
}

/// The whole column, if it lies in memory or in a mapping as numpy can take it.
std::optional<Cells> viewOfColumn(const TableState& state, const Expression& resolved) {
    if (state.filter || !state.table->abilities().isHere || state.info().rows < 2) {
        return std::nullopt;
    }
    const std::shared_ptr<const Table> table = tableOf(state.table);
    const StepPtr step = compile(resolved, table->info);
    if (!step->column || step->type == DataType::String || isFunction(*table->columns[*step->column])) {
        return std::nullopt;
    }
    table->checkIntact();
    const Column& column = *table->columns[*step->column];
    const auto rows = static_cast<std::size_t>(table->info.rows);
    const auto owner =
        std::make_shared<std::pair<ColumnPtr, ChunkBuffer>>(table->columns[*step->column], ChunkBuffer());
    if (const auto* stored = dynamic_cast<const StoredNumbers*>(&column)) {
        return Cells{{step->type, rows * step->valuesPerRow()}, owner, true, stored->place()};
    }
    // A column that decodes gives every row at the buffer's address, and one in pieces gives them far apart.
    const auto addressOf = [&](std::int64_t row) {
        return reinterpret_cast<std::uintptr_t>(column.read({row, 1}, owner->second).data);
    };
    const std::uintptr_t first = addressOf(0);
    if (addressOf(table->info.rows - 1) - first != (rows - 1) * step->valuesPerRow() * byteSize(step->type)) {
        return std::nullopt;
    }
    Chunk whole = column.read({0, rows}, owner->second);
    whole.type = step->type;
    return Cells{whole, owner, true};
}

std::vector<Cells> copiesOfColumns(const Call& call, const TableState& state, const QueriedRows::Choice& choice) {
    const QueriedRows rows(call.engine, state.table, state.scope(), choice, call.progress);
    std::vector<Cells> copies;
    std::vector<Collector> collectors;
    for (const ColumnInfo& column : rows.info().columns) {
        const auto buffer = std::make_shared<ChunkBuffer>();
        collectors.emplace_back(column.type, static_cast<std::size_t>(rows.info().rows) * column.valuesPerRow(),
                                *buffer);
        copies.push_back({{}, buffer});
    }
    std::vector<std::size_t> all(copies.size());
    std::iota(all.begin(), all.end(), 0);
    const auto collect = [&](std::size_t /*count*/, std::span<const Chunk> chunks) {
        for (const std::size_t place : all) {
            collectors[place].add(chunks[place]);
        }
    };
    if (rows.info().rows > 0) {
        rows.read(all, collect, call.progress);
    }
    for (const std::size_t place : all) {
        copies[place].chunk = collectors[place].chunk();
    }
    return copies;
}

/// Nothing if they do not all fit a T.
template <class T>
std::optional<Cells> integersAs(const std::vector<Value>& integers) {
    const auto buffer = std::make_shared<ChunkBuffer>();
    const std::span<T> values = buffer->values<T>(integers.size());
    const std::span<std::uint8_t> nulls = buffer->nulls(integers.size());
    for (std::size_t cell = 0; cell < integers.size(); ++cell) {
        nulls[cell] = std::holds_alternative<Null>(integers[cell]) ? 1 : 0;
        values[cell] = 0;
        const auto store = [&]<class Held>(const Held& value) {
            if constexpr (std::is_integral_v<Held>) {
                values[cell] = static_cast<T>(value);
                return std::in_range<T>(+value);
            }
            return std::is_same_v<Held, Null>;
        };
        if (!std::visit(store, integers[cell])) {
            return std::nullopt;
        }
    }
    return Cells{Chunk::of(values, nulls.data()), buffer};
}

Cells cellsOfGrid(const Statistic& statistic, const std::shared_ptr<const Grid>& grid) {
    const GridLayer& layer = grid->layers[0];
    if (!layer.integers.empty()) {
        for (const auto convert : {integersAs<std::int64_t>, integersAs<std::uint64_t>}) {
            if (const std::optional<Cells> exact = convert(layer.integers)) {
                return *exact;
            }
        }
    }
    // Fresh memory for a large grid would cost a few percent of a scan, so one that nobody else holds is used up.
    const auto values = std::make_shared<std::vector<double>>();
    if (grid.use_count() == 1) {
        values->swap(const_cast<GridLayer&>(layer).values);
    } else {
        *values = layer.values;
    }
    if (statistic.kind != Statistic::Kind::Count || statistic.weight) {
        return {Chunk::of(std::span(*values)), values};
    }
    for (double& value : *values) {
        value = std::bit_cast<double>(static_cast<std::int64_t>(value));
    }
    return {{DataType::Int64, values->size(), values->data()}, values};
}

} // namespace

std::vector<Definition> columnsFor(const TableState& state, const std::optional<Texts>& expressions) {
    if (!expressions) {
        return state.columns();
    }
    const Scope scope = state.scope();
    std::vector<Definition> columns;
    for (const std::string& text : *expressions) {
        const Expression expression = readNameOrFormula(scope, text);
        columns.push_back({expression.kind() == Expression::Kind::Name ? expression.name() : text, expression});
    }
    return columns;
}

std::int64_t countRows(const TableState& state) {
    return !state.filter && state.table->abilities().isHere
               ? state.info().rows
               : released([&](const Call& call) { return answerTo<Summary>(call, state, SummaryRequest())->rows; });
}

py::list readColumns(const TableState& state, const std::optional<Texts>& expressions, std::int64_t limit) {
    const Scope scope = state.scope();
    const std::vector<Definition> columns = columnsFor(state, expressions);
    std::vector<std::optional<Cells>> views;
    const std::vector<Cells> copies = released([&](const Call& call) {
        QueriedRows::Choice rest{{}, state.where(), limit};
        for (const Definition& column : columns) {
            views.push_back(limit < state.info().rows ? std::nullopt
                                                      : viewOfColumn(state, scope.resolve(column.expression)));
            if (!views.back()) {
                rest.columns.push_back({std::to_string(views.size()), column.expression});
            }
        }
        return rest.columns.empty() ? std::vector<Cells>() : copiesOfColumns(call, state, rest);
    });
    py::list read;
    auto copy = copies.begin();
    for (std::size_t place = 0; place < columns.size(); ++place) {
        ColumnInfo info = scope.describe(columns[place].expression);
        info.name = columns[place].name;
        read.append(
            py::make_tuple(labelsOf(info), toPython(views[place] ? *views[place] : *copy++, info.valuesPerRow())));
    }
    return read;
}

py::tuple binRows(const TableState& state, const std::vector<AxisTuple>& axes, const std::string& statistic,
                  const std::optional<std::string>& weight) {
    const Scope scope = state.scope();
    GridRequest request{.statistics = {readStatistic(scope, statistic)}};
    for (const auto& [expression, low, high, bins] : axes) {
        request.axes.push_back({numberIn(scope, expression), EvenBins{low, high, bins}});
    }
    Statistic& wanted = request.statistics[0];
    for (Expression& argument : wanted.arguments) {
        within(statistic, [&] { return compileNumber(argument = scope.resolve(argument), scope.table()); });
    }
    if (weight) {
        wanted.weight = numberIn(scope, *weight);
    }
    const auto grid = released([&](const Call& call) { return answerTo<Grid>(call, state, request); });
    return py::make_tuple(toPython(cellsOfGrid(wanted, grid), 1), grid->inside, grid->outside, grid->null);
}

py::list summarise(const TableState& state, const Texts& expressions, const std::vector<double>& shares) {
    SummaryRequest request;
    for (const std::string& text : expressions) {
        request.expressions.push_back(numberIn(state.scope(), text));
    }
    std::ranges::for_each(shares, checkedShare);
    std::vector<Quantiles> quantiles(expressions.size());
    const std::shared_ptr<const Summary> summary = released([&](const Call& call) {
        for (std::size_t index = 0; !shares.empty() && index < quantiles.size(); ++index) {
            quantiles[index] = *answerTo<Quantiles>(call, state, QuantilesRequest{request.expressions[index], shares});
        }
        return answerTo<Summary>(call, state, request);
    });
    py::list columns;
    for (std::size_t index = 0; index < expressions.size(); ++index) {
        const ColumnSummary& column = summary->columns[index];
        py::list values;
        for (const Value& value : quantiles[index].values) {
            values.append(valueOf(value));
        }
        columns.append(py::make_tuple(column.count, summary->rows - column.count, valueOf(column.min),
                                      valueOf(column.max), column.mean, column.deviation, values));
    }
    return columns;
}

std::pair<double, double> firstRange(const TableState& state, const std::string& expression) {
    const ProfileRequest request{numberIn(state.scope(), expression)};
    const Interval range =
        released([&](const Call& call) { return answerTo<Profile>(call, state, request)->firstRange(); });
    return {range.low, range.high};
}

} // namespace milliard::python
