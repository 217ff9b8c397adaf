#include "app/python/native/own_columns.h"

#include "app/python/native/collector.h"
#include "app/python/native/reading.h"
#include "core/base/limits.h"
#include "core/engine/local_engine.h"
#include "core/engine/local_snapshot.h"
#include "core/expr/compile.h"
#include "core/expr/frame.h"

#include <pybind11/stl.h>

namespace milliard::python {
namespace {

/// As numpy spells them, in the order of TimeUnit.
constexpr std::array<std::string_view, 5> timeUnitNames{"D", "s", "ms", "us", "ns"};

ColumnPtr columnOfCells(Cells cells, std::size_t valuesPerRow) {
    return columnOf([cells = std::move(cells), valuesPerRow](RowRange rows, ChunkBuffer& buffer) {
        const Chunk run =
            cells.chunk.part(static_cast<std::size_t>(rows.first) * valuesPerRow, rows.count * valuesPerRow);
        return rows.picks != nullptr ? buffer.gather(run, {rows.picks, rows.count}, valuesPerRow) : run;
    });
}

/// `chosen` has the values of the rows at `places`, among `rows` that are otherwise null.
Chunk scattered(const Chunk& chosen, std::span<const std::uint32_t> places, std::size_t rows, std::size_t valuesPerRow,
                ChunkBuffer& buffer) {
    return visitType(chosen.type, [&]<class T>(T) {
        const std::span<T> values = buffer.values<T>(rows * valuesPerRow);
        const std::span<std::uint8_t> nulls = buffer.nulls(values.size());
        std::ranges::fill(values, nullValue<T>());
        std::ranges::fill(nulls, 1);
        for (std::size_t index = 0; index < chosen.size; ++index) {
            const std::size_t place = places[index / valuesPerRow] * valuesPerRow + index % valuesPerRow;
            nulls[place] = chosen.nulls != nullptr ? chosen.nulls[index] : 0;
            if constexpr (std::is_same_v<T, std::string_view>) {
                values[place] = buffer.keep(chosen.values<T>()[index]);
            } else {
                values[place] = chosen.values<T>()[index];
            }
        }
        return Chunk{chosen.type, values.size(), values.data(), isFloat(chosen.type) ? nullptr : nulls.data()};
    });
}

class PythonColumn : public Column {
public:
    PythonColumn(const TableState& state, ColumnInfo info, py::object function, const std::vector<std::string>& inputs)
        : m_table(tableOf(state.table)), m_info(std::move(info)), m_function(shared(std::move(function))) {
        const Scope scope = state.scope();
        for (const std::string& input : inputs) {
            m_inputs.push_back(compile(scope.resolve(readNameOrFormula(scope, input)), m_table->info));
        }
        if (state.filter) {
            m_filter = compileCondition(Selection(state.filter->condition).membership(), m_table->info);
        }
    }

    Chunk read(RowRange rows, ChunkBuffer& buffer) const override {
        if (rows.count > maxChunkRows) {
            return readInParts(rows, buffer);
        }
        Frame frame(*m_table);
        frame.moveTo(rows);
        std::vector<std::uint32_t> places;
        const std::uint8_t* isKept = m_filter ? frame.evaluate(*m_filter).values<std::uint8_t>().data() : nullptr;
        for (std::uint32_t place = 0; isKept != nullptr && place < rows.count; ++place) {
            if (isKept[place] != 0) {
                places.push_back(place);
            }
        }
        const std::size_t count = m_filter ? places.size() : rows.count;
        if (count == 0) {
            return scattered({m_info.type}, {}, rows.count, m_info.valuesPerRow(), buffer);
        }
        // The function gets copies, which it may change or keep.
        std::vector<Cells> inputs;
        for (const StepPtr& step : m_inputs) {
            const auto copy = std::make_shared<ChunkBuffer>();
            const Chunk all = frame.evaluate(*step);
            inputs.push_back({m_filter ? copy->gather(all, places, step->valuesPerRow()) : copy->copy(all), copy});
        }
        Chunk made;
        runInPython([&] {
            py::list pairs;
            for (std::size_t index = 0; index < inputs.size(); ++index) {
                pairs.append(toPython(inputs[index], m_inputs[index]->valuesPerRow()));
            }
            const Cells result = fromPython((*m_function)(count, pairs), m_info.type, count * m_info.valuesPerRow());
            made = m_filter ? scattered(result.chunk, places, rows.count, m_info.valuesPerRow(), buffer)
                            : buffer.copy(result.chunk);
        });
        return made;
    }

private:
    Chunk readInParts(RowRange rows, ChunkBuffer& buffer) const {
        ChunkBuffer scratch;
        Collector whole(m_info.type, rows.count * m_info.valuesPerRow(), buffer);
        for (std::size_t done = 0; done < rows.count; done += maxChunkRows) {
            const std::size_t count = std::min(maxChunkRows, rows.count - done);
            whole.add(read(rows.picks != nullptr ? RowRange{rows.first, count, rows.picks + done}
                                                 : RowRange{rows.rowAt(done), count},
                           scratch));
        }
        return whole.chunk();
    }

