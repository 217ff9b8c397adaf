#include "core/binning/accumulator.h"

#include "core/binning/moments.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"

namespace milliard {
namespace {

using Kind = Statistic::Kind;

class Counter : public Accumulator {
public:
    explicit Counter(std::size_t cells) : m_low(cells + spareCells), m_carried(m_low.size()) {}

    void add(const Hits& hits, std::span<const Chunk> /*inputs*/) override {
        const ByteCounts counts = *plainCounts();
#pragma GCC unroll 8
        for (const std::uint32_t cell : std::span(hits.cells, hits.count)) {
            counts.add(cell);
        }
    }

    std::optional<ByteCounts> plainCounts() final { return ByteCounts{m_low.data(), m_carried.data()}; }

    GridLayer total(std::span<const Accumulator* const> parts) const override {
        GridLayer layer{std::vector<double>(m_low.size() - spareCells)};
        for (const Accumulator* part : parts) {
            const auto& counter = static_cast<const Counter&>(*part);
            for (std::size_t cell = 0; cell < layer.values.size(); ++cell) {
                layer.values[cell] += 256.0 * counter.m_carried[cell] + counter.m_low[cell];
            }
        }
        return layer;
    }

private:
    std::vector<std::uint8_t> m_low;
    std::vector<std::uint32_t> m_carried;
};

// A cell has add(values…, weight), merge(other) and result(kind), and never sees a null.

struct SumCell {
    /// A vector, so that one instruction adds to both.
    using Pair = double __attribute__((vector_size(16)));
    Pair sumAndWeight{};

    void add(double value, double weight) { sumAndWeight += Pair{value * weight, weight}; }
    void merge(const SumCell& other) { sumAndWeight += other.sumAndWeight; }
    double result(Kind kind) const {
        const double sum = sumAndWeight[0];
        const double weight = sumAndWeight[1];
        if (kind == Kind::Count) {
            return weight;
        }
        return weight == 0 && sum == 0 ? nullNumber : kind == Kind::Sum ? sum : sum / weight;
    }
};

template <class T>
struct IntegerSumCell {
    __int128 sum = 0;
    bool hasValues = false;

    void add(T value, double /*weight*/) { merge({value, true}); }
    void merge(const IntegerSumCell& other) {
        sum += other.sum;
        hasValues |= other.hasValues;
    }
    Value result(Kind /*kind*/) const {
        const bool fits = sum >= std::numeric_limits<T>::min() && sum <= std::numeric_limits<T>::max();
        return !hasValues ? Value() : fits ? Value(static_cast<T>(sum)) : Value(static_cast<double>(sum));
    }
};

template <class T>
struct ExtremesCell {
    using Limits = std::numeric_limits<T>;

    T least = Limits::has_infinity ? Limits::infinity() : Limits::max();
    T most = Limits::has_infinity ? -Limits::infinity() : Limits::min();

    void add(T value, double /*weight*/) { merge({value, value}); }
    void merge(const ExtremesCell& other) {
        least = std::min(least, other.least);
        most = std::max(most, other.most);
    }
    auto result(Kind kind) const {
        const T extreme = kind == Kind::Min ? least : most;
        if constexpr (std::is_integral_v<T>) {
            return least > most ? Value() : Value(extreme);
        } else {
            return least > most ? nullNumber : extreme;
        }
    }
};

struct SpreadCell : Moments {
    double result(Kind kind) const { return kind == Kind::Variance ? variance() : std::sqrt(variance()); }
};

struct JointCell : JointMoments {
    double result(Kind kind) const { return kind == Kind::Covariance ? covariance() : correlation(); }
};

/// Sums about the cell's first pair of values, which bear a large offset and need no division. It takes no weights.
struct alignas(64) TensorCell {
    using Pair = SumCell::Pair;

    Pair pivot{};
    Pair sums{};
    Pair squares{};
    Pair productsAndCount{};

    void add(double a, double b, double /*weight*/) {
        if (productsAndCount[1] == 0) {
            pivot = Pair{a, b};
        }
        const Pair offsets = Pair{a, b} - pivot;
        sums += offsets;
        squares += offsets * offsets;
        productsAndCount += Pair{offsets[0] * offsets[1], 1};
    }

    JointMoments moments() const {
        const double count = productsAndCount[1];
        const Pair shift = sums / std::max(count, 1.0);
        const Pair scatter = squares - sums * shift;
        return {{count, pivot[0] + shift[0], std::max(scatter[0], 0.0)},
                {count, pivot[1] + shift[1], std::max(scatter[1], 0.0)},
                productsAndCount[0] - sums[0] * shift[1]};
    }
};

struct alignas(32) VectorCell {
    SumCell::Pair sums{};
    std::int64_t count = 0;

    void add(double a, double b, double /*weight*/) {
        sums += SumCell::Pair{a, b};
        ++count;
    }

    JointMoments moments() const {
        const auto weight = static_cast<double>(count);
        const SumCell::Pair means = sums / std::max(weight, 1.0);
        return {{weight, means[0], 0}, {weight, means[1], 0}, 0};
    }
};

template <class Cell>
concept GivesMoments = requires(const Cell& cell) { cell.moments(); };

/// Its inputs are one or two values of type T, and then perhaps a weight.
template <class Cell, class T>
class Cells : public Accumulator {
public:
    Cells(std::size_t cells, Kind kind) : m_cells(cells + spareCells), m_kind(kind) {}

    void add(const Hits& hits, std::span<const Chunk> inputs) override {
        if (inputs.size() > valueCount) {
            addWeighted(hits, inputs,
                        [weights = inputs.back().values<double>()](std::uint32_t row) { return weights[row]; });
        } else {
            addWeighted(hits, inputs, [](std::uint32_t) { return 1.0; });
        }
    }

