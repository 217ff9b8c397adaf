#pragma once

#include "core/formats/row_source.h"
#include "core/scan/executor.h"

namespace milliard {

/// Grows whenever the same options come to give other rows. It keys the cached first-run file.
inline constexpr int demoVersion = 1;

enum class DemoOrder : std::uint8_t { Shuffled, Sky };

struct DemoOptions {
    std::int64_t rows = 3'000'000;
    /// Empty for all.
    std::vector<std::string> columns;
    bool float32 = false;
    DemoOrder order = DemoOrder::Shuffled;
    std::uint64_t seed = 1;
};

/// A synthetic Milky Way, generated as it is read. The rows do not depend on the number of threads or the choice of
/// columns. `executor` must outlive the result. Throws Error for an unknown column or an absurd number of rows.
std::unique_ptr<RowSource> makeDemo(const DemoOptions& options, const Executor& executor);

} // namespace milliard
