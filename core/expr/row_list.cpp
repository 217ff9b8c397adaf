#include "core/expr/row_list.h"

#include "core/base/text.h"
#include "core/expr/remembered.h"

#include <fmt/format.h>

#include <algorithm>

namespace milliard {
namespace {

struct RowRun {
    std::int64_t first = 0;
    std::int64_t last = 0;
};

constexpr std::int64_t beyondAllRows = std::numeric_limits<std::int64_t>::max();

/// Rising and apart, and followed by one that no row reaches.
std::vector<RowRun> runsIn(std::string_view list) {
    std::vector<RowRun> runs;
    while (!list.empty()) {
        const std::string_view word = takeUntil(list, ' ');
        const std::size_t dash = word.find('-');
        const std::optional<std::int64_t> first = numberIn<std::int64_t>(word.substr(0, dash));
        const auto last = dash == std::string_view::npos ? first : numberIn<std::int64_t>(word.substr(dash + 1));
        if (first && last >= first) {
            runs.push_back({*first, *last});
        } else if (!word.empty()) {
            fail("'{}' is neither a row's number nor a range of them, such as 5-9", shortened(word));
        }
    }
    if (!std::ranges::is_sorted(runs, {}, &RowRun::first)) {
        std::ranges::sort(runs, {}, &RowRun::first);
    }
    std::vector<RowRun> merged;
    for (const RowRun& run : runs) {
        if (!merged.empty() && run.first <= merged.back().last) {
            merged.back().last = std::max(merged.back().last, run.last);
        } else {
            merged.push_back(run);
        }
    }
    merged.push_back({beyondAllRows, beyondAllRows});
    return merged;
}

using SharedRuns = std::shared_ptr<const std::vector<RowRun>>;

SharedRuns rememberedRunsIn(std::string_view list, const Digest& key) {
    constexpr std::size_t shortestKept = 100'000;
    return list.size() < shortestKept ? std::make_shared<std::vector<RowRun>>(runsIn(list))
                                      : remembered<std::vector<RowRun>>(key, [list] { return runsIn(list); });
}

Chunk flagListed(std::span<const RowRun> runs, std::span<const std::int64_t> rows, ChunkBuffer& output) {
    const std::span<std::uint8_t> flags = output.values<std::uint8_t>(rows.size());
    // Rows mostly rise in small steps, so one search serves all up to the end of the run that it finds.
    RowRun next{0, -1};
    std::int64_t sought = 0;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        if (const std::int64_t row = rows[index]; row > next.last || row < sought) {
            sought = row;
            next = *std::ranges::lower_bound(runs, row, {}, &RowRun::last);
        }
        flags[index] = rows[index] >= next.first ? 1 : 0;
    }
    return {DataType::Bool, flags.size(), flags.data()};
}

} // namespace

Expression inRows(std::span<const std::int64_t> rows) {
    std::string list;
    for (std::size_t first = 0, end = 0; first < rows.size(); first = end) {
        for (end = first + 1; end < rows.size() && rows[end] == rows[end - 1] + 1;) {
            ++end;
        }
        list.append(first > 0 ? " " : "").append(fmt::format_int(rows[first]).c_str());
        if (end > first + 1) {
            list.append("-").append(fmt::format_int(rows[end - 1]).c_str());
        }
    }
    return Expression::call(std::string(rowListFunction), {Expression::literal(std::move(list))});
}

bool listsRows(const Expression& expression) {
    return expression.isCallOf(rowListFunction, 1) || std::ranges::any_of(expression.arguments(), listsRows);
}

StepPtr rowListStep(const StepPtr& list) {
    const auto* text = list->constant ? std::get_if<std::string>(&*list->constant) : nullptr;
    if (text == nullptr) {
        fail("in_rows needs the rows' numbers in quotes, as in in_rows('0 5-9')");
    }
    const auto numbers = std::make_shared<Step>(Step{.key = Digest().with("row numbers"), .type = DataType::Int64});
    return kernelStep("in_rows " + list->key.hex(), DataType::Bool, {numbers},
                      [runs = rememberedRunsIn(*text, list->key)](std::span<const Chunk> inputs, ChunkBuffer& output) {
                          return flagListed(*runs, inputs[0].values<std::int64_t>(), output);
                      });
}

} // namespace milliard
