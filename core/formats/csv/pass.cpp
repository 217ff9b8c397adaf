#include "core/formats/csv/pass.h"

// The text is parsed in blocks, a wave of them at a time, while one worker writes the wave before. Each block guesses
// that its first line starts a row. That is wrong inside a quoted line break, which shows when the block before it
// ends elsewhere. Then it is parsed again, as is one with an error, whose line is now known.
namespace milliard::csv {
namespace {

constexpr std::size_t blockBytes = std::size_t{512} << 10;
constexpr std::size_t blocksPerWorker = 12;
/// So many are cut and then parsed column by column, while they are in the processor's cache.
constexpr std::size_t cellsPerRun = 2048;
constexpr std::size_t fewestRowsPerRun = 16;

/// Lines count from the line that `start` was given.
struct Block {
    Place start;
    /// Nothing after an error.
    std::optional<Place> end;
    PassResult result;
    std::vector<CellParser> parsers;
};

class Pass {
public:
    Pass(const MappedFile& file, Plan& plan, std::span<const std::size_t> places,
         std::span<std::optional<ColumnAppender>> appenders)
        : m_file(file), m_plan(plan), m_places(places), m_appenders(appenders), m_next(plan.body) {}

    PassResult run(const Executor& executor, const Progress& progress) {
        const std::size_t blocks = (m_plan.text.bytes.size() - m_plan.body.offset + blockBytes - 1) / blockBytes;
        const std::size_t waveSize = blocksPerWorker * executor.workers();
        std::vector<Block> wave;
        std::vector<Block> waveBefore;
        for (std::size_t first = 0; first < blocks; first += waveSize) {
            std::swap(wave, waveBefore);
            wave.resize(std::min(waveSize, blocks - first));
            executor.forEach(wave.size() + 1, [&](std::size_t task, std::size_t /*worker*/) {
                task == 0 ? write(waveBefore) : guess(wave[task - 1], first + task - 1);
            });
            for (std::size_t index = 0; index < wave.size(); ++index) {
                confirm(wave[index], first + index);
            }
            progress.report(static_cast<double>(first + wave.size()) / static_cast<double>(blocks));
        }
        write(wave);
        return m_result;
    }

private:
    std::size_t offsetOf(std::size_t block) const { return m_plan.body.offset + block * blockBytes; }

    std::string_view textOf(const Block& block) const {
        return m_plan.text.bytes.substr(block.start.offset, block.end->offset - block.start.offset);
    }

    /// The rows that start from `start` on and before `limit`.
    void parse(Block& block, Place start, std::size_t limit) const {
        for (std::size_t index = block.parsers.size(); index < m_places.size(); ++index) {
            block.parsers.emplace_back(m_plan.columns[m_places[index]], m_plan.dialect);
        }
        std::ranges::for_each(block.parsers, &CellParser::clear);
        block.start = start;
        block.result = {};

        const std::size_t width = m_plan.columns.size();
        const std::size_t runRows = std::max(cellsPerRun / width, fewestRowsPerRun);
        Scanner scanner(m_plan.text, start, m_plan.dialect);
        std::vector<std::int64_t> lines;
        do {
            lines.clear();
            scanner.forgetCells();
            while (lines.size() < runRows && scanner.append(limit, width)) {
                lines.push_back(scanner.rowStart().line);
            }
            for (std::size_t index = 0; index < m_places.size() && !lines.empty(); ++index) {
                block.parsers[index].parse(
                    {&scanner.cells()[m_places[index]], width, lines, m_plan.text.bytes.begin()});
            }
            block.result.rows += std::ssize(lines);
        } while (lines.size() == runRows);
        block.result.skippedLines = scanner.skippedLines();
        block.end = scanner.place();
        checkUtf8({textOf(block), m_plan.text.name}, start.line);
    }

    void guess(Block& block, std::size_t number) const {
        const std::size_t limit = offsetOf(number + 1);
        try {
            parse(block, {lineStartFrom(m_plan.text.bytes.substr(0, limit + 1), offsetOf(number))}, limit);
        } catch (const Error&) {
            block.end.reset();
        }
    }

    void confirm(Block& block, std::size_t number) {
        if (!block.end || block.start.offset != m_next.offset) {
            parse(block, m_next, offsetOf(number + 1));
        }
        const std::int64_t linesBefore = m_next.line - block.start.line;
        for (std::size_t index = 0; index < m_places.size(); ++index) {
            m_plan.columns[m_places[index]].census.add(block.parsers[index].census(), linesBefore);
        }
        m_result.rows += block.result.rows;
        m_result.skippedLines += block.result.skippedLines;
        m_next = {block.end->offset, block.end->line + linesBefore};
    }

    void write(std::span<Block> wave) const {
        if (wave.empty()) {
            return;
        }
        for (std::size_t index = 0; index < m_places.size(); ++index) {
            for (Block& block : wave) {
                m_appenders[m_places[index]]->append(block.parsers[index].chunk());
            }
        }
        m_file.release({textOf(wave.front()).begin(), textOf(wave.back()).end()});
    }

    const MappedFile& m_file;
    Plan& m_plan;
    std::span<const std::size_t> m_places;
    std::span<std::optional<ColumnAppender>> m_appenders;
    Place m_next;
    PassResult m_result;
};

} // namespace

PassResult parseColumns(const MappedFile& file, Plan& plan, std::span<const std::size_t> places,
                        std::span<std::optional<ColumnAppender>> appenders, const Executor& executor,
                        const Progress& progress) {
    return Pass(file, plan, places, appenders).run(executor, progress);
}

} // namespace milliard::csv
