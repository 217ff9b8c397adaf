// Times the ranking of 100 columns for selections of several sizes, with nothing remembered, against only reading the
// columns; and the ranking of planes. It runs on two threads, on a table that it writes into FOLDER and then maps.
// usage: rank FOLDER ROWS [float64|float32 [COLUMNS]]

#include "core/base/text.h"
#include "core/base/text_table.h"
#include "core/engine/local_engine.h"
#include "core/insight/ranking/planes.h"
#include "core/insight/ranking/special.h"
#include "core/table/mapped_columns.h"

#include <fstream>
#include <iostream>
#include <random>

using namespace milliard;

namespace {

/// The first column is uniform. Every tenth follows it loosely, and the others are normal or skewed, with some nulls.
template <class T>
std::shared_ptr<Table> writtenTable(const std::filesystem::path& file, std::int64_t rows, std::int64_t columns) {
    std::mt19937_64 random(1);
    std::vector<T> first(rows);
    std::vector<T> noise(rows + 1000 * columns);
    std::ranges::generate(first, [&] { return std::uniform_real_distribution<T>()(random); });
    std::ranges::generate(noise, [&, normal = std::normal_distribution<T>()]() mutable { return normal(random); });
    std::ofstream out(file, std::ios::binary);
    std::vector<T> values = first;
    for (std::int64_t column = 0; column < columns; ++column) {
        for (std::int64_t row = 0; column > 0 && row < rows; ++row) {
            const T normal = noise[row + 1000 * column];
            values[row] = column % 10 == 1  ? normal + 4 * first[row]
                          : column % 3 != 0 ? normal
                          : normal < -1     ? nullValue<T>()
                                            : normal * normal * normal;
        }
        out.write(reinterpret_cast<const char*>(values.data()), std::ssize(std::as_bytes(std::span(values))));
    }
    if (!out.flush()) {
        fail("cannot write {}", file.string());
    }
    const auto mapped = std::make_shared<const MappedFile>(file);
    std::filesystem::remove(file);
    auto table = std::make_shared<Table>(Table{{.rows = rows}});
    for (std::int64_t column = 0; column < columns; ++column) {
        table->info.columns.push_back({fmt::format("c{}", column), dataTypeOf<T>()});
        table->columns.push_back(
            mappedNumbers(mapped, {.offset = column * rows * sizeof(T), .rows = rows}, dataTypeOf<T>()));
    }
    return table;
}

double millisecondsOf(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double medianOf(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

std::vector<std::string> timedSelection(const ranking::Means& means, double share) {
    constexpr int repeats = 7;
    const ChecksumRequest read{ranking::resolvedOf(ranking::subjectsOf(means.table, {}))};
    std::array<std::vector<double>, 4> times;
    ranking::Special special;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        const auto rank = [&](std::string_view form) {
            special = ranking::findSpecial(means, Expression::parse(fmt::format(fmt::runtime(form), share)), {}, {});
        };
        means.engine.dropCaches();
        times[0].push_back(millisecondsOf([&] { means.engine.await({means.table.table, {}, read}); }));
        times[1].push_back(millisecondsOf([&] { rank("c0 < {}"); }));
        times[2].push_back(times[1].back() / times[0].back());
        times[3].push_back(millisecondsOf([&] { rank("c0 > 1 - {}"); }));
    }
    if (!special.columns.at(0).subject.name.ends_with('1')) {
        fail("{} is ranked first, though it is only noise", special.columns[0].subject.name);
    }
    return {withCommas(special.selectedRows), fmt::format("{:.0f}", medianOf(times[0])),
            fmt::format("{:.0f}", medianOf(times[1])), fmt::format("{:.2f}", medianOf(times[2])),
            fmt::format("{:.0f}", medianOf(times[3]))};
}

} // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string_view> words(argv + 1, argv + argc);
    const auto rows = static_cast<std::int64_t>(words.size() > 1 ? numberIn<double>(words[1]).value_or(0) : 0);
    const std::int64_t columns = words.size() > 3 ? numberIn<std::int64_t>(words[3]).value_or(0) : 100;
    if (rows < 1 || columns < 2) {
        fail("usage: rank FOLDER ROWS [float64|float32 [COLUMNS]]");
    }
    const auto write = words.size() > 2 && words[2] == "float32" ? writtenTable<float> : writtenTable<double>;
    const Executor executor(2);
    LocalEngine engine(executor);
    const TableState table{.table = LocalEngine::adopt(
                               write(std::filesystem::path(words[0]) / "rank-benchmark.bin", rows, columns), "bench")};
    const ranking::Means means{engine, executor, table};

    TextTable lines{{"selected", "read ms", "ranking ms", "ratio", "next selection ms"}};
    for (const double share : {0.0005, 0.01, 0.1, 0.4}) {
        lines.push_back(timedSelection(means, share));
    }
    std::cout << alignedText(lines, ">>>>>")
              << fmt::format("planes: {:.0f} ms\n", millisecondsOf([&] { ranking::findPlanes(means, {}, {}, {}); }));
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
