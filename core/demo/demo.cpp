#include "core/demo/demo.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/demo/columns.h"
#include "core/demo/galaxy.h"

#include <algorithm>

namespace milliard {
namespace {

using namespace demo;

/// The rows that the consumer gets at once.
constexpr std::size_t batchRows = 131'072;
/// The rows that a worker makes at once, few enough to stay in its cache until they are split into columns.
constexpr std::size_t taskRows = 1'024;

class DemoSource : public RowSource {
public:
    DemoSource(const DemoOptions& options, const Executor& executor)
        : m_columns(chooseColumns(options.columns)), m_galaxy(options, executor), m_executor(executor) {
        m_info.name = "synthetic_galaxy";
        m_info.rows = options.rows;
        m_info.description = fmt::format("A synthetic Milky Way from Milliard's demo (version {}, seed {}). "
                                         "No row is a real star.",
                                         demoVersion, options.seed);
        for (const DemoColumn& column : m_columns) {
            m_info.columns.push_back(column.info(options.float32));
        }
    }

    const TableInfo& info() const override { return m_info; }

    void read(std::span<const std::size_t> columns, const Consumer& consume, const Progress& progress) const override {
        Stage last = Stage::Origin;
        std::vector<ChunkBuffer> buffers(columns.size());
        std::vector<std::byte*> arrays;
        std::vector<Chunk> chunks;
        for (const std::size_t column : columns) {
            const DataType type = m_info.columns[column].type;
            last = std::max(last, m_columns[column].stage);
            arrays.push_back(buffers[arrays.size()].values<std::byte>(batchRows * byteSize(type)).data());
            chunks.push_back({type, 0, arrays.back()});
        }
        std::vector<std::vector<Star>> starsOfWorker(m_executor.workers(), std::vector<Star>(taskRows));

        for (std::int64_t first = 0; first < m_info.rows; first += batchRows) {
            progress.report(static_cast<double>(first) / static_cast<double>(m_info.rows));
            const std::size_t rows = std::min<std::size_t>(batchRows, m_info.rows - first);
            m_executor.forEach((rows + taskRows - 1) / taskRows, [&](std::size_t task, std::size_t worker) {
                const std::size_t offset = task * taskRows;
                const std::span stars = std::span(starsOfWorker[worker]).first(std::min(taskRows, rows - offset));
                m_galaxy.generate(first + static_cast<std::int64_t>(offset), stars, last);
                for (std::size_t index = 0; index < columns.size(); ++index) {
                    const DataType type = chunks[index].type;
                    m_columns[columns[index]].extract(stars, type, arrays[index] + offset * byteSize(type));
                }
            });
            for (Chunk& chunk : chunks) {
                chunk.size = rows;
            }
            consume(rows, chunks);
        }
        progress.report(1);
    }

private:
    std::vector<DemoColumn> m_columns;
    Galaxy m_galaxy;
    const Executor& m_executor;
    TableInfo m_info;
};

} // namespace

std::unique_ptr<RowSource> makeDemo(const DemoOptions& options, const Executor& executor) {
    if (options.rows < 0 || options.rows > limits::rows) {
        fail("the demo cannot have {} rows; it takes 0 to {}", withCommas(options.rows), withCommas(limits::rows));
    }
    return std::make_unique<DemoSource>(options, executor);
}

} // namespace milliard
