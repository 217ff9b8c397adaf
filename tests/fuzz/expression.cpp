#include "core/expr/compile.h"
#include "core/expr/frame.h"
#include "core/expr/scope.h"
#include "core/table/memory_column.h"
#include "tests/fuzz/fuzzing.h"

using namespace milliard;

namespace {

template <class T>
void addColumn(Table& table, const ColumnInfo& info, const std::vector<T>& values) {
    Chunk chunk = Chunk::of(std::span(values));
    chunk.type = info.type;
    table.info.columns.push_back(info);
    table.columns.push_back(std::make_shared<MemoryColumn>(chunk, info.valuesPerRow()));
}

Table awkwardTable() {
    Table table{{.rows = 3}};
    addColumn<double>(table, {"x"}, {-1e308, 0, nullNumber});
    addColumn<std::int64_t>(table, {"n", DataType::Int64}, {INT64_MIN, -1, INT64_MAX});
    addColumn<std::uint64_t>(table, {"u", DataType::UInt64}, {0, 64, UINT64_MAX});
    addColumn<std::int64_t>(table, {"t", DataType::Time}, {INT64_MIN, 0, INT64_MAX});
    addColumn<std::uint8_t>(table, {"ok", DataType::Bool}, {0, 1, 1});
    addColumn<std::string_view>(table, {"s", DataType::String}, {"", "α%", "-00:30:00"});
    addColumn<float>(table, {.name = "v", .type = DataType::Float32, .shape = {2}}, {1, 2, 3, 4, 5, 6});
    return table;
}

} // namespace

/// What parses must print as text that parses to the same, and what compiles must run.
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const Table table = awkwardTable();
    std::optional<Expression> parsed;
    try {
        parsed = Expression::parse({reinterpret_cast<const char*>(data), size});
        const StepPtr step = compile(Scope(table.info).resolve(*parsed), table.info);
        Frame frame(table);
        frame.moveTo({0, 3});
        frame.evaluate(*step);
    } catch (const Error&) {
        if (!parsed) {
            return 0;
        }
    }
    if (Expression::parse(parsed->text()).digest() != parsed->digest()) {
        throw std::logic_error("it prints as another expression: " + parsed->text());
    }
    return 0;
}
