#include "tests/support/workbench.h"

#include "core/engine/queried_rows.h"
#include "tests/support/properties.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace milliard::test {

namespace {

std::string textOf(const Row& row) {
    std::vector<std::string> cells(row.size());
    std::ranges::transform(row, cells.begin(), toText);
    return fmt::format("{}", fmt::join(cells, " "));
}

std::string drawText() {
    std::string text = drawOneOf<std::string>({"", "", "Gaia DR", "Gaia DR3 ", "Gaia DR3 42958067201234"});
    for (std::int64_t left = drawInteger(0, 2); left > 0; --left) {
        text += drawOneOf({'a', 'b', 'A', ' ', '\0', '\xc3', '\xff'});
    }
    return text;
}

template <class T>
T drawValue() {
    using Limits = std::numeric_limits<T>;
    const auto small = static_cast<T>(drawInteger(Limits::is_signed ? -9 : 0, 9));
    if constexpr (std::is_floating_point_v<T>) {
        return drawChance(0.5) ? small : static_cast<T>(drawAwkward());
    } else {
        const auto near = static_cast<T>(drawInteger(0, 2));
        return drawOneOf({small, small, static_cast<T>(Limits::max() - near), static_cast<T>(Limits::min() + near),
                          static_cast<T>(Limits::max() / 2 + near), static_cast<T>(drawInteger(INT64_MIN, INT64_MAX))});
    }
}

} // namespace

std::unique_ptr<Workbench> Workbench::draw() {
    Tuning tuning{.shape = {drawOneOf<std::size_t>({5, 64}), 2}, .preparation = Tuning::Preparation::Afresh};
    if (drawChance(0.85)) {
        tuning.work = {.run = drawOneOf<std::size_t>({16, 256}),
                       .slice = drawOneOf<std::size_t>({4, 16}),
                       .wave = drawOneOf<std::size_t>({24, 400}),
                       .hashedGroups = drawOneOf<std::size_t>({2, 4096})};
    }
    auto bench = std::make_unique<Workbench>(tuning);
    bench->engine().setMemoryBudget(drawOneOf<std::size_t>({0, Engine::defaultMemoryBudget}));
    return bench;
}

TableRef Workbench::edit(TableRef table, const std::vector<Edit>& edits) {
    for (const Edit& each : edits) {
        table = derive(Editing{table, each});
    }
    return table;
}

TableRef Workbench::set(const TableRef& table, std::string column, std::string_view value, std::string_view where) {
    return edit(table, {ColumnEdit{std::move(column), Expression::parse(value), {table, conditionOf(where)}}});
}

Answer Workbench::answer(const TableRef& table, Request request, std::string_view where) {
    return m_engine.await({table, conditionOf(where), std::move(request)});
}

Rows Workbench::rows(const TableRef& table, std::string_view where) {
    RowsRequest request;
    for (const Definition& column : storedColumns(table->info())) {
        request.expressions.push_back(column.expression);
    }
    Rows all;
    m_engine.await({.table = table, .where = conditionOf(where), .request = request, .mayReuse = false}, {},
                   [&](const Batch& batch) { std::ranges::move(rowsOf(batch), std::back_inserter(all)); });
    return all;
}

std::string Workbench::text(const TableRef& table) {
    Row names;
    for (const ColumnInfo& column : table->info().columns) {
        names.emplace_back(column.name);
    }
    std::string all = textOf(names);
    for (const Row& row : rows(table)) {
        all += "; " + textOf(row);
    }
    return all;
}

TableRef adopted(const TableBuilder& table) {
    return LocalEngine::adopt(table.build(), "test");
}

std::optional<Expression> conditionOf(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional(Expression::parse(text));
}

Extract extractOf(const TableRef& table, std::string_view where, const std::vector<std::string>& columns) {
    Extract extract{table, conditionOf(where)};
    if (columns.empty()) {
        extract.columns = storedColumns(table->info());
    }
    for (const std::string& column : columns) {
        extract.columns.push_back({column, Expression::parse(column)});
    }
    return extract;
}

Rows rowsOf(const Batch& batch) {
    Rows rows(batch.rows);
    for (const Chunk& column : batch.columns) {
        for (std::size_t row = 0; row < rows.size(); ++row) {
            rows[row].push_back(valueAt(column, row));
        }
    }
    return rows;
}

