#pragma once

#include "app/cli/context.h"
#include "app/cli/json.h"

#include <chrono>

// What the bench subcommands share. All times are in milliseconds.
namespace milliard::cli {

inline constexpr int benchSide = 1024;

class Stopwatch {
public:
    double elapsed() const {
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - m_start).count();
    }

private:
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
};

/// Between neighbours it is linear.
double quantile(std::vector<double> values, double share);
inline double median(std::vector<double> values) {
    return quantile(std::move(values), 0.5);
}

/// One plain scan of the whole plane, and only reading its two columns.
struct Yardstick {
    static Yardstick measure(Context& context, const BenchOptions& options);

    /// The unit in which other times are judged. A slow scan does not make them look better.
    double unit() const { return std::min(scan, 3 * read); }

    Json json(const Context& context) const;
    /// A time, and how it compares with the unit: "12.3 ms", "S / 40".
    std::vector<std::string> line(std::string label, double time) const;
    void printHeading(const Context& context) const;

    std::int64_t rows = 0;
    double scan = 0;
    double read = 0;
};

/// Asks all at once, as linked views do, and cancels whatever is left once each has a result that will do.
enum class Until : bool { Estimate, Exact };
std::vector<Answer> askTogether(Engine& engine, std::span<const Query> queries, Until until, const Progress& progress);

/// Throws Error if an index could not be built.
Engine::Indexing waitUntilIdle(const Engine& engine, const Progress& progress);

} // namespace milliard::cli