    std::shared_ptr<const Table> m_table;
    ColumnInfo m_info;
    std::shared_ptr<const py::object> m_function;
    std::vector<StepPtr> m_inputs;
    StepPtr m_filter;
};

TableRef withColumn(const TableRef& snapshot, const ColumnInfo& info, ColumnPtr column) {
    auto table = std::make_shared<Table>(*tableOf(snapshot));
    table->info.columns.push_back(info);
    table->columns.push_back(std::move(column));
    // It gets a new one, so that nothing in the cache is taken for its own.
    table->fingerprint = {};
    return LocalEngine::adopt(std::move(table), "");
}

void requireHere(const TableState& state, std::string_view what) {
    if (!state.stored->abilities().isHere) {
        fail("{} is not on this machine, so it takes no {}; copy() the rows that you need", state.title, what);
    }
}

} // namespace

ColumnInfo columnFrom(const py::dict& labels) {
    const auto text = [&](const char* key) { return labels[key].cast<std::string>(); };
    ColumnInfo column{.name = text("name"),
                      .type = typeNamed(text("type")).value(),
                      .unit = text("unit"),
                      .ucd = text("ucd"),
                      .description = text("description"),
                      .shape = labels["shape"].cast<std::vector<std::int64_t>>()};
    if (column.type == DataType::Time) {
        column.timeUnit =
            static_cast<TimeUnit>(std::ranges::find(timeUnitNames, text("time_unit")) - timeUnitNames.begin());
    }
    if (column.valuesPerRow() == 0 || column.valuesPerRow() * byteSize(column.type) > limits::cellBytes) {
        fail("the cells of {} are empty, or larger than the limit of {} MiB", quotedName(column.name),
             limits::cellBytes >> 20);
    }
    return column;
}

py::dict labelsOf(const ColumnInfo& column) {
    using namespace py::literals;
    const std::string_view timeUnit =
        column.type == DataType::Time ? timeUnitNames[static_cast<std::size_t>(column.timeUnit)] : "";
    return py::dict("name"_a = textOf(column.name), "type"_a = typeName(column.type), "unit"_a = textOf(column.unit),
                    "ucd"_a = textOf(column.ucd), "description"_a = textOf(column.description),
                    "shape"_a = py::tuple(py::cast(column.shape)), "time_unit"_a = timeUnit);
}

TableState tableInMemory(const std::string& name, std::int64_t rows, const std::vector<py::dict>& labels,
                         const py::list& values) {
    if (labels.size() > limits::columns) {
        fail("the table has more than the limit of {} columns", limits::columns);
    }
    auto table = std::make_shared<Table>(Table{.info = {.name = name, .rows = rows}});
    for (const py::dict& each : labels) {
        ColumnInfo& column = table->info.columns.emplace_back(columnFrom(each));
        const py::object pair = values[table->columns.size()];
        Cells cells = fromPython(pair, column.type, static_cast<std::size_t>(rows) * column.valuesPerRow());
        column.mayHoldNulls = isFloat(column.type) || cells.chunk.nulls != nullptr;
        table->columns.push_back(columnOfCells(std::move(cells), column.valuesPerRow()));
    }
    makeNamesUnique(table->info.columns);
    return {.table = LocalEngine::adopt(std::move(table), ""), .title = name};
}

TableState withFunction(TableState state, const py::dict& labels, py::object function,
                        const std::vector<std::string>& inputs) {
    requireHere(state, "function");
    const ColumnInfo info = columnFrom(labels);
    const auto column = std::make_shared<PythonColumn>(state, info, std::move(function), inputs);
    return withStoredColumn(std::move(state), info, column);
}

TableState withStoredColumn(TableState state, const ColumnInfo& info, const ColumnPtr& column) {
    const bool hasMasks = state.table != state.stored;
    state.stored = withColumn(state.stored, info, column);
    state.table = hasMasks ? withColumn(state.table, info, column) : state.stored;
    return state;
}

bool isFunction(const Column& column) {
    return dynamic_cast<const PythonColumn*>(&column) != nullptr;
}

TableState withMask(TableState state, const py::handle& mask, std::int64_t size) {
    requireHere(state, "mask");
    const Cells given = fromPython(mask, DataType::Bool, static_cast<std::size_t>(size));
    const auto flags = std::make_shared<std::vector<std::uint8_t>>();
    runReleased([&](const Call& call) {
        const std::span<const std::uint8_t> wanted = given.chunk.values<std::uint8_t>();
        const Expression isKept = Selection(state.where().value_or(Expression::literal(true))).membership();
        std::size_t used = 0;
        flags->reserve(static_cast<std::size_t>(state.info().rows));
        call.engine.await({state.table, {}, RowsRequest{{isKept}}}, call.progress, [&](const Batch& batch) {
            for (const std::uint8_t kept : batch.columns[0].values<std::uint8_t>()) {
                flags->push_back(kept != 0 && used < wanted.size() && wanted[used] != 0 ? 1 : 0);
                used += kept;
            }
        });
        if (used != wanted.size()) {
            fail("the mask has {} values, and the table {} rows", wanted.size(), used);
        }
    });
    // As a guest, the column serves expressions but is none of the table's own.
    const ColumnInfo info{.name = state.unusedName("(mask) "), .type = DataType::Bool, .mayHoldNulls = false};
    state.table =
        withColumn(state.table, info, columnOfCells({{DataType::Bool, flags->size(), flags->data()}, flags}, 1));
    state.selections.push_back(
        {.name = info.name, .selection = Selection(Expression::named(info.name)), .isGuest = true});
    state.filter = Filter{Expression::named(info.name)};
    return state;
}

} // namespace milliard::python
