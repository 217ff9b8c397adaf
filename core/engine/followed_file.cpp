#include "core/engine/followed_file.h"

#include "core/base/text.h"
#include "core/engine/local_engine.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/expr/frame.h"
#include "core/table/column_cache.h"
#include "core/table/joined_columns.h"

#include <algorithm>
#include <random>

namespace milliard {
namespace {

using namespace std::chrono_literals;

/// Longer ones are not merged, since that would hold up the rows that arrive.
constexpr std::int64_t mostMergedRows = 1 << 22;

bool haveSameTypes(const TableInfo& a, const TableInfo& b) {
    return std::ranges::equal(a.columns, b.columns, [](const ColumnInfo& one, const ColumnInfo& other) {
        return one.type == other.type && one.timeUnit == other.timeUnit;
    });
}

/// Collects rows in an entry of the cache that nobody else sees.
class SegmentWriter {
public:
    SegmentWriter(const TableInfo& info, std::int64_t expectedRows)
        : m_info(info), m_writer(Digest().with(std::random_device()()).with(std::random_device()()), 0) {
        m_info.rows = 0;
        m_appenders = m_writer.appenders(m_info.columns, expectedRows);
    }

    const TableInfo& info() const { return m_info; }

    /// A stream changes a type only to a wider one, or while the column has had no value.
    void append(const Table& rows, const Progress& progress) {
        Frame frame(rows);
        for (std::size_t index = 0; index < m_appenders.size(); ++index) {
            const ColumnInfo& wanted = m_info.columns[index];
            StepPtr step = compile(Expression::named(rows.info.columns[index].name), rows.info);
            if (step->type != wanted.type) {
                const bool widens =
                    isInteger(step->type) && (wanted.type == DataType::Float64 || wanted.type == DataType::UInt64);
                step = widens ? convert(step, wanted.type) : constantStep({}, wanted.type);
            }
            for (std::int64_t first = 0; first < rows.info.rows; first += maxChunkRows) {
                progress.throwIfCancelled();
                frame.moveTo({first, std::min<std::size_t>(maxChunkRows, rows.info.rows - first)});
                m_appenders[index].append(frame.evaluate(*step));
            }
        }
        m_info.rows += rows.info.rows;
    }

    Table finish() {
        m_writer.addTable(m_info, m_appenders);
        return m_writer.useOnce().front().table;
    }

private:
    TableInfo m_info;
    CacheWriter m_writer;
    std::vector<ColumnAppender> m_appenders;
};

Table mergedAs(const TableInfo& info, std::span<const Table> parts, const Progress& progress) {
    SegmentWriter writer(info, parts.front().info.rows + (parts.size() > 1 ? parts.back().info.rows : 0));
    for (const Table& part : parts) {
        writer.append(part, progress);
    }
    return writer.finish();
}

} // namespace

FollowedFile::FollowedFile(const Source& source)
    : m_source(source), m_feed(source.file), m_stream(source.name(), source.options) {
    m_source.options.isGrowing = true;
}

std::optional<Table> FollowedFile::readSegment(const Progress& progress) {
    std::optional<SegmentWriter> writer;
    const bool isFirst = m_segments.empty();
    const auto deadline = std::chrono::steady_clock::now() + 500ms;
    for (bool isPaused = false; !isPaused && (isFirst || std::chrono::steady_clock::now() < deadline);) {
        progress.throwIfCancelled();
        const csv::ByteFeed::Arrival arrival = m_feed.read(100ms);
        m_stream.append(arrival.bytes);
        // A read that is not full has caught up with the writer, who may never pause.
        isPaused = arrival.bytes.size() < 4096;
        const auto supply = isPaused ? csv::RowStream::Supply::Paused : csv::RowStream::Supply::Flowing;
        for (const Table* rows = nullptr; m_stream.begin(supply) && (rows = m_stream.next(supply)) != nullptr;) {
            if (writer && !haveSameTypes(writer->info(), rows->info)) {
                add(writer->finish(), progress);
                writer.reset();
            }
            (writer ? *writer : writer.emplace(rows->info, rows->info.rows)).append(*rows, progress);
        }
    }
    return writer ? std::optional(writer->finish()) : std::nullopt;
}

void FollowedFile::add(Table segment, const Progress& progress) {
    for (Table& earlier : m_segments) {
        if (!haveSameTypes(earlier.info, segment.info)) {
            earlier = mergedAs(segment.info, {&earlier, 1}, progress);
        }
    }
    m_segments.push_back(std::move(segment));
    while (m_segments.size() > 1 &&
           m_segments.end()[-2].info.rows < std::min(2 * m_segments.back().info.rows, mostMergedRows)) {
        m_segments.end()[-2] = mergedAs(m_segments.back().info, std::span(m_segments).last(2), progress);
        m_segments.pop_back();
    }
}

Engine::Opened FollowedFile::next(const Progress& progress) {
    const std::int64_t malformedBefore = m_segments.empty() ? 0 : m_stream.malformed().rows;
    std::optional<Table> segment;
    while (!segment && (m_segments.empty() || m_stream.malformed().rows == malformedBefore)) {
        segment = readSegment(progress);
    }
    if (segment) {
        add(std::move(*segment), progress);
    }
    return whole();
}

std::optional<Engine::Opened> FollowedFile::asItIs(const Source& source, const Progress& progress) {
    FollowedFile file(source);
    std::optional<Table> segment = file.readSegment(progress);
    if (!segment) {
        return std::nullopt;
    }
    file.add(std::move(*segment), progress);
    return file.whole();
}

Engine::Opened FollowedFile::whole() const {
    Table table{m_segments.back().info};
    table.info.rows = 0;
    std::vector<std::function<void()>> checks;
    for (const Table& part : m_segments) {
        table.info.rows += part.info.rows;
        checks.push_back(part.checkIntact);
    }
    table.checkIntact = allOf(std::move(checks));
    for (ColumnInfo& column : table.info.columns) {
        std::vector<ColumnPart> parts(m_segments.size());
        std::ranges::transform(m_segments, parts.begin(), [&](const Table& part) {
            return ColumnPart{part.columns[table.columns.size()], part.info.rows};
        });
        column.mayHoldNulls = true;
        column.isBlank = false;
        table.columns.push_back(concatenated(std::move(parts), column.type, column.valuesPerRow()));
    }

    // Without the file's stamp, no edit can be saved over rows that are still arriving.
    Engine::Opened opened{LocalEngine::adopt(std::make_shared<Table>(std::move(table)), m_source.text()),
                          m_stream.warnings()};
    if (const csv::RowStream::Malformed& malformed = m_stream.malformed(); malformed.rows > 0) {
        opened.warnings.push_back(fmt::format("left out {} malformed row{}, the first at {}",
                                              withCommas(malformed.rows), malformed.rows == 1 ? "" : "s",
                                              malformed.first));
    }
    return opened;
}

} // namespace milliard
