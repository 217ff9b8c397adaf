#include "core/engine/derived/overlays.h"

#include "core/base/limits.h"
#include "core/expr/frame.h"
#include "core/table/joined_columns.h"

#include <map>
#include <set>

namespace milliard {
namespace {

/// A copy of a chunk of scalars, some of whose values are being replaced.
template <class T>
class Draft {
public:
    Draft(const Chunk& from, DataType type, ChunkBuffer& buffer) : m_buffer(buffer), m_chunk(buffer.copy(from)) {
        m_chunk.type = type;
        if (!isFloat(type) && m_chunk.nulls == nullptr) {
            const std::span<std::uint8_t> nulls = buffer.nulls(from.size);
            std::ranges::fill(nulls, 0);
            m_chunk.nulls = nulls.data();
        }
    }

    template <class From>
    void set(std::size_t index, const From& value) {
        if constexpr (std::is_arithmetic_v<T> && std::is_arithmetic_v<From>) {
            put(index, static_cast<T>(value), false);
        } else if constexpr (std::is_same_v<T, std::string_view> && std::is_convertible_v<From, T>) {
            put(index, m_buffer.keep(value), false);
        } else {
            put(index, nullValue<T>(), true);
        }
    }

    const Chunk& chunk() const { return m_chunk; }

private:
    // The buffer is ours to write to.
    void put(std::size_t index, T value, bool isNull) {
        const_cast<T*>(m_chunk.values<T>().data())[index] = value;
        if (m_chunk.nulls != nullptr) {
            const_cast<std::uint8_t*>(m_chunk.nulls)[index] = isNull ? 1 : 0;
        }
    }

    ChunkBuffer& m_buffer;
    Chunk m_chunk;
};

class Overlay : public Column {
public:
    Overlay(ColumnPtr under, DataType valueType)
        : beneath(std::move(under)), type(valueType), cost(readingCost(*beneath)) {}

    ColumnPtr beneath;
    DataType type;
    std::size_t cost;
};

class CellOverlay : public Overlay {
public:
    using Overlay::Overlay;

    Chunk read(RowRange rows, ChunkBuffer& buffer) const override {
        std::vector<std::pair<std::size_t, const Value*>> changed;
        if (rows.picks == nullptr) {
            for (auto cell = cells.lower_bound(rows.first); cell != cells.end() && cell->first < rows.rowAt(rows.count);
                 ++cell) {
                changed.emplace_back(cell->first - rows.first, &cell->second);
            }
        }
        for (std::size_t index = 0; rows.picks != nullptr && index < rows.count; ++index) {
            if (const auto cell = cells.find(rows.rowAt(index)); cell != cells.end()) {
                changed.emplace_back(index, &cell->second);
            }
        }
        if (changed.empty()) {
            return beneath->read(rows, buffer);
        }
        return visitType(type, [&]<class T>(T) {
            ChunkBuffer scratch;
            Draft<T> draft(beneath->read(rows, scratch), type, buffer);
            for (const auto& cell : changed) {
                std::visit([&](const auto& held) { draft.set(cell.first, held); }, *cell.second);
            }
            return draft.chunk();
        });
    }

    std::map<std::int64_t, Value> cells;
};

class ValuesOverlay : public Overlay {
public:
    using Overlay::Overlay;

    Chunk read(RowRange rows, ChunkBuffer& buffer) const override {
        Frame frame(used);
        frame.moveTo(rows);
        const Chunk values = frame.evaluate(*value);
        const Chunk holds = condition ? frame.evaluate(*condition) : Chunk();
        return visitType(type, [&]<class T>(T) {
            ChunkBuffer scratch;
            Draft<T> draft(beneath->read(rows, scratch), type, buffer);
            visitType(values.type, [&]<class From>(From) {
                for (std::size_t row = 0; row < rows.count; ++row) {
                    if (condition &&
                        (holds.values<std::uint8_t>()[row] == 0 || (holds.nulls != nullptr && holds.nulls[row] != 0))) {
                        continue;
                    }
                    const From one = values.values<From>()[row];
                    bool isNull = values.nulls != nullptr && values.nulls[row] != 0;
                    if constexpr (std::is_floating_point_v<From>) {
                        isNull = std::isnan(one);
                    }
                    isNull ? draft.set(row, Null()) : draft.set(row, one);
                }
            });
            return draft.chunk();
        });
    }

    /// Only the columns that the steps read. The others would keep every earlier state alive.
    Table used;
    StepPtr value;
    StepPtr condition;
};

class NullRows : public Overlay {
public:
    using Overlay::Overlay;

    Chunk read(RowRange rows, ChunkBuffer& buffer) const override { return whole->read(rows, buffer); }

    ColumnPtr whole;
};

/// Whether a column has any number of null rows after its last, under any cells that were typed.
bool isEndless(const Column* column) {
    while (const auto* cells = dynamic_cast<const CellOverlay*>(column)) {
        column = cells->beneath.get();
    }
    return dynamic_cast<const NullRows*>(column) != nullptr;
}

void findColumns(const StepPtr& step, std::set<const Step*>& seen, std::set<std::size_t>& columns) {
    if (!step || !seen.insert(step.get()).second) {
        return;
    }
    if (step->column) {
        columns.insert(*step->column);
    }
    for (const StepPtr& input : step->inputs) {
        findColumns(input, seen, columns);
    }
}

} // namespace

ColumnPtr withCell(ColumnPtr beneath, DataType type, std::int64_t row, Value value) {
    auto overlay = std::make_shared<CellOverlay>(std::move(beneath), type);
    overlay->cells.emplace(row, std::move(value));
    // Undo keeps every state. Merging only layers of a size, as a counter carries, keeps both them and reads small.
    for (const CellOverlay* lower = nullptr;
         (lower = dynamic_cast<const CellOverlay*>(overlay->beneath.get())) != nullptr &&
         lower->cells.size() <= overlay->cells.size();) {
        overlay->cells.insert(lower->cells.begin(), lower->cells.end());
        overlay->beneath = ColumnPtr(lower->beneath);
    }
    return overlay;
}

ColumnPtr withValues(ColumnPtr beneath, DataType type, const Table& table, StepPtr value, StepPtr condition) {
    auto overlay = std::make_shared<ValuesOverlay>(std::move(beneath), type);
    std::set<const Step*> seen;
    std::set<std::size_t> columns;
    findColumns(value, seen, columns);
    findColumns(condition, seen, columns);
    ++overlay->cost;
    overlay->used.columns.resize(table.columns.size());
    for (const std::size_t column : columns) {
        overlay->cost += readingCost(*table.columns[column]) - 1;
        overlay->used.columns[column] = table.columns[column];
    }
    overlay->value = std::move(value);
    overlay->condition = std::move(condition);
    return overlay;
}

std::size_t readingCost(const Column& column) {
    const auto* overlay = dynamic_cast<const Overlay*>(&column);
    return overlay != nullptr ? overlay->cost : 1;
}

ColumnPtr withNullRows(const ColumnPtr& beneath, const ColumnInfo& column, std::int64_t rows) {
    if (isEndless(beneath.get())) {
        return beneath;
    }
    auto overlay = std::make_shared<NullRows>(beneath, column.type);
    overlay->whole = concatenated({{beneath, rows}, {allNull(column.type, column.valuesPerRow()), limits::rows}},
                                  column.type, column.valuesPerRow());
    return overlay;
}

} // namespace milliard