std::string firstDifference(const Rows& actual, const Rows& expected, double tolerance) {
    const auto areAlike = [&](const Value& a, const Value& b) {
        return a == b || (std::holds_alternative<double>(a) && std::holds_alternative<double>(b) &&
                          isClose(toDouble(a), toDouble(b), tolerance, 1));
    };
    const auto [ours, theirs] = std::ranges::mismatch(
        actual, expected, [&](const Row& a, const Row& b) { return std::ranges::equal(a, b, areAlike); });
    if (ours == actual.end() && theirs == expected.end()) {
        return "";
    }
    return fmt::format("row {} of {} is ({}), and of {} should be ({})", ours - actual.begin(), actual.size(),
                       ours != actual.end() ? textOf(*ours) : "", expected.size(),
                       theirs != expected.end() ? textOf(*theirs) : "");
}

bool comesBefore(const Value& a, const Value& b, bool isDescending) {
    if (a == Value() || b == Value()) {
        return a != Value();
    }
    return isDescending ? b < a : a < b;
}

double quantileOf(std::vector<double> values, double share) {
    std::erase_if(values, [](double value) { return std::isnan(value); });
    if (values.empty()) {
        return nullNumber;
    }
    std::ranges::sort(values);
    const double place = share * static_cast<double>(values.size() - 1);
    const long double low = values[static_cast<std::size_t>(std::floor(place))];
    const long double high = values[static_cast<std::size_t>(std::ceil(place))];
    const long double fraction = place - std::floor(place);
    return static_cast<double>(low == high ? low : low * (1 - fraction) + high * fraction);
}

double madOf(std::vector<double> values) {
    const double median = quantileOf(values, 0.5);
    for (double& value : values) {
        value = std::abs(value - median);
    }
    return std::isfinite(median) ? quantileOf(values, 0.5) : nullNumber;
}

Value valueOf(double number) {
    return std::isnan(number) ? Value() : number;
}

std::size_t drawRowCount() {
    return static_cast<std::size_t>(drawInteger(0, drawOneOf({2, 40, 200, 200, 1000})));
}

DataType drawType() {
    return drawChance(0.25) ? DataType::String
                            : static_cast<DataType>(drawInteger(0, static_cast<int>(DataType::Time)));
}

void addDrawnColumn(TableBuilder& table, std::string name, DataType type, std::size_t rows) {
    const double nullShare = drawOneOf({0.0, 0.1, 0.1, 0.6});
    const std::vector<std::uint8_t> nulls = drawMany(rows, [&]() -> std::uint8_t { return drawChance(nullShare); });
    const auto kinds = drawOneOf<std::size_t>({1, 3, 20, 300});
    const std::vector<std::string> texts = drawMany(type == DataType::String ? kinds : 0, drawText);
    visitType(type, [&]<class T>(T) {
        std::vector<T> choices;
        if constexpr (std::is_arithmetic_v<T>) {
            choices = drawMany(kinds, [&] { return type == DataType::Bool ? T(drawChance(0.5)) : drawValue<T>(); });
        } else {
            choices.assign(texts.begin(), texts.end());
        }
        std::vector<T> values(rows);
        for (std::size_t row = 0; row < rows; ++row) {
            values[row] = isFloat(type) && nulls[row] != 0 ? nullValue<T>() : choices[drawInteger(1, kinds) - 1];
        }
        table.add({std::move(name), type},
                  Chunk::of(std::span(values), isFloat(type) || nullShare == 0 ? nullptr : nulls.data()));
    });
}

TableBuilder drawTable(const std::vector<DataType>& types, std::size_t rows) {
    std::vector<std::int64_t> ids(rows);
    std::iota(ids.begin(), ids.end(), 0);
    TableBuilder table;
    table.add("id", ids);
    for (std::size_t index = 0; index < types.size(); ++index) {
        addDrawnColumn(table, fmt::format("k{}", index), types[index], rows);
    }
    return table;
}

std::string drawCondition() {
    return drawOneOf({"", "", "", "id % 3 != 1", "id % 50 = 7", "id > 20"});
}

} // namespace milliard::test