    std::optional<Footprint> footprint(std::span<const Chunk> inputs) const override {
        const bool areFew = m_cells.size() * sizeof(Cell) <= 128 << 10;
        return Footprint{
            areFew ? nullptr : m_cells.data(), sizeof(Cell), {inputs[0].data, inputs[valueCount - 1].data}};
    }

    GridLayer total(std::span<const Accumulator* const> parts) const override {
        GridLayer layer{std::vector<double>(m_cells.size() - spareCells)};
        for (std::size_t index = 0; index < layer.values.size(); ++index) {
            if constexpr (GivesMoments<Cell>) {
                JointMoments& moments = layer.moments.emplace_back();
                for (const Accumulator* part : parts) {
                    moments.merge(static_cast<const Cells&>(*part).m_cells[index].moments());
                }
                layer.values[index] = moments.x.weight;
            } else if constexpr (std::is_integral_v<T>) {
                layer.values[index] = toDouble(layer.integers.emplace_back(merged(parts, index).result(m_kind)));
            } else {
                layer.values[index] = merged(parts, index).result(m_kind);
            }
        }
        return layer;
    }

private:
    static constexpr std::size_t valueCount = std::is_same_v<Cell, JointCell> || GivesMoments<Cell> ? 2 : 1;

    static Cell merged(std::span<const Accumulator* const> parts, std::size_t index) {
        Cell cell;
        for (const Accumulator* part : parts) {
            cell.merge(static_cast<const Cells&>(*part).m_cells[index]);
        }
        return cell;
    }

    template <class Weights>
    void addWeighted(const Hits& hits, std::span<const Chunk> inputs, Weights weightOf) {
        const T* first = inputs[0].values<T>().data();
        const T* last = inputs[valueCount - 1].values<T>().data();
        const std::uint8_t* nulls = std::is_integral_v<T> ? nullFlags(inputs[0]) : nullptr;
        Cell* cells = m_cells.data();
        const auto [count, places, rows] = hits;

#pragma GCC unroll 4
        for (std::size_t hit = 0; hit < count; ++hit) {
            const std::uint32_t row = rows[hit];
            Cell& cell = cells[places[hit]];

            const T value = first[row];
            const double weight = weightOf(row);
            if constexpr (valueCount == 2) {
                if (!std::isunordered(value, last[row]) && !std::isnan(weight)) {
                    cell.add(value, last[row], weight);
                }
            } else if (std::is_integral_v<T> ? nulls[row] == 0 : !std::isunordered(value, weight)) {
                cell.add(value, weight);
            }
        }
    }

    std::vector<Cell> m_cells;
    Kind m_kind;
};

template <class Cell, class T = double>
CompiledStatistic inCells(Kind kind, std::vector<StepPtr> inputs) {
    return {std::move(inputs), [kind](std::size_t cells) { return std::make_unique<Cells<Cell, T>>(cells, kind); },
            sizeof(Cell), kind == Kind::Count || kind == Kind::Sum || GivesMoments<Cell>};
}

template <class T>
CompiledStatistic inIntegerCells(Kind kind, const StepPtr& input) {
    return kind == Kind::Sum ? inCells<IntegerSumCell<T>, T>(kind, {input})
                             : inCells<ExtremesCell<T>, T>(kind, {input});
}

std::vector<StepPtr> compileArguments(const Statistic& statistic, const TableInfo& table) {
    constexpr std::array ofPairs{Kind::Covariance, Kind::Correlation, Kind::Tensor, Kind::Vector};
    const std::size_t needed = std::ranges::count(ofPairs, statistic.kind) > 0 ? 2 : 1;
    if (statistic.kind == Kind::Count && statistic.arguments.empty()) {
        return {constantStep(1.0)};
    }
    if (statistic.arguments.size() != needed) {
        fail("write the statistic as {}({})", Statistic::nameOf(statistic.kind), needed == 1 ? "x" : "x, y");
    }
    std::vector<StepPtr> steps;
    steps.reserve(needed);
    for (const Expression& argument : statistic.arguments) {
        steps.push_back(compileNumber(argument, table));
    }
    return steps;
}

} // namespace

CompiledStatistic compileStatistic(const Statistic& statistic, const TableInfo& table) {
    const Kind kind = statistic.kind;
    if (statistic.isPlainCount()) {
        return {{}, [](std::size_t cells) { return std::make_unique<Counter>(cells); }, 5, true};
    }
    std::vector<StepPtr> inputs = compileArguments(statistic, table);
    const bool isExtreme = kind == Kind::Min || kind == Kind::Max;
    if ((isExtreme || kind == Kind::Sum) && isExact(inputs[0]->type) && !statistic.weight) {
        const StepPtr wide = widened(inputs[0]);
        return wide->type == DataType::Int64 ? inIntegerCells<std::int64_t>(kind, wide)
                                             : inIntegerCells<std::uint64_t>(kind, wide);
    }
    if (statistic.weight) {
        inputs.push_back(compileNumber(*statistic.weight, table));
    }
    std::ranges::transform(inputs, inputs.begin(), toFloat64);
    if (isExtreme) {
        return inCells<ExtremesCell<double>>(kind, inputs);
    }
    if (kind == Kind::Variance || kind == Kind::Deviation) {
        return inCells<SpreadCell>(kind, inputs);
    }
    if (kind == Kind::Tensor || kind == Kind::Vector) {
        return kind == Kind::Tensor ? inCells<TensorCell>(kind, inputs) : inCells<VectorCell>(kind, inputs);
    }
    return statistic.arguments.size() == 2 ? inCells<JointCell>(kind, inputs) : inCells<SumCell>(kind, inputs);
}

} // namespace milliard
