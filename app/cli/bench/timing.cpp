#include "app/cli/bench/timing.h"

#include "core/base/text.h"

#include <condition_variable>
#include <thread>

namespace milliard::cli {

double quantile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    const double rank = share * static_cast<double>(values.size() - 1);
    const auto below = static_cast<std::size_t>(rank);
    return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], rank - std::floor(rank));
}

Yardstick Yardstick::measure(Context& context, const BenchOptions& options) {
    const std::vector<Expression> axes{context.read(options.x), context.read(options.y)};
    // This first pass also brings the columns into memory.
    const auto summary = context.ask(SummaryRequest{axes}).as<Summary>();
    GridRequest grid;
    for (std::size_t index = 0; index < axes.size(); ++index) {
        const ColumnSummary& column = summary->columns[index];
        if (column.count == 0) {
            fail("{} has no values to bin", axes[index].text());
        }
        const Interval range = padded({toDouble(column.min), toDouble(column.max)});
        grid.axes.push_back({axes[index], EvenBins{range.low, range.high, benchSide}});
    }

    std::vector<double> scans;
    std::vector<double> reads;
    while (std::ssize(scans) < options.repeat) {
        reads.push_back(1000 * context.ask(ChecksumRequest{axes}).seconds);
        scans.push_back(1000 * context.ask(grid).seconds);
    }
    return {summary->rows, median(scans), median(reads)};
}

Json Yardstick::json(const Context& context) const {
    return {{"rows", rows}, {"scan_ms", scan}, {"read_ms", read}, {"threads", context.executor().workers()}};
}

std::vector<std::string> Yardstick::line(std::string label, double time) const {
    return {std::move(label), fmt::format("{:.1f} ms", time),
            time < unit() ? fmt::format("S / {:.1f}", unit() / time) : fmt::format("{:.1f} S", time / unit())};
}

void Yardstick::printHeading(const Context& context) const {
    fmt::print("{} rows on {} threads. A scan takes {:.1f} ms and only reading {:.1f} ms, so S is {:.1f} ms.\n",
               withCommas(rows), context.executor().workers(), scan, read, unit());
}

std::vector<Answer> askTogether(Engine& engine, std::span<const Query> queries, Until until, const Progress& progress) {
    // The last handlers may run after this function has returned.
    struct Inbox {
        std::mutex mutex;
        std::condition_variable_any arrival;
        std::vector<Answer> answers;
        std::vector<bool> willDo;
    };
    const auto inbox = std::make_shared<Inbox>();
    inbox->answers.resize(queries.size());
    inbox->willDo.resize(queries.size());
    std::stop_source stop;
    for (std::size_t index = 0; index < queries.size(); ++index) {
        engine.ask(queries[index], stop.get_token(), [inbox, index, until](const Answer& answer) {
            const std::lock_guard lock(inbox->mutex);
            if (!inbox->willDo[index] && (answer.isFinal() || (until == Until::Estimate && answer.result))) {
                inbox->answers[index] = answer;
                inbox->willDo[index] = true;
                inbox->arrival.notify_one();
            }
        });
    }
    std::unique_lock lock(inbox->mutex);
    inbox->arrival.wait(lock, progress.stopToken(),
                        [&] { return std::ranges::all_of(inbox->willDo, [](bool willDo) { return willDo; }); });
    std::vector<Answer> answers = inbox->answers;
    lock.unlock();
    stop.request_stop();
    progress.throwIfCancelled();
    for (const Answer& answer : answers) {
        if (answer.status == Answer::Status::Failed) {
            throw Error(answer.error);
        }
    }
    return answers;
}

Engine::Indexing waitUntilIdle(const Engine& engine, const Progress& progress) {
    Engine::Indexing state = engine.indexing();
    for (; !state.isIdle; state = engine.indexing()) {
        progress.report(state.subject.empty() ? 0 : state.progress);
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    clearProgress();
    if (!state.problem.empty()) {
        throw Error(state.problem);
    }
    return state;
}

} // namespace milliard::cli
